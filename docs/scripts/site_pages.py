"""A Sphinx extension that adds what the plain files lack: a sidebar, the reference and the game."""

import importlib
import json
import re
from collections.abc import Iterator
from typing import Any

import griffe
from sphinx.application import Sphinx

from senet._cli import main

PLAY = '<p><a href="senet.html"><strong>Play it now, in this browser.</strong></a></p>'


def setup(app: Sphinx) -> None:
    app.connect("source-read", complete)
    app.connect("build-finished", lambda *_: main(["web", "--out", f"{app.outdir}/senet.html"]))


def complete(app: Sphinx, page: str, source: list[str]) -> None:
    if page in ("index", "web"):
        source[0] = source[0].replace("\n![", f"\n{PLAY}\n\n![", 1)
    if page == "index":
        source[0] += "".join(map(sidebar_part, source[0].split("\n## ")[1:]))
    if page == "reference":
        package = griffe.load("senet", allow_inspection=False)
        names = re.findall(r"(?m)^- `senet\.?(.*)`$", source[0])
        modules = (package[name] if name else package for name in names)
        source[0] += "".join(f"\n{line}" for module in modules for line in describe_module(module))


def sidebar_part(section: str) -> str:
    caption, links = section.partition("\n")[0], re.findall(r"(?m)^- \[(.*?)\]\((.*?)\)", section)
    entries = "".join(f"{title} <{page}>\n" for title, page in links)
    return f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n\n{entries}```\n"


def describe_module(module: Any) -> Iterator[str]:
    yield f"## {module.path}\n\n```{{py:module}} {module.path}\n```\n"
    for name in importlib.import_module(module.path).__all__:
        if not module[name].is_module:
            yield from describe(name, module[name], "`````")


def describe(name: str, thing: Any, fence: str) -> Iterator[str]:
    thing, is_member = thing.final_target if thing.is_alias else thing, len(fence) < 5
    if thing.is_class:
        maker = next((thing[x] for x in ("__init__", "__new__") if x in thing.members), None)
        has_arguments = maker is not None and len(maker.parameters) > 1
        yield f"{fence}{{py:class}} {name}{parameters(maker) if has_arguments else ''}"
    elif thing.is_function:
        returns = f" -> {thing.returns}" if thing.returns else ""
        kind = "method" if is_member else "function"
        yield f"{fence}{{py:{kind}}} {name}{parameters(thing)}{returns}"
        is_first = thing in thing.parent.overloads.get(name, [])[:1] or name in thing.parent.members
        yield "" if is_first else ":no-index:"
    else:
        yield f"{fence}{{py:{'attribute' if is_member else 'data'}}} {name}"
        yield f":type: {json.dumps(str(thing.annotation))}" if thing.annotation else ""
    # A line that describes an argument becomes an item of a list.
    yield "\n" + re.sub(r"(?m)^(\w+(?:, \w+)*): ", r"- `\1`: ", docstring(thing))
    if thing.is_class:
        # In a stub, an overloaded method is nothing but its overloads.
        members = [*thing.all_members.items()]
        members += [(key, each) for key, forms in thing.overloads.items() for each in forms]
        for key, member in members:
            yield from () if key.startswith("_") else describe(key, member, fence[1:])
    yield f"{fence}\n"


def parameters(function: Any) -> str:
    written = function.signature(name="f", return_type=False)
    return re.sub(r"^f\((?:(?:self|cls)\b(?:, /)?,? ?)?", "(", written)


def docstring(thing: Any) -> str:
    """The stubs have the extension's signatures, and the extension itself its docstrings."""
    if thing.docstring or not thing.path.startswith("senet._core."):
        return str(thing.docstring.value) if thing.docstring else ""
    live: object = importlib.import_module("senet._core")
    for name in thing.path.split(".")[2:]:
        live = getattr(live, name, None)
    return "" if live.__doc__ == type(live).__doc__ else live.__doc__ or ""
