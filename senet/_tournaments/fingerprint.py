"""Whether a bot has changed since its games were stored."""

import hashlib
import os
import re
from pathlib import Path

import senet
from senet._contestants.contestant import Contestant
from senet._core import Agent
from senet._play.bots import name_of


def fingerprint(bot: object, out: Path) -> str:
    """Text that changes with the bot. `out` is the folder of games, which is part of no bot."""
    if not isinstance(bot, Contestant):
        is_expert = isinstance(bot, Agent) and bot.level == "expert"  # whose play may change
        return name_of(bot) + senet.__version__ * is_expert
    entry = bot._entry
    digest = hashlib.sha256(repr((entry.move_time, entry.load_time, entry.memory)).encode())
    for word in entry.command:  # without their folder, so that all may move together
        relative = word.removeprefix(entry.folder).replace(os.sep, "/")
        digest.update(relative.encode(errors="replace") + b"\0")
    for path in _files_of(entry.command, Path(entry.folder), out):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def _files_of(command: tuple[str, ...], folder: Path, out: Path) -> list[Path]:
    """What a command names, what the Python and Java among that name beside them, and so on.

    The rest of the folder may be other bots.
    """
    left = [path for word in command if word and os.path.exists(path := folder / word)]
    # Java names a class, not its file.
    left += [
        path for word in command if word.isidentifier() for path in folder.glob(f"{word}*.class")
    ]
    found: set[Path] = set()
    while left:
        if (path := left.pop()) in found or path in (out, folder) or path.name == "__pycache__":
            continue
        found.add(path)
        if path.is_dir():
            left += [] if path.is_symlink() else list(path.glob("[!.]*"))
        elif path.suffix == ".py":
            text = path.read_text(errors="replace")
            imports = " ".join(re.findall(r"(?m)^.*\bimport.*", text))
            modules = set(re.findall(r"\w+", imports))
            strings = set(re.findall(r"[\"'/]([^\"'/\n]+)(?=[\"'/])", text))
            left += [
                each
                for each in path.parent.iterdir()
                if each.name in strings or each.name.removesuffix(".py") in modules
            ]
        elif path.suffix == ".class":
            names = path.read_bytes()
            left += [x for x in path.parent.glob("*.class") if os.fsencode(x.stem) in names]
    return sorted(path for path in found if path.is_file())
