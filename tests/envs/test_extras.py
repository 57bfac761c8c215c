"""The frameworks are optional, the bench finds those that are there, and the examples learn."""

import json
import re
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import senet

DOCS = Path(__file__).parents[2] / "docs"
LIBRARIES = {
    "gymnasium": "gymnasium",
    "pettingzoo": "pettingzoo",
    "sb3": "stable_baselines3",
    "openspiel": "pyspiel",
}
JAX = pytest.mark.jax


def python(*arguments):
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_importing_senet_imports_no_framework():
    modules = python("-c", "import sys, senet, senet.envs; print(*sys.modules)").split()
    assert not {*LIBRARIES.values(), "torch", "jax"} & set(modules)


def test_a_missing_framework_names_its_extra():
    program = f"""
import senet, sys
sys.modules.update(dict.fromkeys({[*LIBRARIES.values(), "jax"]}))
for extra in {[*LIBRARIES, "pgx"]}:
    try:
        getattr(senet.envs, extra)
    except ImportError as error:
        print(error)
"""
    assert re.findall(r"pip install.*\[(\w+)\]", python("-c", program)) == [*LIBRARIES, "jax"]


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
    ("example", "library", "options", "most"),
    [
        ("td_self_play", "torch", "--rounds 60", 14),
        ("ppo_self_play", "torch", "--rounds 40", 24),
        ("imitate_expert", "torch", "--games 200 --rounds 200", 10),
        pytest.param("mctx_self_play", "mctx", "--rounds 30", 24, marks=JAX),
    ],
)
def test_a_short_run_of_an_example_learns(example, library, options, most, tmp_path):
    pytest.importorskip(library)
    script, curve = DOCS / "examples" / f"{example}.py", tmp_path / "curve.csv"
    output = python(script, *options.split(), "--curve", curve)
    assert float(re.search(r"gives away ([\d.]+) points", output)[1]) < most
    (_, first), *_, (_, last) = np.loadtxt(curve, delimiter=",")
    assert last < first


@pytest.mark.slow
def test_the_ppo_example_signs_its_advantages_by_who_chooses_next():
    pytest.importorskip("torch")
    example = runpy.run_path(str(DOCS / "examples" / "ppo_self_play.py"))
    # Light chooses twice, and then dark chooses and wins. The critic knows nothing.
    columns = [(0, False, False, True), (0, False, False, False), (1, True, False, True)]
    steps = [senet.Step(*(np.array([each]) for each in column), None) for column in columns]
    advantages, decay = example["advantages_of"](steps, np.zeros((4, 1))), example["LAMBDA"]
    assert advantages[:, 0] == pytest.approx([-(decay**2), -decay, 1])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("page", "libraries"),
    [
        ("reinforcement-learning.md", ["torch"]),
        ("models.md", ["torch", "onnxscript", "onnxruntime"]),
        ("language-models.md", ["torch"]),
        ("frameworks.md", [*LIBRARIES.values(), "sb3_contrib"]),
        ("arrays.md", ["torch", "pandas"]),
        pytest.param("jax.md", ["torch", "pgx"], marks=JAX),
    ],
)
def test_the_code_in_the_guides_runs(page, libraries, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for library in libraries:
        pytest.importorskip(library)
    blocks = re.findall(r"```python\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)
    assert blocks
    python("-c", "\n".join(["import torch; torch.set_num_threads(1)", *blocks]))
