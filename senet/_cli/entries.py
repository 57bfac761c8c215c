"""A tournament's entries: the bots that its words stand for, and their names."""

import glob
import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from senet._base.files import check_path
from senet._cli import bots
from senet._contestants import entry_points, loader, submissions, system
from senet._contestants.contestant import Contestant, Limits
from senet._contestants.file_kinds import READERS
from senet._contestants.python_bots import is_python, split_name
from senet._core import LEVELS
from senet._play.bots import Bot
from senet._tournaments import downloads
from senet._tournaments.downloads import Submission, typed_name


@dataclass
class Entry:
    names: Sequence[str]  # the preferred one first, then others for when two entries share it
    bot: Bot | None = None
    reason: str = ""  # why it has no bot
    paths: list[Path] = field(default_factory=list)  # where it lies
    is_handed_in: bool = False  # then its mistakes stop nothing

    @property
    def file(self) -> str | None:
        """Which file of a folder or a zip was taken for the bot."""
        if not isinstance(self.bot, Contestant) or self.bot._launch.submission is None:
            return None
        launch = self.bot._launch
        file = Path(launch.folder, launch.command[0 if launch.is_python else -1])
        return typed_name(file.as_posix())


class Reader:
    """Turns words into entries. It copies submissions into the empty folder `workspace`."""

    def __init__(self, limits: Limits, workspace: Path, is_skipped: Callable[[Path], bool]) -> None:
        self._limits, self._is_skipped = limits, is_skipped
        self._folders = (workspace / str(number) for number in range(10**9))

    def read(self, words: Sequence[str]) -> dict[str, Entry]:
        """By name. Folders, zips and patterns stand for the bots in them."""
        pairs = [bots.split_label(word) for word in words]
        named = [(label, each) for label, text in pairs for each in _expanded(text, label)]
        is_alone = sum(label is None and _is_bundle(text) for label, text in named) == 1
        entries = [x for label, text in named for x in self._entries(label, text, is_alone)]
        _mark_shared_folders(entries)
        return _by_name(entries)

    def _entries(self, label: str | None, text: str, is_alone: bool) -> Iterator[Entry]:
        if not _is_bundle(text):
            bot, path = loader.load(text, self._limits), Path(os.path.abspath(_path_in(text)))
            yield Entry([label] if label else _possible_names(text), bot, paths=[path])
            return
        path = Path(os.path.abspath(_path_in(text)))
        if label is None and text == _path_in(text) and (folder := self._class_in(path, is_alone)):
            for submission in downloads.submissions_in(folder, self._is_skipped):
                yield self._entry(submission, "")
            return
        stem = typed_name(path.name if path.is_dir() else path.stem)
        names = (label,) if label else (downloads.student_of(stem), stem, text)
        entry = self._entry(Submission(names, {path: path.name}), text.removeprefix(_path_in(text)))
        if entry.reason and is_alone and label is None:
            raise ValueError(f"{text}: {entry.reason}")
        yield entry

    def _class_in(self, path: Path, is_alone: bool) -> Path | None:
        if path.is_dir():
            return downloads.class_folder(path, is_alone)
        try:
            submissions.unpack(path, folder := next(self._folders))
        except ValueError as error:
            if is_alone and isinstance(error, submissions.TooLarge):
                advice = "If it holds a whole class, unpack it and name the folder"
                raise ValueError(f"{path.name}: {error}. {advice}") from None
            return None  # taking it as one submission gives the reason
        found = downloads.class_folder(folder, is_alone)
        return found if found and len(downloads.shown(found)) > 1 else None

    def _entry(self, submission: Submission, suffix: str) -> Entry:
        """`suffix` is as in ":name". Code runs in a copy, out of reach of classmates' files."""
        entry = Entry(submission.names, paths=list(submission.parts), is_handed_in=True)
        [(path, name), *others] = submission.parts.items()
        is_lone_file = not (others or path.is_dir() or submissions.is_zip(path))
        is_model = is_lone_file and path.suffix.lower() in READERS  # its weights may lie beside it
        try:
            if is_lone_file and not downloads.holds_bot(path):
                entry.paths = []  # it may be another's helper
                if not is_python(path):  # or else loading it gives a better reason
                    entry.names = entry.names[name == typed_name(path.name) :]  # with its suffix
                    entry_points.find(path.parent, [path])
            if not (loader.is_table(path) or is_model):
                path = self._gather(submission)
            entry.bot = loader.load(f"{path}{suffix}", self._limits)
        except loader.UnusableSubmission as error:
            entry.reason = error.args[1]
        except (ValueError, OSError) as error:
            if isinstance(error, OSError) and system.is_machine_trouble(error):
                raise
            entry.reason = str(error)
        return entry

    def _gather(self, submission: Submission) -> Path:
        """Its parts in one folder, under the names that they came by."""
        folder = next(self._folders)
        for path, name in submission.parts.items():
            if path.is_dir() or (submissions.is_zip(path) and len(submission.parts) == 1):
                submissions.unpack(path, folder)
            else:
                submissions.add_file(path, folder / os.fsdecode(name.encode()))
        submissions.make_ready(folder)
        return folder


def _mark_shared_folders(entries: list[Entry]) -> None:
    """Files that are named one by one, as by `subs/*.py`, run where they lie."""
    by_folder: defaultdict[str, list[Contestant]] = defaultdict(list)
    for bot in (entry.bot for entry in entries if not entry.is_handed_in):
        if isinstance(bot, Contestant) and is_python(bot._launch.command[0]):
            by_folder[bot._launch.folder].append(bot)
    for neighbours in by_folder.values():
        is_shared = len({bot._launch.command[0] for bot in neighbours}) > 1
        for bot in neighbours:
            bot._launch = bot._launch._replace(is_folder_shared=is_shared)


def _by_name(entries: list[Entry]) -> dict[str, Entry]:
    """Where several would have one name, each takes its next."""
    names = [entry.names[0] for entry in entries]
    for step in range(1, max((len(entry.names) for entry in entries), default=0)):
        counts = Counter(names)
        names = [
            entry.names[min(step, len(entry.names) - 1)] if counts[name] > 1 else name
            for name, entry in zip(names, entries, strict=True)
        ]
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise ValueError(f"{twice[0]} is the name of two bots: rename one, as NAME=BOT")
    return dict(zip(names, entries, strict=True))


def _expanded(text: str, label: str | None) -> list[str]:
    """Windows' shells expand no pattern, and no shell expands `*/bot.py:best`."""
    path, function = split_name(text := check_path(text, "a bot"))
    found = sorted(glob.glob(path)) if "*" in path and not os.path.exists(path) else []
    if label and len(found) > 1:
        raise ValueError(f"{label} can name one bot, but {text} stands for {len(found)}")
    return [f"{each}:{function}" if function else each for each in found] or [text]


def _path_in(text: str) -> str:
    return split_name(loader.split_depth(text)[0])[0]


def _is_bundle(text: str) -> bool:
    """Whether it names a folder or a zip of one submission or of many."""
    path = Path(head := _path_in(text))
    is_folder = bool(head) and os.path.isdir(path) and not loader.is_table(path)
    return head.lower() not in LEVELS and (is_folder or submissions.is_zip(path))


def _possible_names(text: str) -> list[str]:
    """A bot is named by its file, or where files have one name by its folder, or else as typed."""
    path, function = split_name(text)
    if not os.path.exists(path) and " " in text.strip():
        path = next((word for word in system.split_command(text)[::-1] if os.path.isfile(word)), "")
    if _path_in(text).lower() in LEVELS:
        return [text.lower(), text]
    if not os.path.exists(path):
        return [typed_name(text)]
    file = Path(path).absolute()
    names = file.stem, file.parent.name, f"{file.stem}:{function}" if function else text, text
    return list(map(typed_name, names))
