"""The frameworks are optional, the bench finds those that are there, and the examples learn."""

import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

DOCS = Path(__file__).parents[2] / "docs"
LIBRARIES = {
    "gymnasium": "gymnasium",
    "pettingzoo": "pettingzoo",
    "sb3": "stable_baselines3",
    "openspiel": "pyspiel",
}


def python(*arguments):
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_importing_senet_imports_no_framework():
    modules = python("-c", "import sys, senet, senet.envs; print(*sys.modules)").split()
    assert not {*LIBRARIES.values(), "torch"} & set(modules)


def test_a_missing_framework_names_its_extra():
    program = f"""
import senet, sys
sys.modules.update(dict.fromkeys({list(LIBRARIES.values())}))
for extra in {list(LIBRARIES)}:
    try:
        getattr(senet.envs, extra)
    except ImportError as error:
        print(error)
"""
    assert re.findall(r"pip install.*\[(\w+)\]", python("-c", program)) == list(LIBRARIES)


@pytest.mark.slow
def test_the_bench_measures_the_environments():
    pytest.importorskip("gymnasium")
    pytest.importorskip("pyspiel")
    report = json.loads(python("-m", "senet", "bench", "envs", "--seconds", "0.01", "--json"))
    assert report["gymnasium_steps_per_s"] > 0
    ratio = report["envs_batch_steps_per_s"] / report["openspiel_steps_per_s"]
    assert report["times_openspiel"] == pytest.approx(ratio)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("example", "library", "rounds", "least"),
    [("td_afterstates", "torch", 100, 45), ("maskable_ppo", "sb3_contrib", 4, 55)],
)
def test_a_short_run_of_an_example_learns(example, library, rounds, least, tmp_path):
    pytest.importorskip(library)
    script, curve = DOCS / "examples" / f"{example}.py", tmp_path / "curve.csv"
    output = python(script, "--rounds", str(rounds), "--curve", curve)
    assert float(re.search(r"interval ([\d.]+)%", output)[1]) > least
    (_, _, _, high_before), *_, (_, _, low_after, _) = np.loadtxt(curve, delimiter=",")
    assert low_after > high_before


@pytest.mark.slow
@pytest.mark.parametrize("page", ["training.md", "frameworks.md"])
def test_the_code_in_the_guides_runs(page):
    for library in (*LIBRARIES.values(), "sb3_contrib"):
        pytest.importorskip(library)
    blocks = re.findall(r"```python\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)
    assert blocks
    python("-c", "\n".join(["import torch; torch.set_num_threads(1)", *blocks]))
