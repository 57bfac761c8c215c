"""Which of a submission's files is its bot. None of them is run to find out."""

import ast
import contextlib
import re
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path

from senet._contestants import system
from senet._contestants.file_kinds import READERS, RUNNERS
from senet._contestants.python_bots import is_python

USUAL_STEMS = "bot", "main"
TABLE_HEADER = "table.json"
# The words in the name of a backup or a test: "bot - Copy.py", "old/", "test_bot.py".
_SPARE = re.compile(r"(?<![a-z])(copy|old|backups?|bak|orig|tests?)(?![a-z])|^\.", re.IGNORECASE)
# How plainly a Python file holds a bot.
NO_BOT, UNREADABLE, MAYBE, LIKELY, SURELY = range(5)
_PROGRAM_STARTS = b"#!", b"\x7fELF"
NAMES_LISTED = 5


def find(root: Path, files: Sequence[Path]) -> Path:
    """The bot among the files under `root`. A ValueError tells its author what to change."""
    sources = [file for file in files if is_python(file)]
    # Where no file seems to hold a bot, loading the obvious one tells best what it lacks.
    found = candidates(root, files) or _usual(sources) or sources * (len(sources) == 1)
    if len(files) == 1 and is_program(files[0]):
        found = list(files)
    if len(found) == 1:
        return found[0]
    if found:
        raise ValueError(
            f"it holds several bots ({_list(root, found)}): rename the right one to bot.py"
        )
    if not files:
        raise ValueError("it is empty")
    raise ValueError(
        f"it holds no bot, only {_list(root, files)}."
        " Hand in a .py file that has choose(position, roll)"
    )


def candidates(root: Path, files: Sequence[Path]) -> list[Path]:
    """The files that are the likeliest to be the bot, each as likely as the others."""

    def spare_parts(file: Path) -> int:
        return sum(bool(_SPARE.search(part)) for part in file.relative_to(root).parts)

    found = [file for file in files if is_run(file) or file.name == TABLE_HEADER]
    sources = {file: _Source(file) for file in files if is_python(file)}
    found += [file for file, source in sources.items() if source.likelihood]
    found = found or [file for file in files if file.suffix.lower() in READERS | RUNNERS]
    found = _least(found, spare_parts)
    found = list(filter(is_run, found)) or [file for file in found if file in sources] or found
    if found and found[0] in sources:
        if max(sources[file].likelihood for file in found) >= LIKELY:
            found = [file for file in found if sources[file].likelihood != MAYBE]
        else:  # any function of two arguments is a maybe, so a helper may be all that was found
            found += [file for file in sources if file.stem.lower() == "bot" and file not in found]
            found = _least(found, spare_parts)
        imported = {name for file in found for name in sources[file].imports - {file.stem}}
        found = _usual(found) or [file for file in found if file.stem not in imported] or found
        found = _least(found, lambda file: -sources[file].likelihood)
    return _least(found, lambda file: len(file.parts))


def is_run(file: Path) -> bool:
    """Whether it is the program that starts a submission. A zip may have lost its mode."""
    if file.name != "run" or not file.is_file():
        return (
            file.stem.lower() == "run" and bool(file.suffix) and system.is_program_name(file.name)
        )
    with contextlib.suppress(OSError), file.open("rb") as contents:
        if contents.read(4).startswith(_PROGRAM_STARTS):
            return True
    return system.is_program(str(file))


def is_program(file: Path) -> bool:
    """By its name too, since some disks mark every file as executable."""
    return system.is_program(str(file)) and system.is_program_name(file.name)


def is_spare(path: Path) -> bool:
    return bool(_SPARE.search(path.name))


def _usual(files: list[Path]) -> list[Path]:
    named = ([file for file in files if file.stem.lower() == stem] for stem in USUAL_STEMS)
    return next(filter(None, named), [])


def _least(files: list[Path], key: Callable[[Path], int]) -> list[Path]:
    least = min(map(key, files), default=0)
    return [file for file in files if key(file) == least]


def _list(root: Path, files: Sequence[Path]) -> str:
    names = [file.relative_to(root).as_posix() for file in files[:NAMES_LISTED]]
    more = len(files) - len(names)
    return ", ".join(names) + f" and {more:,} more" * bool(more)


class _Source:
    """What the text of a Python file tells of it."""

    def __init__(self, file: Path) -> None:
        self.imports: set[str] = set()
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(file.read_bytes())
        except (SyntaxError, ValueError, RecursionError, MemoryError, OSError):
            self.likelihood = UNREADABLE  # if it is taken, loading it gives the reason
            return
        for node in ast.walk(tree):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [getattr(node, "module", None) or "", *(each.name for each in node.names)]
                self.imports.update(*(name.split(".") for name in names))
        self.likelihood = max(map(_likelihood, tree.body), default=NO_BOT)


def _likelihood(node: ast.AST) -> int:
    """For a statement at the top of a file."""
    match node:
        case ast.FunctionDef(name="choose") | ast.Assign(targets=[ast.Name(id="choose")]):
            return SURELY
        case ast.AnnAssign(target=ast.Name(id="choose")):
            return SURELY
        case ast.FunctionDef(name=name, args=arguments) if not name.startswith("_"):
            names = [each.arg for each in arguments.posonlyargs + arguments.args]
            if not len(names) - len(arguments.defaults) <= 2 <= len(names):
                return NO_BOT
            return LIKELY if names[1] == "roll" else MAYBE
        case ast.ClassDef(body=body):
            methods = {each.name for each in body if isinstance(each, ast.FunctionDef)}
            return SURELY if "choose" in methods else MAYBE if "__call__" in methods else NO_BOT
        case ast.ImportFrom(names=names):
            imported = {each.asname or each.name for each in names}
            return SURELY if "choose" in imported else NO_BOT
        case ast.Assign(value=ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name))):
            return MAYBE if name.endswith(("Agent", "Policy", "Bot", "Player")) else NO_BOT
        case ast.If() | ast.Try() | ast.ExceptHandler() | ast.With():
            return max(map(_likelihood, ast.iter_child_nodes(node)), default=NO_BOT)
    return NO_BOT
