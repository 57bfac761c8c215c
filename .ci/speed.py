"""Counts the instructions of some fixed work with callgrind, and compares them with stored figures.

speed.py count FILE          counts with the `senet` that this Python imports, into FILE
speed.py compare OLD NEW     fails if a count in NEW is more than 5% above that in OLD
"""

import json
import os
import platform
import re
import subprocess
import sys
import tempfile
from pathlib import Path

TOLERANCE = 0.05
EXTENSION = re.compile(r"/senet/_core\.")
# What the extension asks of these is its own work: copying, allocating, hashing. Python's is not.
LIBRARIES = re.compile(r"/(libc|libm|libsodium)[.-][^/]*$")


def workloads():
    import senet

    quiet = {"threads": 1, "progress": False}

    def choices_under(rules):
        game = senet.play("random", "random", seed=1, rules=rules)
        position = game.start
        for move in game.history:
            if len(position.legal_moves(move.roll)) > 1:
                yield position, move.roll
            position = position.after(move)

    choices, under_course = list(choices_under("standard")), list(choices_under("course"))[::20]
    played = senet.match("normal", "normal", games=100, seed=1, **quiet)
    hard, expert = senet.Agent("hard"), senet.Agent("expert")
    expert(*choices[0])  # loads the network

    def batch(size, **options):
        lanes, agent = (
            senet.Batch(size, seed=1, threads=1, **options),
            senet.Agent("random", seed=1),
        )
        for _ in range(400):
            lanes.step(agent.choose(lanes))
            lanes.observe()
            lanes.action_mask()

    return {
        "match random": lambda: senet.match("random", "random", games=2000, seed=1, **quiet),
        "match normal": lambda: senet.match("normal", "normal", games=100, seed=1, **quiet),
        "to_arrays": lambda: played.to_arrays(**quiet),
        "playout": lambda: senet.Agent("random", seed=1).playout(played.game(0).start, 100),
        "batch": lambda: batch(256),
        "small batch": lambda: batch(16, opponent="normal"),
        "search hard": lambda: [hard(*choice) for choice in choices],
        "search course": lambda: [hard(*choice) for choice in under_course],
        "search expert": lambda: [expert(*choice) for choice in choices[::4]],
        "solve": lambda: senet.solve(senet.Rules(pieces=2), **quiet),
    }


def work():
    """Runs under callgrind, which writes out its counts and starts afresh at each `getppid`."""
    for name, workload in workloads().items():
        os.getppid()
        workload()
        os.getppid()
        print(name)


def own_instructions(dump):
    """The format: https://valgrind.org/docs/manual/cl-format.html"""
    total, caller, callee, is_call = 0, "", "", False
    for line in dump.read_text().splitlines():
        if line.startswith("ob="):
            caller = line
        elif line.startswith("cob="):
            callee = line
        elif line.startswith("calls="):
            is_call = True
        elif line[:1].isdigit():
            if EXTENSION.search(caller) and (not is_call or LIBRARIES.search(callee)):
                total += int(line.split()[1])
            callee, is_call = "", False
    return total


def output_of(*command, **options):
    return subprocess.check_output(command, text=True, **options).strip()


def count(file):
    # valgrind has no AVX-512.
    wish = "avx2" if "avx2" in Path("/proc/cpuinfo").read_text().split() else "portable"
    fixed = {"SENET_KERNEL": wish, "PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1"}
    env = os.environ | fixed
    with tempfile.TemporaryDirectory() as folder:
        callgrind = ["valgrind", "-q", "--tool=callgrind", f"--callgrind-out-file={folder}/dump"]
        callgrind += ["--dump-before=getppid", "--compress-strings=no", "--compress-pos=no"]
        names = output_of(*callgrind, sys.executable, __file__, "work", env=env).splitlines()
        dumps = sorted(Path(folder).glob("dump.*"), key=lambda dump: int(dump.suffix[1:]))
        counts = dict(zip(names, map(own_instructions, dumps[1::2]), strict=True))
    if not all(counts.values()):
        sys.exit(f"callgrind did not see the extension at work: {counts}")
    figures = {
        "compiler": f"gcc {output_of('gcc', '-dumpfullversion')}",
        "processor": f"{platform.machine()}, {wish}",
        "instructions": counts,
    }
    Path(file).write_text(json.dumps(figures, indent=2) + "\n")


def compare(old_file, new_file):
    old, new = (json.loads(Path(file).read_text())["instructions"] for file in (old_file, new_file))
    if old.keys() != new.keys():
        sys.exit("The stored figures are for other work. Run `.ci/run speed-update`.")
    for name in new:
        print(f"{name:14} {old[name]:14,} -> {new[name]:14,} {new[name] / old[name] - 1:+7.2%}")
    if risen := [name for name in new if new[name] > old[name] * (1 + TOLERANCE)]:
        sys.exit(
            f"More than {TOLERANCE:.0%} above the stored figure: {', '.join(risen)}. "
            "If that is meant, run `.ci/run speed-update`."
        )


if __name__ == "__main__":
    {"work": work, "count": count, "compare": compare}[sys.argv[1]](*sys.argv[2:])
