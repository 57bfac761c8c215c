"""Importing a Python file, and finding the bot in it."""

import importlib.machinery
import importlib.util
import inspect
import os
import sys
from types import ModuleType
from typing import Any

from senet._base.errors import brief
from senet._core import Agent
from senet._play.bots import Bot, Policy

# The name under which multiprocessing's children import the main script.
MAIN_IN_CHILDREN = "__mp_main__"


def is_python(path: str | os.PathLike[str]) -> bool:
    return os.fspath(path).lower().endswith(".py")


def split_name(text: str) -> tuple[str, str | None]:
    """`bot.py:choose` as the file and the name; the name is None if there is only a file."""
    path, colon, name = text.rpartition(":")
    return (
        (path, name) if colon and name.isidentifier() and not os.path.exists(text) else (text, None)
    )


def import_file(path: str, name: str) -> ModuleType:
    """Run the file as the module `name`. It can import the files beside it, relatively too."""
    folder = os.path.dirname(path)
    loader = importlib.machinery.SourceFileLoader(name, path)
    spec = importlib.util.spec_from_file_location(
        name, path, loader=loader, submodule_search_locations=[folder]
    )
    assert spec is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    if folder not in sys.path:
        sys.path.insert(0, folder)
    loader.exec_module(module)
    return module


def import_as_main(path: str) -> ModuleType:
    """`import_file`, in a process that exists for this bot alone.

    The children that multiprocessing spawns must be able to import the module by its name. Where
    the file's own name will not do, it poses as the main script, which they run again.
    """
    stem, suffix = os.path.splitext(os.path.basename(path))
    is_importable = suffix == ".py" and "." not in stem and stem not in sys.modules
    if not is_importable:
        sys.modules["__main__"].__file__ = path
        importlib.import_module("multiprocessing")  # now, as it sets MAIN_IN_CHILDREN itself
    return import_file(path, stem if is_importable else MAIN_IN_CHILDREN)


def bot_in(module: ModuleType, name: str | None, where: str) -> Bot:
    """What has that name; with none, `choose`, or else the one thing in the module that is a bot.

    That may be a function, an instance, or a class that needs no arguments.
    """
    if name is None:
        names = ["choose"] if hasattr(module, "choose") else _likely_bots(module)
        if len(names) != 1:
            has = f"several bots ({', '.join(names)})" if names else "no bot"
            raise ValueError(
                f"{where} has {has}: the function that plays should be choose(position, roll)"
            )
        [name] = names
    found: Any = getattr(module, name, None)
    if found is None:
        raise ValueError(f"the module {where} has nothing named {brief(name)}")
    if isinstance(found, type):
        if not _accepts(found, 0):
            raise ValueError(f"the class {name} in {where} needs arguments: give them defaults")
        found = found()
    bot: Bot | None = _player_of(found)
    if bot is None:
        raise ValueError(f"{where}:{name} is not a bot: it must be callable as bot(position, roll)")
    return bot


def _player_of(thing: Any) -> Any:
    """What to call for a move, or None. An Agent's `choose` is for a whole Game."""
    for player in (thing,) if isinstance(thing, Agent) else (getattr(thing, "choose", None), thing):
        if callable(player):
            return player
    return None


def _likely_bots(module: ModuleType) -> list[str]:
    """The public names of the likeliest kind of bot that the module has."""
    public = {name: thing for name, thing in vars(module).items() if not name.startswith("_")}
    own = {
        name: thing
        for name, thing in public.items()
        if getattr(thing, "__module__", None) == module.__name__
    }
    classes = {name: thing for name, thing in own.items() if isinstance(thing, type)}
    bases = {base for each in classes.values() for base in each.__mro__[1:]}
    functions = [name for name, thing in own.items() if inspect.isroutine(thing)]
    instances = {
        name: thing
        for name, thing in public.items()
        if not (isinstance(thing, type | ModuleType) or name in functions)
    }

    def classes_with(method: str) -> list[str]:
        return [
            name
            for name, each in classes.items()
            if each not in bases and any(method in vars(base) for base in each.__mro__)
        ]

    sole, ready = functions * (len(functions) == 1), {x for x in classes if _accepts(classes[x], 0)}
    kinds = (
        [name for name in sole if _takes_a_roll(public[name])],
        [
            name
            for name, thing in instances.items()
            if hasattr(type(thing), "choose") and not isinstance(thing, Agent)
        ],
        [name for name in classes_with("choose") if name in ready],
        [name for name in functions if _takes_a_roll(public[name])],
        # A Policy's own function takes two arguments too. An Agent is often a function's helper.
        [name for name, thing in instances.items() if isinstance(thing, Policy)],
        [name for name in sole if _accepts(public[name], 2)],
        [name for name, thing in instances.items() if isinstance(thing, Agent)],
        [name for name in instances if name in own and callable(public[name])],
        classes_with("choose") or classes_with("__call__"),
        [name for name in functions if _accepts(public[name], 2)],
    )
    return next(filter(None, kinds), [])


def _takes_a_roll(function: Any) -> bool:
    return _accepts(function, 2) and list(inspect.signature(function).parameters)[1:2] == ["roll"]


def _accepts(function: Any, count: int) -> bool:
    """Whether it can be called with that many arguments."""
    try:
        inspect.signature(function).bind(*range(count))
    except TypeError:
        return False
    except ValueError:  # it has no signature
        return count == 0
    return True
