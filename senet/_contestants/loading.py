"""Finding the bot in a Python file."""

import importlib.util
import inspect
import os
import sys
from types import ModuleType

from senet._base.errors import brief
from senet._core import Agent
from senet._play.bots import Bot, Policy


def split_name(text: str) -> tuple[str, str | None]:
    """`bot.py:choose` as the file and the name; the name is None if there is only a file."""
    path, colon, name = text.rpartition(":")
    return (
        (path, name) if colon and name.isidentifier() and not os.path.exists(text) else (text, None)
    )


def run_file(path: str) -> ModuleType:
    """As a module with a name of its own, so that old/bot.py is never taken for new/bot.py."""
    name = f"senet_bot_{len(sys.modules)}"
    spec = importlib.util.spec_from_file_location(name, path)
    if spec is None or spec.loader is None:
        raise ValueError(f"{path} is no Python file")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    sys.path.insert(0, os.path.dirname(path))
    spec.loader.exec_module(module)
    return module


def bot_in(module: ModuleType, name: str | None, where: str) -> Bot:
    """What has that name; with none, `choose`, or else the module's one public function."""
    if name is None:
        names = ["choose"] if hasattr(module, "choose") else _public_bots(module)
        if len(names) != 1:
            has = f"several functions ({', '.join(names)})" if names else "no public function"
            raise ValueError(f"{where} has {has}: call the bot choose, or name it as {where}:NAME")
        [name] = names
    found = getattr(module, name, None)
    if found is None:
        raise ValueError(f"the module {where} has nothing named {brief(name)}")
    if not callable(found) or isinstance(found, type):
        raise ValueError(f"{where}:{name} is no bot: a bot is called as bot(position, roll)")
    bot: Bot = found
    return bot


def _public_bots(module: ModuleType) -> list[str]:
    public = {name: thing for name, thing in vars(module).items() if not name.startswith("_")}
    functions = [
        name
        for name, thing in public.items()
        if inspect.isroutine(thing) and getattr(thing, "__module__", None) == module.__name__
    ]
    return functions or [name for name in public if isinstance(public[name], Agent | Policy)]
