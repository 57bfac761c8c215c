"""What importing the package loads and shows."""

import importlib

import pytest
from support import run_python


@pytest.mark.parametrize(
    "name", ["senet", "senet.states", "senet.sticks", "senet.svg", "senet.training"]
)
def test_a_module_shows_only_its_public_names(name):
    module = importlib.import_module(name)
    shown = {each for each in dir(module) if not each.startswith("_")}
    assert shown - {"envs", "states", "svg", "widget"} == set(module.__all__)


def test_importing_senet_loads_no_library_but_numpy():
    script = """if True:
        import sys, numpy
        before = set(sys.modules)
        import senet
        loaded = {name.partition(".")[0] for name in set(sys.modules) - before}
        print(*loaded - sys.stdlib_module_names)"""
    assert run_python("-c", script).stdout.split() == ["senet"]
