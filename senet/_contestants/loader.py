"""The bot that a name stands for."""

import errno
import os
import re
import shlex
from pathlib import Path

from senet._base.errors import unknown
from senet._base.files import StrPath, check_path
from senet._base.pickling import public
from senet._contestants import entry_points, submissions, system
from senet._contestants.connections import Launch
from senet._contestants.contestant import Contestant, Limits, check_limits
from senet._contestants.file_kinds import READERS, RUNNERS
from senet._contestants.python_bots import is_python, split_name
from senet._core import LEVELS, Agent, Evaluator
from senet._exact.table import Table
from senet._networks.network import Network
from senet._play.bots import Bot


@public
def load_bot(
    name: StrPath,
    *,
    move_time: float | None = 1.0,
    memory: int | None = 2**30,
    load_time: float | None = None,
) -> Bot:
    """The bot that `name` stands for, as every command finds it.

    A level, a network's file, a table's folder or a value model in an .onnx file gives an `Agent`.
    It may end with a depth, as in "hard:1". A policy in an .onnx file gives a `Policy`.

    A Python file, a submission's folder or zip, a program or a program's command gives a
    `Contestant`, with these limits. Write "file.py:name" or "module:name" to choose a function, an
    instance, or a class that needs no arguments and has `choose` or `__call__`.

    A Contestant is not started here, so a mistake in its code shows when it first plays.
    """
    return load(check_path(name, "a bot"), check_limits(move_time, load_time, memory))


def load(text: str, limits: Limits) -> Bot:
    """`load_bot`, with its arguments checked."""
    head, depth = split_depth(text)
    if head.lower() in LEVELS:
        return Agent(head.lower(), depth=depth)
    head, name = split_name(head)
    if name and not os.path.exists(head) and os.path.isfile(f"{head}.py"):
        head = f"{head}.py"
    path = Path(head).absolute()
    if not (head and os.path.exists(head)):
        return _without_a_file(text, head, name, limits)
    if not (path.is_dir() or submissions.is_zip(path)) or is_table(path):
        return _from_file(text, path, name, depth, limits)
    with submissions.temporary_folder() as copy:
        try:
            submissions.copy(path, copy)
            file = entry_points.find(copy, submissions.files_of(copy))
        except ValueError as error:
            raise UnusableSubmission(head, str(error)) from None
        if file.name == entry_points.TABLE_HEADER:
            raise UnusableSubmission(head, "it holds a table: name the table's own folder")
        bot = _from_file(text, file, name, depth, limits)
    if isinstance(bot, Contestant):
        command = tuple(file.name if word == str(file) else word for word in bot._launch.command)
        folder = str(file.parent.relative_to(copy))
        bot._launch = bot._launch._replace(command=command, folder=folder, submission=str(path))
    return bot


class UnusableSubmission(ValueError):
    """`args` are its path and the reason."""

    def __str__(self) -> str:
        return ": ".join(self.args)


def split_depth(text: str) -> tuple[str, int | None]:
    found = re.fullmatch(r"(.+):([-+]?[0-9]{1,9})", text)
    return (found[1], int(found[2])) if found and not os.path.exists(text) else (text, None)


def is_table(path: Path) -> bool:
    return os.path.exists(path / entry_points.TABLE_HEADER)


def _from_file(text: str, path: Path, name: str | None, depth: int | None, limits: Limits) -> Bot:
    if name and not is_python(path):
        raise ValueError(f"{path.name} is not a Python file, so it has nothing named {name}")
    found: Bot | Evaluator
    if command := _command_for(path, name):
        found = Contestant._of(text, Launch(command, is_python(path), str(path.parent), *limits))
    else:
        found = _read(path)
    if isinstance(found, Agent):  # of a value model
        return Agent(evaluator=found.evaluator, depth=depth)
    if isinstance(found, Evaluator):
        return Agent(evaluator=found, depth=depth)
    if depth is not None:
        raise ValueError(
            f"{path.name} takes no depth: only a level, a network, a table or a value model does"
        )
    return found


def _command_for(path: Path, name: str | None) -> tuple[str, ...] | None:
    """None for what needs no process."""
    file, suffix = str(path), path.suffix.lower()
    if path.is_dir() or suffix in READERS:
        return None
    if is_python(path):
        return file, name or ""
    if suffix in RUNNERS:
        return *RUNNERS[suffix], file
    return (file,) if system.is_program(file) or entry_points.is_run(path) else None


def _read(path: Path) -> Bot | Evaluator:
    if path.is_dir():
        return Table.load(path)
    if read := READERS.get(path.suffix.lower()):
        return read(str(path))
    try:
        return Network.load(path)  # which may have any name
    except ValueError:
        raise ValueError(
            f"{path.name} is not a bot. A Python bot is a .py file, and a program is executable"
        ) from None


def _without_a_file(text: str, head: str, name: str | None, limits: Limits) -> Contestant:
    """A command, or a module's function."""
    has_suffix = head.lower().endswith((".py",) if name else (".py", ".zip", *READERS, *RUNNERS))
    is_missing_file = has_suffix and (name or " " not in head.strip())
    if " " in text.strip() and not is_missing_file:
        command = tuple(system.split_command(text))
        return Contestant._of(shlex.join(command), Launch(command, False, os.getcwd(), *limits))
    if is_missing_file or os.path.dirname(head):
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), head)
    if name and head.lower() not in LEVELS:
        if not all(part.isidentifier() for part in head.split(".")):
            raise ValueError("name a Python bot as file.py or module:function")
        return Contestant._of(text, Launch((head, name), True, os.getcwd(), *limits))
    if ":" in text:
        raise ValueError(f"in {text!r}, what follows the colon is neither a depth nor a function")
    if os.path.isfile(f"{head}.py"):
        raise ValueError(f"{head} is not a level: did you mean {head}.py?")
    raise ValueError(f"{unknown('level', head, LEVELS)}; or give a path or module:function")
