"""Builds the page's engine, senet/data/engine.wasm: `python csrc/wasm/build.py`.

With --check it writes nothing, and fails if the shipped module is not what the sources give.
"""

import argparse
import importlib.metadata
import subprocess
import sys
import tempfile
from pathlib import Path

ZIG = "0.14.1"  # another release gives other bytes
ROOT = Path(__file__).resolve().parents[2]
SHIPPED = ROOT / "senet/data/engine.wasm"
SOURCES = (
    "csrc/wasm/*.c",
    "csrc/engine/base/*.c",
    "csrc/engine/game/*.c",
    "csrc/engine/search/*.c",
    "csrc/engine/net/*.c",
    "csrc/engine/train/*.c",
    "csrc/engine/play/levels.c",
    "csrc/engine/analysis/*.c",
)
# Text is never hot, and every replay carries the module.
SMALL_SOURCES = ("csrc/engine/text/*.c", "csrc/engine/picture/*.c")
C_FLAGS = "-std=c11 -fwrapv -ffp-contract=off -Wall -Werror"
ZIG_FLAGS = (
    "-target wasm32-wasi -mcpu generic+simd128+bulk_memory -O ReleaseSmall -fstrip -lc"
    " -mexec-model=reactor -fno-entry --stack 1048576 -Icsrc"
)


def compiled(patterns: tuple[str, ...], level: str) -> list[str]:
    paths = (path for each in patterns for path in sorted(ROOT.glob(each)))
    return [
        "-cflags",
        *C_FLAGS.split(),
        level,
        "--",
        *(p.relative_to(ROOT).as_posix() for p in paths),
    ]


def build() -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        module = Path(folder, SHIPPED.name)
        command = [sys.executable, "-m", "ziglang", "build-exe", *ZIG_FLAGS.split()]
        command += [
            *compiled(SOURCES, "-O2"),
            *compiled(SMALL_SOURCES, "-Oz"),
            "csrc/wasm/sha256.zig",
        ]
        subprocess.run([*command, f"-femit-bin={module}"], cwd=ROOT, check=True)
        return module.read_bytes()


def main() -> str | None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    check = parser.parse_args().check
    if [each.version for each in importlib.metadata.distributions(name="ziglang")][:1] != [ZIG]:
        return f"This needs its own release of Zig: pip install ziglang=={ZIG}"
    module = build()
    if not check:
        SHIPPED.write_bytes(module)
    elif module != SHIPPED.read_bytes():
        return f"{SHIPPED.relative_to(ROOT)} is stale: run python csrc/wasm/build.py"
    return None


if __name__ == "__main__":
    sys.exit(main())
