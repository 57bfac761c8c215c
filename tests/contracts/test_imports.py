"""What importing the package loads and shows."""

import importlib
import shutil
from pathlib import Path

import pytest
from support import run_python

import senet


@pytest.mark.parametrize(
    "name", ["senet", "senet.states", "senet.sticks", "senet.svg", "senet.text", "senet.training"]
)
def test_a_module_shows_only_its_public_names(name):
    module = importlib.import_module(name)
    shown = {each for each in dir(module) if not each.startswith("_")}
    assert shown - {"envs", "states", "svg", "text", "widget"} == set(module.__all__)


def test_importing_senet_loads_no_library_but_numpy_and_its_loader():
    script = """if True:
        import sys, numpy
        before = set(sys.modules)
        import senet
        loaded = {name.partition(".")[0] for name in set(sys.modules) - before}
        print(*sorted(loaded - sys.stdlib_module_names))"""
    assert run_python("-c", script).stdout.split() == ["lazy_loader", "senet"]


@pytest.fixture
def unbuilt(tmp_path):
    """A folder like the root of a clone."""
    (tmp_path / "senet").mkdir()
    for name in "__init__.py", "__init__.pyi", "_aliases.py":
        shutil.copy(Path(senet.__file__).with_name(name), tmp_path / "senet")
    return tmp_path


def test_sources_that_are_not_built_say_so(unbuilt):
    # An editable install would lend its extension.
    script = "import sys; sys.meta_path = [x for x in sys.meta_path if 'edit' not in repr(x)]"
    errors = run_python("-c", f"{script}; import senet", cwd=unbuilt).stderr
    assert "senet is not built" in errors
    assert "pip install -e ." in errors


@pytest.mark.slow
def test_the_benchmarks_child_imports_this_package(unbuilt, command):
    (unbuilt / "senet" / "__init__.py").write_text("raise SystemExit(3)")
    status, out, _ = command("bench", "expert", "--seconds", "0.001")
    assert (status, "its first move" in out) == (0, True)
