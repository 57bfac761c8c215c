"""The C is laid out as docs/architecture.md says. import-linter holds the Python's layers."""

import graphlib
import re
from pathlib import Path

from support import ROOT

from senet import _hooks

CSRC = ROOT / "csrc"
FOLDERS = [
    *(
        f"engine/{name}"
        for name in (
            "base",
            "game",
            "text",
            "picture",
            "search",
            "net",
            "train",
            "play",
            "analysis",
            "solve",
        )
    ),
    *(f"py/{name}" for name in ("support", "game", "bots", "play", "analysis", "solve")),
    "py",
    "wasm",
]
SOURCES = {path.relative_to(CSRC): path.read_text() for path in CSRC.rglob("*.[ch]")}


def includes():
    for path, text in SOURCES.items():
        for name in re.findall(r'#include "(.+)"', text):
            beside = path.parent / name
            yield path, beside if beside in SOURCES else Path(name)


def test_a_folder_uses_only_those_before_it():
    def rank(path):
        return FOLDERS.index("/".join(path.parent.parts[:2]))

    assert [(user, used) for user, used in includes() if rank(used) > rank(user)] == []


def test_no_files_make_a_ring():
    order = graphlib.TopologicalSorter()
    for user, used in includes():
        if user.with_suffix("") != used.with_suffix(""):
            order.add(user.with_suffix(""), used.with_suffix(""))
    assert len(list(order.static_order())) > 50  # it raises CycleError for a ring


def test_no_folder_is_crowded():
    assert max(len(list((CSRC / folder).glob("*.[ch]"))) for folder in FOLDERS) <= 30
    assert len(list((ROOT / "senet").glob("_[a-z]*.py"))) <= 3


def test_the_extension_reaches_python_by_its_hooks_alone():
    text = "".join(SOURCES.values())
    assert set(re.findall(r'"(senet\.[a-z_]\w*)[".]', text)) == {"senet._core", "senet._hooks"}
    assert [path.name for path, each in SOURCES.items() if "PyImport_" in each] == ["delegate.c"]
    asked = re.findall(r'(?:delegate\(\s*|lookup\(|DELEGATE\(\w+, )"(\w+)"', text)
    assert set(asked) <= set(_hooks.HOOKS)
    for name in _hooks.HOOKS:
        assert f'"{name}"' in text
        assert getattr(_hooks, name) is not None
