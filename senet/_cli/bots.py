"""The bots that words on the command line name. `senet.load_bot` finds them."""

from __future__ import annotations

import argparse
import importlib
import os
import re
import sys
from typing import TYPE_CHECKING, overload

import senet
from senet._base.errors import printable_lines
from senet._base.files import check_path

if TYPE_CHECKING:
    from senet._contestants.contestant import Limits

BOT_HELP = (
    f"a level ({', '.join(senet.LEVELS)}), a .net or .onnx file or a table's folder, any of them"
    " with :DEPTH; file.py, file.py:name or module:function; a submission's folder or zip; a"
    " program, or its command in quotes. NAME=BOT names it"
)
MEGABYTES = {"": 1, "m": 1, "g": 1024}
NO_LIMIT = "none"


def add_limit_flags(parser: argparse.ArgumentParser) -> None:
    """`limits_from` reads them."""
    about = f"For a bot in Python or a program. Write {NO_LIMIT} to lift a limit."
    group = parser.add_argument_group("limits", about)
    group.add_argument(
        "--move-time", default="1", metavar="S", help="seconds for a move (default: 1)"
    )
    group.add_argument(
        "--load-time",
        type=float,
        metavar="S",
        help="seconds to start and make a first choice (default: 20, or ten moves')",
    )
    group.add_argument("--memory", default="1G", metavar="SIZE", help="as 500M or 2G (default: 1G)")


def limits_from(arguments: argparse.Namespace) -> Limits:
    from senet._contestants.contestant import check_limits

    memory = move_time = None
    if (text := arguments.memory.lower()) != NO_LIMIT:
        if not (size := re.fullmatch(r"([0-9]{1,9}(?:\.[0-9]+)?) ?([mg]?)i?b?", text)):
            raise ValueError(f"--memory is a size such as 500M or 2G, or {NO_LIMIT}")
        memory = round(float(size[1]) * MEGABYTES[size[2]] * 2**20)
    if (text := arguments.move_time.lower()) != NO_LIMIT:
        try:
            move_time = float(text)
        except ValueError:
            raise ValueError(f"--move-time is a number of seconds, or {NO_LIMIT}") from None
    return check_limits(move_time, arguments.load_time, memory)


def split_label(word: str) -> tuple[str | None, str]:
    """`NAME=BOT` as its two parts. An `=` in a path or in a command's arguments is left alone."""
    label, equals, text = word.partition("=")
    is_command = " " in label.strip() and any(
        each.startswith("-") or os.path.isfile(each) for each in word.split()[: len(label.split())]
    )
    is_path = "/" in label or os.sep in label or os.path.exists(word.partition(":")[0])
    if not (equals and label.strip() and text.strip()) or is_command or is_path:
        return None, word
    return label.strip(), text.strip()


def name_in(word: str) -> str:
    """What results call the bot."""
    label, text = split_label(word)
    return label or text


def bot_from(word: str, arguments: argparse.Namespace) -> senet.Bot:
    """See BOT_HELP. It is not started."""
    from senet._contestants import loader

    text = check_path(split_label(word)[1], "a bot")
    bot = loader.load(text, limits_from(arguments))
    if isinstance(bot, senet.Contestant):
        bot._label = name_in(word)
    return bot


def start(bot: object, rules: senet.Rules) -> None:
    """See that a bot loads, before a person waits for its move."""
    from senet._matches.faults import RemoteError

    if isinstance(bot, senet.Contestant):
        try:
            bot._load(rules)
        except RemoteError as error:
            raise senet.BotError(str(error)) from error


def show_output(*players: object) -> None:
    """The last of what those in processes of their own have printed."""
    for player in players:
        if isinstance(player, senet.Contestant) and player.output:
            print(printable_lines(player.output), file=sys.stderr)


@overload
def judge_from(text: str) -> senet.Agent: ...
@overload
def judge_from(text: bool) -> bool: ...
def judge_from(text: str | bool) -> senet.Agent | bool:
    """A judge is the user's own, and values moves in this process even if it is in Python.

    True stays as it is: what it stands for depends on what is judged.
    """
    from senet._contestants import python_bots

    if isinstance(text, bool):
        return text
    judge = senet.load_bot(text)
    if isinstance(judge, senet.Contestant) and (launch := judge._launch).is_python:
        source, name = launch.command
        try:
            if launch.submission is not None:
                raise ValueError(f"{text} cannot judge: name its Python file")
            if python_bots.is_python(source):
                module = python_bots.import_file(source, "senet_judge")
            else:
                sys.path.insert(0, launch.folder)
                module = importlib.import_module(source)
        except SystemExit as error:
            raise ValueError(f"{text} exits (with {error.code!r}) when it is imported") from None
        judge = python_bots.bot_in(module, name or None, os.path.basename(source))
    if not isinstance(judge, senet.Agent):
        raise ValueError(f"{text} is no senet.Agent, so it cannot value moves")
    return judge
