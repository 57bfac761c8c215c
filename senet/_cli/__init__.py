"""The command line. Each sub-command is a module with `configure(parser)` and `run(arguments)`.

The first line of a module's docstring is its help, and `run` returns the exit status. All are
imported to build the parser, so they import optional libraries only inside `run`.
"""

import argparse
import functools
import importlib
import io
import os
import sys
import warnings
from collections.abc import Sequence
from typing import Any, NoReturn

import senet
from senet._base.errors import printable_lines
from senet._cli import argument_files

COMMANDS = (
    "play",
    "web",
    "match",
    "regret",
    "exam",
    "tournament",
    "check",
    "compare",
    "review",
    "solve",
    "train",
    "bench",
)

INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # no letter must cost the results
    parser = _parser()
    try:
        words = argument_files.expand(sys.argv[1:] if argv is None else argv)
    except (ValueError, OSError) as error:
        print(f"senet: {printable_lines(_words(error))}", file=sys.stderr)
        return 2
    arguments = parser.parse_args(words)
    if arguments.command is None:
        parser.print_help()
        return 0
    try:
        with warnings.catch_warnings():
            warnings.showwarning = functools.partial(_show_warning, arguments.command)
            status: int = arguments.run(arguments)
        sys.stdout.flush()
    except KeyboardInterrupt:
        print("\ninterrupted", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # nobody reads on
        return 1
    except (ValueError, OSError, ImportError, MemoryError) as error:
        print(f"senet {arguments.command}: {printable_lines(_words(error))}", file=sys.stderr)
        return 2
    except senet.BotError as error:
        return _report_bot(error, arguments.command)
    return status


def _show_warning(command: str, message: Warning | str, *_: object) -> None:
    """Without the file and the line, which would be ours."""
    print(f"senet {command}: {printable_lines(str(message))}", file=sys.stderr, flush=True)


def _words(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error) or (
        "out of memory" if isinstance(error, MemoryError) else type(error).__name__
    )


class _Parser(argparse.ArgumentParser):
    """It tells of a mistake in one line: with a flag for every rule, the usage fills a screen."""

    _typed: Sequence[str] = ()

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> tuple[Any, list[str]]:
        self._typed = args or ()
        arguments, rest = super().parse_known_args(args, namespace)
        if rest:  # said here, so that it is the sub-command whose help is offered
            self.error(f"unrecognized arguments: {' '.join(rest)}")
        return arguments, rest

    def error(self, message: str) -> NoReturn:
        if "required" in message and "--judge" in self._typed[:-1]:
            message += ". A word after --judge names the judge, so put the bots first"
        self.exit(2, f"{self.prog}: {printable_lines(message)}. See {self.prog} --help\n")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="senet",
        description="Play, study and write bots for Senet, the ancient Egyptian race game.",
        epilog="For a command's own help, run senet COMMAND --help. In any command, @FILE stands"
        " for the arguments in that file, one to a line.",
    )
    parser.add_argument("--version", action="version", version=f"senet {senet.__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name in COMMANDS:
        module = importlib.import_module(f"{__name__}.{name}")
        about = module.__doc__ or ""
        command = commands.add_parser(
            name, help=about.partition("\n")[0], description=about, allow_abbrev=False
        )
        module.configure(command)
        command.set_defaults(run=module.run)
    return parser


def _report_bot(error: senet.BotError, command: str) -> int:
    """Gives the exit status: a bot that does not load is a mistake in the command."""
    import traceback

    from senet._base.errors import RemoteError

    cause = error.__cause__
    if isinstance(cause, RemoteError | senet.IllegalMoveError):  # the frames here are only ours
        for note in getattr(cause, "__notes__", ()):
            print(printable_lines(note), file=sys.stderr)
    elif cause and cause.__traceback__:
        print(printable_lines("".join(traceback.format_exception(cause))), file=sys.stderr)
    if isinstance(cause, RemoteError) and cause.args[0] == "load":
        print(printable_lines(f"senet {command}: {cause.bot}: {cause}"), file=sys.stderr)
        return 2
    print(f"senet {command}: {error}\nThe game so far:\n{error.record}", end="", file=sys.stderr)
    return 1
