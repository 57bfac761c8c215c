"""A folder of a model's replies, with a file for each prompt."""

import contextlib
import hashlib
import json
import os
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from senet._base.files import write_atomically

FORMAT, VERSION = "senet reply", 1


def cached_reply(folder: str, name: str | None, prompt: str, ask: Callable[[str], str]) -> str:
    """The stored reply, or else `ask`'s, which is stored before it is given.

    Of several threads or processes with the same prompt, one asks and the others wait.
    """
    key = hashlib.sha256(json.dumps([name, prompt]).encode()).hexdigest()
    file, lock = Path(folder, f"{key}.json"), os.path.join(folder, f"{key}.lock")
    if not file.exists():
        with FileLock(lock):
            if not file.exists():
                entry = {"format": FORMAT, "version": VERSION, "name": name, "prompt": prompt}
                write_atomically(
                    file, json.dumps(entry | {"reply": ask(prompt)}, indent=1).encode()
                )
        with contextlib.suppress(OSError):  # whoever takes it from now on finds the reply
            os.remove(lock)
    return _read(file)


def _read(file: Path) -> str:
    try:
        entry = json.loads(file.read_bytes())
    except ValueError:
        entry = None
    match entry:
        case {"version": int(version)} if version > VERSION:
            raise ValueError(f"{file} is from a newer release of senet: upgrade to read it")
        case {"reply": str(reply)}:
            return reply
    raise ValueError(f"{file} is damaged: delete it, and its prompt will be asked again")
