"""The bots that words on the command line name. `senet.load_bot` finds them."""

from __future__ import annotations

import argparse
import contextlib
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
    f"A bot is a level ({', '.join(senet.LEVELS)}); a network (.net), a model (.onnx) or a table's"
    " folder; Python code, as file.py, file.py:name or module:function; a submission's folder or"
    " zip; or a program, or its command in quotes. A level, a network, a value model or a table"
    " may have a search depth, as in hard:1. Write NAME=BOT to give a bot a name."
)
JUDGE_HELP = "a level, a network, a table, or a Python file with an Agent"
MEGABYTES = {"": 1, "m": 1, "g": 1024}
NO_LIMIT = "none"


def add_bot_flags(parser: argparse.ArgumentParser) -> None:
    """For a command that takes bots: what they may be, and the flags that `limits_from` reads."""
    parser.add_argument_group("bots", BOT_HELP)
    add_limit_flags(parser)


def add_limit_flags(parser: argparse.ArgumentParser) -> None:
    about = "A Python bot or a program runs in a process of its own, within these limits."
    group = parser.add_argument_group("limits", about)
    group.add_argument(
        "--move-time",
        default="1",
        metavar="S",
        help=f"the seconds that a move may take, or {NO_LIMIT} (default: 1)",
    )
    group.add_argument(
        "--load-time",
        type=float,
        metavar="S",
        help="the seconds that it may take to start and make its first choice (default: 20, or"
        " ten times --move-time if that is more)",
    )
    group.add_argument(
        "--memory",
        default="1G",
        metavar="SIZE",
        help=f"the memory that it may use, such as 500M or 2G, or {NO_LIMIT} (default: 1G)",
    )


def limits_from(arguments: argparse.Namespace) -> Limits:
    from senet._contestants.contestant import check_limits

    memory = move_time = None
    if (text := arguments.memory.lower()) != NO_LIMIT:
        if not (size := re.fullmatch(r"([0-9]{1,9}(?:\.[0-9]+)?) ?([mg]?)i?b?", text)):
            raise ValueError(f"--memory must be a size such as 500M or 2G, or {NO_LIMIT}")
        memory = round(float(size[1]) * MEGABYTES[size[2]] * 2**20)
    if (text := arguments.move_time.lower()) != NO_LIMIT:
        try:
            move_time = float(text)
        except ValueError:
            raise ValueError(f"--move-time must be a number of seconds, or {NO_LIMIT}") from None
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
    from senet._base.errors import RemoteError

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
    """A judge or a teacher. It is the user's own, so even one in Python runs in this process.

    True stays as it is, since each command has its own default judge.
    """
    from senet._contestants import python_bots

    if isinstance(text, bool):
        return text
    judge = senet.load_bot(text)
    if isinstance(judge, senet.Contestant) and (launch := judge._launch).is_python:
        source, name = launch.command
        if launch.submission is not None:
            raise ValueError(f"{text} is a folder or a zip: name the Python file with the Agent")
        try:
            with contextlib.chdir(launch.folder):  # as a bot, it would find its files from there
                if python_bots.is_python(source):
                    module = python_bots.import_file(source, "senet_judge")
                else:
                    sys.path.insert(0, launch.folder)
                    module = importlib.import_module(source)
                judge = python_bots.bot_in(module, name or None, os.path.basename(source))
        except SystemExit as error:
            raise ValueError(f"{text} exits (with {error.code!r}) when it is imported") from None
    if not isinstance(judge, senet.Agent):
        raise ValueError(f"{text} is not a senet.Agent, so it cannot value moves")
    return judge
