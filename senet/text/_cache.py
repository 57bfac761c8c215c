"""A folder of a model's replies, with a file for each prompt."""

import contextlib
import hashlib
import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from filelock import FileLock

from senet._base.files import write_atomically

FORMAT, VERSION = "senet reply", 1


def cached_reply(folder: str, name: str, prompt: str, ask: Callable[[str], str]) -> str:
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
    return str(_read(file)["reply"])


def check_unnamed(folder: str, name: str) -> None:
    """Refuse a folder that has only others' replies, which may be this model's by another name."""
    others = set()
    for file in Path(folder).glob(f"{'[0-9a-f]' * 64}.json"):
        with contextlib.suppress(ValueError):  # it is reported if its prompt comes up
            if (other := _read(file).get("name")) == name:
                return
            others.add(f"name={other!r}")
    if others:
        raise ValueError(
            f"the cache {folder} holds replies from another ask function, or from an earlier"
            f" version of this one. To use them, pass {' or '.join(sorted(others))}. If this is"
            " another model, give it a name of its own"
        )


def _read(file: Path) -> dict[str, Any]:
    try:
        entry = json.loads(file.read_bytes())
    except ValueError:
        entry = None
    match entry:
        case {"version": int(version)} if version > VERSION:
            raise ValueError(f"{file} is from a newer release of senet: upgrade to read it")
        case {"reply": str()}:
            return dict(entry)
    raise ValueError(f"{file} is damaged: delete it, and its prompt will be asked again")
