"""The solver's kernels on rows of layers too large to solve in a test: see solver_kernels.c."""

import os
import platform
import shutil
import subprocess
from pathlib import Path

import pytest

from senet import _core

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not shutil.which("cc"), reason="needs cc")]

TESTS = Path(__file__).parent
CSRC = TESTS.parents[1] / "csrc"
PARTS = (
    "game/fields",
    "game/rules",
    "solve/index",
    "solve/classic/row_moves",
    "solve/shuffle",
    "solve/classic/classic_sweep",
)
SOURCES = [CSRC / f"engine/{part}.c" for part in PARTS]
# The program is not built with the sanitizers that may be loaded into Python.
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "LD_PRELOAD"}

EMULATION = """
#define SIMDE_NO_NATIVE
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>
typedef simde__mmask32 __mmask32;
"""


def run(*command):
    return subprocess.run(command, capture_output=True, text=True, env=ENVIRONMENT)


def check(tmp_path, kernels, *flags):
    program = tmp_path / "kernels"
    sources = [TESTS / "solver_kernels.c", *SOURCES]
    built = run("cc", "-std=c11", "-O1", f"-I{CSRC}", *flags, *sources, "-o", program, "-lm")
    assert built.returncode == 0, built.stderr
    assert run(program, str(kernels)).stdout == f"{kernels} kernels agree\n"


def test_the_kernels_of_this_processor_follow_the_rules_in_every_layer(tmp_path):
    check(tmp_path, len(_core.KERNELS))


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the vector kernels are for x86")
@pytest.mark.skipif(not Path("/usr/include/simde").exists(), reason="needs libsimde-dev")
def test_all_kernels_agree_under_emulation(tmp_path):
    (tmp_path / "immintrin.h").write_text(EMULATION)
    check(tmp_path, 3, f"-I{tmp_path}", "-Dtarget(features)=")
