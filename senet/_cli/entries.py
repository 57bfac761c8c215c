"""A tournament's entries: the bots that its words stand for, and their names."""

import glob
import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import senet
from senet._base.errors import printable
from senet._base.files import check_path
from senet._cli import bots
from senet._contestants import loading, system

LITTER = (".", "__")  # how the names of what tools leave begin: .venv, ._bot.py, __MACOSX


def named(words: Sequence[str]) -> dict[str, str]:
    """Each bot as `bots.entrant_from` takes it. Folders and patterns stand for the bots in them.

    A bot is named by its file, or where files have one name by its folder, or else as typed.
    """
    choices = [names for word in words for text in _matches(word) for names in _entries(text)]
    names = [each[0] for each in choices]
    for step in range(1, 4):
        names = [
            each[step] if names.count(name) > 1 else name
            for name, each in zip(names, choices, strict=True)
        ]
    if twice := [name for name in names if names.count(name) > 1]:
        raise ValueError(f"{twice[0]} is named twice")
    return {name: each[-1] for name, each in zip(names, choices, strict=True)}


def _matches(word: str) -> list[str]:
    """Windows' shells expand no pattern, and no shell expands `*/bot.py:best`."""
    path, function = loading.split_name(check_path(word, "a bot"))
    found = sorted(glob.glob(path)) if "*" in path and not os.path.exists(path) else []
    return [f"{each}:{function}" if function else each for each in found] or [word]


def _entries(text: str) -> Iterator[list[str]]:
    """For each bot, four names from the best to the surest, which is the bot itself."""
    folder = Path(check_path(text))
    if text.lower() in senet.LEVELS or not folder.is_dir() or (folder / "table.json").exists():
        yield _possible_names(text)
        return
    shown = sorted(entry for entry in folder.iterdir() if not entry.name.startswith(LITTER))
    handed_in = {entry: _python_files(entry) for entry in shown}
    if not any(handed_in.values()):
        raise ValueError(f"{text} holds no .py file, and is no table's folder")
    for entry, files in handed_in.items():
        if len(files) == 1:
            name = entry.name if entry.is_dir() else entry.stem
            yield [name, name, str(files[0]), str(files[0])]
        else:
            why = "several .py files, and not one bot.py" if files else "no .py file"
            print(printable(f"{entry} is left out: {why}"), file=sys.stderr)


def _python_files(entry: Path) -> list[Path]:
    """Those that may be the bot of a file or a folder that was handed in."""
    files = [
        file
        for file in (entry.rglob("*") if entry.is_dir() else [entry])
        if file.suffix == ".py"
        and not any(part.startswith(LITTER) for part in file.relative_to(entry).parts)
    ]
    return [file for file in files if file.stem.lower() == "bot"] or files


def _possible_names(text: str) -> list[str]:
    path, function = loading.split_name(check_path(text, "a bot"))
    if not os.path.exists(path) and " " in text.strip():
        path = next((word for word in system.split_command(text)[::-1] if os.path.isfile(word)), "")
    if not os.path.exists(path):
        is_level = bots.split_depth(text)[0].lower() in senet.LEVELS
        return [text.lower() if is_level else text, *[text] * 3]
    file = Path(path).absolute()
    return [file.stem, file.parent.name, f"{file.stem}:{function}" if function else text, text]
