"""The bots that words on the command line name."""

import argparse
import functools
import importlib
import os
import re
import sys
from pathlib import Path
from types import FunctionType, ModuleType

import senet
from senet._base.errors import unknown
from senet._base.files import check_path
from senet._contestants import loading, system

BUILT_IN = (
    f"a level ({', '.join(senet.LEVELS)}), a table's folder or a network's file, any of them with"
    " :DEPTH"
)
BOT_HELP = f"{BUILT_IN}, or a Python bot as file.py, file.py:function or module:function"
CONTESTANT_HELP = "file.py, file.py:function, a program, or its command in quotes"
SIZES = {"": 2**20, "m": 2**20, "g": 2**30}


def bot_from(text: str) -> senet.Bot:
    """See BOT_HELP. A Python bot runs in this process."""
    if not (source := _python_source(text)):
        return _built_in(text)
    where, path, name = source
    try:
        return loading.bot_in(_run_file(path) if path else _import(where), name, where)
    except SystemExit as error:
        raise ValueError(f"{where} exits (with {error.code!r}) when it is imported") from None


def pair_from(a: str, b: str) -> tuple[senet.Bot, senet.Bot]:
    """A process has one module of a name, so bots that both bring one get a process each."""
    sources = [source for source in map(_python_source, (a, b)) if source and source[1]]
    if len(sources) == 2 and _clash(Path(sources[0][1]), Path(sources[1][1])):
        one, other = (
            senet.Contestant(
                f"{path}:{name}" if name else path, move_time=None, memory=None, folder="."
            )
            for _, path, name in sources
        )
        return one, other
    pair = bot_from(a), bot_from(b)
    for bot, text in zip(pair, (a, b), strict=True):
        if isinstance(bot, FunctionType):
            bot.__name__ = text  # for an error to tell which `choose` failed
    return pair


def _clash(one: Path, other: Path) -> bool:
    def modules(file: Path) -> set[str]:
        found = {*file.parent.glob("*.py"), *(x.parent for x in file.parent.glob("*/*.py"))}
        return {path.stem for path in found - {file}}

    return one.parent != other.parent and bool(modules(one) & modules(other))


def judge_from(text: str | bool) -> senet.Agent | bool:
    """True stays as it is: what it stands for depends on what is judged."""
    if isinstance(text, bool):
        return text
    if not isinstance(judge := bot_from(text), senet.Agent):
        raise ValueError(f"{text} is no senet.Agent, so it cannot value moves")
    return judge


def add_limit_flags(parser: argparse.ArgumentParser) -> None:
    """`contestant_from` reads them."""
    parser.add_argument(
        "--move-time", type=float, default=1.0, metavar="S", help="seconds for a move (default: 1)"
    )
    parser.add_argument(
        "--load-time", type=float, metavar="S", help="seconds to start (default: 20, or ten moves')"
    )
    parser.add_argument(
        "--memory", default="1G", metavar="SIZE", help="for a bot, as 500M or 2G (default: 1G)"
    )


def entrant_from(text: str, arguments: argparse.Namespace) -> senet.Bot:
    """A Contestant, or else what is BUILT_IN."""
    return contestant_from(text, arguments) or _built_in(text)


def contestant_from(text: str, arguments: argparse.Namespace) -> senet.Contestant | None:
    """None unless it is as CONTESTANT_HELP says."""
    if not (size := re.fullmatch(r"([0-9]{1,9}) ?([mg]?)i?b?", arguments.memory.lower())):
        raise ValueError("--memory is a size such as 500M or 2G")
    contestant = functools.partial(
        senet.Contestant,
        move_time=arguments.move_time,
        load_time=arguments.load_time,
        memory=int(size[1]) * SIZES[size[2]],
    )
    path = check_path(text, "a bot")
    if source := _python_source(text):
        where, file, name = source
        file = file or f"{where}.py"  # which is refused as missing
        return contestant(f"{file}:{name}" if name else file)
    if system.is_program(path) and not path.endswith(".net"):
        return contestant(path)
    if " " in text.strip() and not os.path.exists(split_depth(path)[0]):
        return contestant(system.split_command(text))
    return None


def _python_source(text: str) -> tuple[str, str, str | None] | None:
    """If it names a Python bot: its module as typed, its file or "", and any function's name."""
    where, name = loading.split_name(check_path(text, "a bot"))
    if name and where.lower() in senet.LEVELS and not os.path.exists(f"{where}.py"):
        return None
    is_command = " " in where and not os.path.exists(where) and name is None
    if is_command or (name is None and not where.endswith(".py")):
        return None
    stem = os.path.basename(where.removesuffix(".py"))
    if not stem or stem.startswith("."):
        raise ValueError("name a Python bot as module:function")
    path = os.path.abspath(f"{where.removesuffix('.py')}.py")
    return where, path if where.endswith(".py") or os.path.isfile(path) else "", name


_run_file = functools.cache(loading.run_file)


def _import(module: str) -> ModuleType:
    """It is looked for in the working folder first."""
    folder, stem = os.path.split(module)
    sys.path.insert(0, os.path.abspath(folder))
    return importlib.import_module(stem)


def split_depth(text: str) -> tuple[str, str | None]:
    head, colon, tail = text.rpartition(":")
    return (head, tail) if colon and not os.path.exists(text) else (text, None)


def _built_in(text: str) -> senet.Agent:
    name, digits = split_depth(check_path(text, "a bot"))
    if digits is not None and not re.fullmatch(r"[-+]?[0-9]{1,9}", digits):
        raise ValueError(f"in {text!r}, what follows the colon is neither a depth nor a function")
    depth = None if digits is None else int(digits)
    if name.lower() in senet.LEVELS:
        return senet.Agent(name.lower(), depth=depth)
    if os.path.isdir(name):
        return senet.Agent(evaluator=senet.Table.load(name), depth=depth)
    if os.path.isfile(name):
        return senet.Agent(evaluator=_network(name), depth=depth)
    if os.path.isfile(f"{name}.py"):
        raise ValueError(f"{name} is no level: did you mean {name}.py?")
    raise ValueError(f"{unknown('level', name, senet.LEVELS)}; or give a path or module:function")


def _network(path: str) -> senet.Network:
    try:
        return senet.Network.load(path)
    except ValueError as error:
        if path.endswith(".net"):
            raise
        raise ValueError(f"{error}. A Python bot is a .py file, and a table is a folder") from None
