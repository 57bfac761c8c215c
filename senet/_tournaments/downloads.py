"""A class's submissions, as a folder or a course site's download holds them."""

import os
import re
import unicodedata
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from senet._contestants import entry_points, submissions
from senet._contestants.loader import is_table

# How course sites name what a student has handed in: a folder, or each of the files.
SITE_NAMES = (
    # Moodle
    re.compile(r"(?P<student>.+)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext)_?(?P<file>.*)"),
    # Blackboard, whose receipt for each attempt is a .txt file with no name of its own
    re.compile(r".+_(?P<student>[^_]+)_attempt_(?P<id>\d{4}(?:-\d\d){5})_?(?P<file>.+)"),
    # Canvas
    re.compile(r"(?P<student>[^_]+)_(?:LATE_)?(?P<id>\d{4,})_\d{4,}_(?P<file>.+)", re.I),
)
_RESUBMISSION = re.compile(r"-\d+(?=\.\w+$)")  # Canvas numbers a file that comes again


class Submission(NamedTuple):
    names: tuple[str, ...]  # the preferred one first, then others for when two entries share it
    parts: dict[Path, str]  # its files, or its folder or zip, each with the name that it came by


def typed_name(name: str) -> str:
    """A file's name as its author typed it, whatever this system's locale or theirs."""
    return unicodedata.normalize("NFC", os.fsencode(name).decode(errors="replace"))


def student_of(name: str) -> str:
    """The student's own name, if a course site has added to it."""
    found = _site_name(name)
    return found["student"] if found else name


def _site_name(name: str) -> re.Match[str] | None:
    return next(filter(None, (pattern.fullmatch(name) for pattern in SITE_NAMES)), None)


def class_folder(folder: Path, is_alone: bool) -> Path | None:
    """The folder that holds a class's submissions: this or one in it. None if it is one bot's.

    is_alone: whether it is the command's only folder or zip, and so probably the class.
    """
    children = shown(folder)
    if any(map(entry_points.is_run, filter(Path.is_file, children))):
        return None
    if any(_site_name(child.name) for child in children):
        return folder
    holders = [child for child in children if not entry_points.is_spare(child) and holds_bot(child)]
    is_usual = any(child.stem.lower() in (*entry_points.USUAL_STEMS, "src") for child in holders)
    if len(holders) > 1:
        return folder if is_alone or not is_usual else None
    if len(children) == 1 and children[0].is_dir():  # a zip's own top folder
        inner = class_folder(children[0], is_alone=False)
        return inner or (folder if is_alone and not is_usual else None)
    return folder if is_alone and holders and not is_usual else None


def submissions_in(folder: Path, is_skipped: Callable[[Path], bool]) -> Iterator[Submission]:
    by_student: dict[tuple[str, str], dict[Path, str]] = {}
    for child in shown(folder):
        name = typed_name(child.name)
        if is_skipped(child) and not holds_bot(child):
            continue
        if found := _site_name(name):
            parts = by_student.setdefault((found["student"], found["id"]), {})
            plain = _RESUBMISSION.sub("", found["file"])
            parts[child] = found["file"] if plain in parts.values() else plain
        else:
            stem = name if child.is_dir() else Path(name).stem
            yield Submission((stem, name, f"{typed_name(folder.name)}/{name}"), {child: name})
    for (student, number), parts in by_student.items():
        yield Submission((student, f"{student} {number}"), parts)


def holds_bot(path: Path) -> bool:
    """Whether a file or a folder seems to. A zip is taken to."""
    try:
        files = submissions.files_of(path) if path.is_dir() else [path]
    except (ValueError, OSError):
        return True
    return (
        entry_points.is_program(path)
        or is_table(path)
        or any(map(submissions.is_zip, files))
        or bool(entry_points.candidates(path.parent, files))
    )


def shown(folder: Path) -> list[Path]:
    return sorted(
        child
        for child in folder.iterdir()
        if not (child.name.startswith((".", "__")) or submissions.is_clutter(child))
    )
