"""A folder that keeps a tournament's games. docs/formats/tournaments.md has the format."""

from __future__ import annotations

import base64
import hashlib
import json
import os
import re
import zlib
from collections.abc import Collection, Set
from pathlib import Path
from typing import Any

from senet._base.files import check_path, write_atomically
from senet._base.setup import game_from_log
from senet._contestants.connections import Usage
from senet._matches.faults import Fault
from senet._matches.pairing import Played
from senet._records.rules_text import rules_text
from senet._tournaments.fingerprint import Snapshot, fingerprint
from senet._tournaments.jobs import Job, Outcome

FORMAT = 1
HEADER = "tournament.json"
BINARY = "half_points", "luck", "logs"
IMPORT_ERRORS = "ImportError", "ModuleNotFoundError"


class Store:
    """Games are found by all that decides them, and when in doubt they are not found.

    Nothing is written before the first `keep`, so a run that is refused changes nothing.
    """

    def __init__(self, path: str) -> None:
        self.folder = Path(os.path.abspath(check_path(path, "--out")))
        self.seed: bytes | None = None  # the last run's
        self._outputs: set[Path] = set()  # what runs and their bots have written elsewhere
        self._header: dict[str, Any] = {}  # as this run last wrote it
        if (self.folder / HEADER).exists():
            self.seed, outputs = _read_header(self.folder / HEADER)
            self._outputs = {Path(os.path.abspath(self.folder / name)) for name in outputs}
        elif self.folder.exists() and not _can_be_used(self.folder):
            raise ValueError(f"{path} holds other files: give --out a new or an empty folder")

    def begin(
        self, seed: bytes, bots: Collection[object], entries: Collection[Path], outputs: Set[Path]
    ) -> None:
        """Look at the bots' files. `entries` are `Snapshot`'s, and this run writes `outputs`."""
        self.seed = seed
        self._outputs |= {self.folder, self.folder / HEADER, *outputs}
        self._snapshot = Snapshot(bots, entries, self._outputs, self.folder / "games")
        self._fingerprints = {id(bot): fingerprint(bot) for bot in bots}

    def is_output(self, path: Path) -> bool:
        return path == self.folder or path in self._outputs

    def find(self, job: Job) -> Outcome | None:
        if not (path := self._path(job)).exists():
            return None
        played, saved = read_games(path)
        try:
            files, times = saved.get("files", [None, None]), saved.get("times", [(0, 0)] * 2)
            bots = job.pairing.a, job.pairing.b
            is_current = all(self._snapshot.matches(*x) for x in zip(bots, files, strict=True))
            usages = tuple(Usage(int(moves), float(seconds)) for moves, seconds in times)
            if "capped" not in saved:  # release 0.2 did not note it
                games = (game_from_log(job.pairing.setup, log) for log in played.logs)
                played.capped = bytearray(game.outcome == "ply_cap" for game in games)
                is_current &= bool(played.logs) or 1 not in played.half_points
                played.capped = played.capped or bytearray(len(played.half_points))
        except (ValueError, TypeError, KeyError) as error:
            raise _damaged(path, error) from None
        # Release 0.2 stopped after five faults in a row.
        is_whole = job.kind == "trial" or len(played.half_points) == len(job.share)
        if is_current and is_whole and self._faults_stand(played, saved.get("libraries")):
            return Outcome(played, usages)
        return None

    def keep(self, jobs: Collection[Job]) -> None:
        for job in jobs:
            for usage in job.outcome.usages if job.outcome else ():
                self._outputs.update(map(Path, filter(os.path.isfile, usage.files.written)))
        self._write_header()
        for job in jobs:
            assert job.outcome
            (played, usages), bots = job.outcome, (job.pairing.a, job.pairing.b)
            if any(fingerprint(bot) != self._fingerprint(bot) for bot in bots):
                continue  # it was edited during the run
            logs = zlib.compress(b"\0".join(played.logs))  # no throw is logged as 0
            binary = played.half_points, played.luck, logs, played.capped
            texts = (base64.b64encode(bytes(data)).decode() for data in binary)
            uses = zip(bots, (usage.files for usage in usages), strict=True)
            fields = {
                **dict(zip((*BINARY, "capped"), texts, strict=True)),
                "names": job.pairing.names,
                "faults": played.faults,
                "output": played.output,
                "times": [(usage.moves, usage.seconds) for usage in usages],
                "files": [self._snapshot.describe(bot, use) for bot, use in uses],
                "libraries": self._snapshot.libraries,
            }
            _write(self._path(job), fields)

    def _faults_stand(self, played: Played, libraries: object) -> bool:
        """Whether its faults would come again. The cure may be none of the bot's own files."""
        faults = [fault for _, fault in played.faults]
        if any(each.kind == "load" or each.message.startswith(IMPORT_ERRORS) for each in faults):
            return False
        if libraries is None:  # release 0.2 did not note them, and timed a first move strictly
            return all(fault.kind == "illegal" for fault in faults)
        return not faults or libraries == self._snapshot.libraries

    def _write_header(self) -> None:
        assert self.seed is not None
        near = (path for path in self._outputs if path.anchor == self.folder.anchor)
        outputs = sorted(os.path.relpath(path, self.folder) for path in near)
        seed = self.seed
        header = {"seed": seed.decode("latin-1"), "seed_bytes": seed.hex(), "outputs": outputs}
        if header != self._header:
            (self.folder / "games").mkdir(parents=True, exist_ok=True)
            _write(self.folder / HEADER, header)
            self._header = header

    def _path(self, job: Job) -> Path:
        pairing, share = job.pairing, job.share
        start, by_throw, max_plies = pairing.setup
        bots = [self._fingerprint(bot) for bot in (pairing.a, pairing.b, pairing.judge)]
        game = rules_text(start.rules), str(start), by_throw, max_plies, pairing.seed.hex()
        key = [bots, game, pairing.forfeits, pairing.keep_logs, share.start, share.stop]
        key += [job.kind, pairing.names[0]] * (job.kind != "pair")  # a pair's seed has its names
        digest = hashlib.sha256(json.dumps(key).encode()).hexdigest()
        return self.folder / "games" / f"{digest[:32]}.json"

    def _fingerprint(self, bot: object) -> str:
        return self._fingerprints.get(id(bot)) or fingerprint(bot)


def _read_header(path: Path) -> tuple[bytes, list[str]]:
    saved = _read(path, "seed")
    try:
        seed = str(saved["seed"]).encode(errors="surrogateescape")  # as release 0.2 took it
        if "seed_bytes" in saved:
            seed = bytes.fromhex(saved["seed_bytes"])
        return seed, list(map(str, saved.get("outputs", [])))
    except (ValueError, TypeError) as error:
        raise _damaged(path, error) from None


def _can_be_used(folder: Path) -> bool:
    """Whether a folder with no header is empty, or a tournament's whose header was deleted."""
    names = [name for name in os.listdir(folder) if name[0] != "."]
    games = folder / "games"
    if "games" in names and games.is_dir():
        return all(re.fullmatch(r"\..*|[0-9a-f]{32}\.json", name) for name in os.listdir(games))
    return not names


def read_games(path: Path) -> tuple[Played, dict[str, Any]]:
    """The games, and all of the file's fields."""
    saved = _read(path, *BINARY, "faults", "output")
    try:
        half_points, luck, logs = (base64.b64decode(saved[name]) for name in BINARY)
        capped = base64.b64decode(saved.get("capped", ""))
        joined = zlib.decompress(logs)
        faults = [(index, Fault(*fault)) for index, fault in saved["faults"]]
        a, b = map(str, saved["output"])
        if (
            max(half_points) > 2
            or len(luck) not in (0, 8 * len(half_points))
            or len(capped) != len(half_points) * ("capped" in saved)
            or any(index not in (0, 1) or not isinstance(f.game, int) for index, f in faults)
        ):
            raise ValueError("its parts do not fit")
    except (ValueError, TypeError, zlib.error) as error:
        raise _damaged(path, error) from None
    kept = joined.split(b"\0") if joined else []
    return Played(
        bytearray(half_points), kept, bytearray(luck), faults, (a, b), bytearray(capped)
    ), saved


def _damaged(path: Path, why: object) -> ValueError:
    return ValueError(f"{path} is damaged ({why}): delete it, and it is made again")


def _digest(fields: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(fields, sort_keys=True).encode()).hexdigest()


def _write(path: Path, fields: dict[str, Any]) -> None:
    fields = {"format": FORMAT} | fields
    write_atomically(path, json.dumps(fields | {"sha256": _digest(fields)}).encode())


def _read(path: Path, *names: str) -> dict[str, Any]:
    try:
        fields = dict(json.loads(path.read_bytes()))
        if fields["format"] <= FORMAT:
            if fields.pop("sha256") != _digest(fields) or not fields.keys() >= set(names):
                raise ValueError("its checksum does not match")
            return fields
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise _damaged(path, error) from None
    raise ValueError(f"{path} is from a newer release of senet: upgrade to read it")
