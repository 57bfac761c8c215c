"""Whether a bot has changed since its games were stored.

A folder or a zip plays in a copy, so all of its files count and nothing that it writes does.
A file or a command plays where it lies, among others' files. Then what counts is every file that
it was seen to read, and the rest of its folder but for what it could not have used unseen.
"""

import functools
import hashlib
import json
import os
import sys
import warnings
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any, Literal

import senet
from senet._contestants import submissions
from senet._contestants.connections import Launch
from senet._contestants.contestant import Contestant
from senet._contestants.file_use import FileUse
from senet._contestants.python_bots import is_python
from senet._core import Agent
from senet._play.bots import name_of
from senet._play.onnx import OnnxModel
from senet._tournaments.feedback_pages import EARLIER

#: Which other files in a bot's folder count: all, or all but the other entries, or but Python's.
Scope = Literal["all", "no entries", "no python"]


def fingerprint(bot: object) -> str:
    """Text that changes with a bot's limits, its command and the files that the command names."""
    if not isinstance(bot, Contestant):
        if isinstance(model := getattr(bot, "evaluator", getattr(bot, "fn", None)), OnnxModel):
            return name_of(bot) + model.fingerprint()
        is_expert = isinstance(bot, Agent) and bot.level == "expert"  # whose play may change
        return name_of(bot) + senet.__version__ * is_expert
    launch = bot._launch
    digest = hashlib.sha256(repr((launch.move_time, launch.load_time, launch.memory)).encode())
    for word in launch.command:  # without their folder, so that all may move together
        if launch.submission is not None and word == launch.command[0]:
            word = f"/{word}"
        relative = word.removeprefix(launch.folder).replace(os.sep, "/")
        digest.update(relative.encode(errors="replace") + b"\0")
    for path in sorted(filter(os.path.isfile, _named_by(launch))):
        digest.update(bytes.fromhex(_hash_of(path) or ""))
    return digest.hexdigest()


class Snapshot:
    """The files of a tournament's bots, as they were before it began.

    entries: the file, folder or zip of every entry that has a bot.
    ignored: files that are part of no bot, and folders whose pages are not. More may be added.
    games: the folder of stored games, which is part of no bot either.
    """

    def __init__(
        self, bots: Iterable[object], entries: Collection[Path], ignored: set[Path], games: Path
    ) -> None:
        self._entries, self._ignored, self._games = set(entries), ignored, games
        self._digests: dict[tuple[int, Scope, int], str] = {}
        self._hash_of = functools.cache(_hash_of)
        self._walk = functools.cache(self._walk_anew)
        for bot in bots:
            for folder in _folders_of(bot._launch) if isinstance(bot, Contestant) else ():
                self._walk(folder)
        self.libraries = _digest(self._installed())

    def describe(self, bot: object, use: FileUse) -> dict[str, Any] | None:
        """What to store beside its games, for `matches`."""
        if not isinstance(bot, Contestant):
            return None
        is_seen = bot._launch.submission is None and not use.is_partial
        scope: Scope = "no python" if is_seen else "all"
        read = [_relative(path, bot._launch) for path in sorted(use.read)]
        return {"scope": scope, "folder": self._of_folders(bot, scope), "read": self._of(bot, read)}

    def matches(self, bot: object, stored: dict[str, Any] | None) -> bool:
        if not isinstance(bot, Contestant):
            return True
        if stored is None:  # release 0.2 kept no account of them, so there must be none
            return self._of_folders(bot, "no entries") == _digest([])
        read = self._of(bot, stored["read"])
        return stored["folder"] == self._of_folders(bot, stored["scope"]) and all(
            stored["read"][name] == digest for name, digest in read.items()
        )

    def _of(self, bot: Contestant, names: Iterable[str]) -> dict[str, str | None]:
        paths = {name: Path(os.path.abspath(_home(bot._launch) / name)) for name in names}
        return {name: self._hash_of(x) for name, x in paths.items() if not self._is_ignored(x)}

    def _of_folders(self, bot: Contestant, scope: Scope) -> str:
        if (key := (id(bot), scope, len(self._ignored))) not in self._digests:
            self._digests[key] = self._digest_folders(bot._launch, scope)
        return self._digests[key]

    def _digest_folders(self, launch: Launch, scope: Scope) -> str:
        named = _named_by(launch)
        files: list[object] = [
            (path.relative_to(folder).as_posix(), digest)
            for folder in _folders_of(launch)
            for path, digest in self._walk(folder).items()
            if not (
                path in named
                or self._is_ignored(path)
                or (scope != "all" and path in self._entries)
                or (scope == "no python" and is_python(path))
            )
        ]
        is_module = launch.is_python and not is_python(launch.command[0])
        return _digest(files + [self.libraries] * is_module)

    def _is_ignored(self, path: Path) -> bool:
        folder = path.parent.parent if path.parent.name == EARLIER else path.parent
        is_page = path.suffix == ".html" and not self._ignored.isdisjoint((folder, path.parent))
        return is_page or path in self._ignored

    def _walk_anew(self, folder: Path) -> dict[Path, str | None]:
        whole = {path for path in self._entries if path.is_dir() or submissions.is_zip(path)}
        try:
            files = submissions.files_of(folder, whole | {self._games})
            statuses = {file: file.stat() for file in files}
        except (ValueError, OSError) as error:
            warnings.warn(
                f"The games of a bot in {folder} will not be used again, as its files cannot be"
                f" told apart ({error}). Give it a folder of its own.",
                stacklevel=2,
            )
            return {folder / "unknown": os.urandom(8).hex()}
        if sum(status.st_size for status in statuses.values()) <= submissions.MAX_BYTES:
            return {file: self._hash_of(file) for file in files}
        return {file: f"{each.st_size} {each.st_mtime_ns}" for file, each in statuses.items()}

    def _installed(self) -> list[str]:
        """The names in the folders where a bot finds libraries and programs."""
        folders = [folder for folder in sys.path if folder.endswith("-packages")]
        for variable in ("PYTHONPATH", "PATH"):
            folders += filter(None, os.environ.get(variable, "").split(os.pathsep))
        paths = (path for folder in folders for path in Path(folder).absolute().glob("*"))
        return sorted({str(x) for x in paths if x.name != "__pycache__" and x not in self._ignored})


def _home(launch: Launch) -> Path:
    return Path(launch.submission or "", launch.folder)


def _named_by(launch: Launch) -> set[Path]:
    """The files and folders in its command."""
    words = launch.command[:1] if launch.is_python else launch.command
    paths = (Path(os.path.abspath(_home(launch) / word)) for word in words if word)
    return set(filter(os.path.exists, paths))


def _folders_of(launch: Launch) -> list[Path]:
    if launch.submission is not None:
        return [Path(launch.submission)]
    first, *arguments = launch.command
    named = _named_by(launch) - ({Path(first)} if arguments else set())  # not an interpreter's
    folders = {Path(launch.folder), *(path if path.is_dir() else path.parent for path in named)}
    return sorted(folder for folder in folders if folders.isdisjoint(folder.parents))


def _relative(path: str, launch: Launch) -> str:
    """So that a bot may move with what it reads. A copy's `..` leads nowhere, though."""
    is_near = launch.submission is None and Path(path).anchor == Path(launch.folder).anchor
    return os.path.relpath(path, launch.folder) if is_near else path


def _hash_of(path: Path) -> str | None:
    """None for what is no file that can be read."""
    try:
        if not path.is_file():
            return None
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None


def _digest(values: list[Any]) -> str:
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()
