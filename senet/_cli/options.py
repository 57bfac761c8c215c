"""The options that several sub-commands share."""

import argparse
import functools
import importlib.util
import os
import sys
from types import ModuleType

import senet
from senet._base.errors import brief, unknown
from senet._core import check_seed
from senet._records.rules_text import FIELDS, Field, read_field

BOT_HELP = (
    f"a level ({', '.join(senet.LEVELS)}), a table's folder or a network's file, any of them with"
    " :DEPTH, or a Python bot as module:function"
)


def add_rule_flags(parser: argparse.ArgumentParser) -> None:
    """`--rules SET`, and a flag for each field. `rules_from` reads them."""
    group = parser.add_argument_group("rules")
    group.add_argument(
        "--rules", metavar="SET", help=f"{', '.join(senet.RULE_SETS)} (default: the first)"
    )
    for field in FIELDS.values():
        flag = f"--{field.name.replace('_', '-')}"
        if field.kind == "flag":
            group.add_argument(flag, action=argparse.BooleanOptionalAction, help=field.help)
        else:
            group.add_argument(flag, metavar=_metavar(field), help=field.help)


def _metavar(field: Field) -> str:
    values = [str(value) for value, _ in field.choices]
    if field.kind == "count":
        return f"{values[0]}-{values[-1]}"
    return "HOUSE,...|none" if field.kind == "houses" else "|".join(values)


def add_set_argument(parser: argparse.ArgumentParser) -> None:
    """A bare SET, for the sub-commands whose subject is the rules."""
    parser.add_argument("set", nargs="?", metavar="SET", help="the same as --rules SET")


def take_set_argument(arguments: argparse.Namespace, advice: str) -> None:
    """Move a bare SET to `--rules`. One that comes beside that was probably meant as a path."""
    if arguments.set is not None:
        if arguments.rules is not None:
            raise ValueError(f"the rules are named twice. {advice}")
        arguments.rules = arguments.set


def has_rule_flags(arguments: argparse.Namespace) -> bool:
    return any(getattr(arguments, name) is not None for name in ("rules", *FIELDS))


def rules_from(arguments: argparse.Namespace, *players: object) -> senet.Rules:
    """The rules that the flags name. Without flags, a table among `players` brings its own.

    An Agent stands for its evaluator.
    """
    if not has_rule_flags(arguments):
        for player in players:
            table = player.evaluator if isinstance(player, senet.Agent) else player
            if isinstance(table, senet.Table):
                return table.rules
    given = {field: value for field in FIELDS if (value := getattr(arguments, field)) is not None}
    changes = {field: read_field(field, str(value).lower()) for field, value in given.items()}
    return senet.Rules(None if arguments.rules is None else arguments.rules.lower(), **changes)


def latin_seed(text: str | None) -> bytes | None:
    """The `--seed` of play and train: Latin-1 as in Python, or UTF-8 for text beyond that."""
    if text is None:
        return None
    return check_seed(text if max(text, default="") <= "\xff" else os.fsencode(text))


def bot_from(text: str) -> senet.Bot:
    """The bot that a word on the command line names: see BOT_HELP."""
    head, colon, tail = text.rpartition(":")
    if colon and not tail.isdecimal() and not os.path.exists(text):
        return _import_bot(head, tail)
    name, depth = (head, int(tail)) if colon and tail.isdecimal() else (text, None)
    if name.lower() in senet.LEVELS:
        return senet.Agent(name.lower(), depth=depth)
    if os.path.isdir(name):
        return senet.Agent(evaluator=senet.Table.load(name), depth=depth)
    if os.path.isfile(name):
        return senet.Agent(evaluator=senet.Network.load(name), depth=depth)
    raise ValueError(f"{unknown('level', name, senet.LEVELS)}; or give a path or module:function")


def _import_bot(module: str, name: str) -> senet.Bot:
    """`module` is looked for in the working folder first, and may be a file's path."""
    folder, stem = os.path.split(module.removesuffix(".py"))
    if not stem or stem.startswith("."):
        raise ValueError("name a Python bot as module:function")
    sys.path.insert(0, os.path.abspath(folder))
    path = os.path.abspath(os.path.join(folder, f"{stem}.py"))
    is_file = module.endswith(".py") or os.path.isfile(path)
    found = getattr(_run_file(path) if is_file else importlib.import_module(stem), name, None)
    if found is None:
        raise ValueError(f"the module {module} has nothing named {brief(name)}")
    if not callable(found) or isinstance(found, type):
        raise ValueError(f"{module}:{name} is no bot: a bot is called as bot(position, roll)")
    bot: senet.Bot = found
    return bot


@functools.cache
def _run_file(path: str) -> ModuleType:
    """As a module with a name of its own, so that old/bot.py is never taken for new/bot.py."""
    name = f"senet_bot_{len(sys.modules)}"
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec is not None
    assert spec.loader is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
