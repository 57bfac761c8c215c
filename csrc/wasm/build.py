"""Builds the engine as WebAssembly, into senet/data/: `python csrc/wasm/build.py`.

With --check it writes nothing, and fails if a shipped module is not what the sources give.
"""

import argparse
import importlib.metadata
import subprocess
import sys
import tempfile
from pathlib import Path

ZIG = "0.14.1"  # another release gives other bytes
ROOT = Path(__file__).resolve().parents[2]
SHIPPED = ROOT / "senet/data"
RULES = "engine/base/*.c engine/game/*.c"
TEXT = "engine/text/*.c engine/picture/*.c"
BOTS = (
    "engine/search/*.c engine/net/*.c engine/train/*.c engine/play/levels.c engine/play/endless.c"
    " engine/analysis/*.c"
)
SHOWING = "wasm/facts.c wasm/games.c wasm/pictures.c wasm/reply.c wasm/words.c engine/net/expert.c"
# For each module, the sources under csrc/ that are compiled for speed, and those for size.
MODULES = {
    "engine.wasm": {"-O2": f"wasm/*.c {RULES} {BOTS}", "-Oz": TEXT},
    # Every replay in a notebook carries a copy, so this one has only what shows a game.
    "replay.wasm": {"-Oz": f"{SHOWING} {RULES} {TEXT}"},
}
C_FLAGS = "-std=c11 -fwrapv -ffp-contract=off -Wall -Werror"
ZIG_FLAGS = (
    "-target wasm32-wasi -mcpu generic+simd128+bulk_memory -O ReleaseSmall -fstrip -lc"
    " -mexec-model=reactor -fno-entry --stack 1048576 -Icsrc"
)


def build(name: str) -> bytes:
    command = [sys.executable, "-m", "ziglang", "build-exe", *ZIG_FLAGS.split()]
    for level, patterns in MODULES[name].items():
        paths = (path for each in patterns.split() for path in sorted(ROOT.glob(f"csrc/{each}")))
        command += ["-cflags", *C_FLAGS.split(), level, "--"]
        command += [path.relative_to(ROOT).as_posix() for path in paths]
    with tempfile.TemporaryDirectory() as folder:
        module = Path(folder, name)
        command += ["csrc/wasm/sha256.zig", f"-femit-bin={module}"]
        subprocess.run(command, cwd=ROOT, check=True)
        return module.read_bytes()


def main() -> str | None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    check = parser.parse_args().check
    if [each.version for each in importlib.metadata.distributions(name="ziglang")][:1] != [ZIG]:
        return f"This needs its own release of Zig: pip install ziglang=={ZIG}"
    for name in MODULES:
        module = build(name)
        if not check:
            (SHIPPED / name).write_bytes(module)
        elif module != (SHIPPED / name).read_bytes():
            return f"senet/data/{name} is stale: run python csrc/wasm/build.py"
    return None


if __name__ == "__main__":
    sys.exit(main())
