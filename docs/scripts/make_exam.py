"""Make the file of exam 1 from the five-piece table of `standard`.

docs/formats/exam.md has its format.

senet solve standard --path tables/standard
python docs/scripts/make_exam.py tables/standard senet/data/exam-1.npz
"""

import hashlib
import sys
import zipfile
from pathlib import Path

import numpy as np

import senet

GAMES, SEED, ONE = 1000, "senet exam 1", 65535


def arrays_from(table: senet.Table) -> dict[str, np.ndarray]:
    perfect = senet.Agent(evaluator=table)
    played = senet.match(perfect, perfect, games=GAMES, seed=SEED)
    throws: list[int] = []
    ends, values, actions, losses = [], [], [], []
    for game in map(played.game, range(GAMES)):
        position = game.start
        for move in game.history:
            throws.append(32 * move.roll + int(move))
            ranked = {int(m): round(ONE * v) for m, v in perfect.rank(position, move.roll)}
            if len(ranked) > 1:
                values.append(ranked[int(move)])
                actions += sorted(ranked)
                losses += [values[-1] - ranked[action] for action in sorted(ranked)]
            position = position.after(move)
        ends.append(len(throws))
    return {
        "throws": np.array(throws, "u1"),
        "ends": np.array(ends, "<u4"),
        "values": np.array(values, "<u2"),
        "actions": np.array(actions, "u1"),
        "losses": np.array(losses, "<u2"),
    }


def main(folder: str, out: str) -> None:
    table = senet.Table.load(folder)
    if table.rules != senet.Rules():
        sys.exit("the exam needs the table of standard, with five pieces")
    # As numpy.savez_compressed, but with no date in it, so that the checksum comes out the same.
    with zipfile.ZipFile(out, "w") as archive:
        for name, array in arrays_from(table).items():
            member = zipfile.ZipInfo(f"{name}.npy")
            member.compress_type = zipfile.ZIP_DEFLATED
            with archive.open(member, "w") as file:
                np.save(file, array)
    print(hashlib.sha256(Path(out).read_bytes()).hexdigest())


if __name__ == "__main__":
    main(*sys.argv[1:])
