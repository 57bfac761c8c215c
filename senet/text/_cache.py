"""A folder of a model's replies, with a file for each prompt."""

import contextlib
import hashlib
import json
import os
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

from filelock import FileLock

from senet._base.files import write_atomically
from senet.text._identity import is_cache_name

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


def name_in(folder: str, own: str) -> str:
    """The name under which a player that was given none keeps its replies. `own` is its digest.

    A folder with the replies of one other function is taken over, as after mending a crash.
    """
    others = set()
    for file in Path(folder).glob(f"{'[0-9a-f]' * 64}.json"):
        with contextlib.suppress(ValueError):  # it is reported if its prompt comes up
            if (other := str(_read(file).get("name"))) == own:
                return own
            others.add(other)
    if not others:
        return own
    other, *more = sorted(others)
    if more or not is_cache_name(other):
        names = " or ".join(f"name={name!r}" for name in (other, *more))
        raise ValueError(
            f"the cache {folder} holds other players' replies. To use one's, pass {names}. If this"
            " is another model, give it a name of its own"
        )
    warnings.warn(
        f"the replies in {folder} came from another ask function than {own}, or from an earlier"
        " version of it, and are used as this one's. If this is another model, give it a folder or"
        f" a name of its own. If not, name={other!r} says so.",
        stacklevel=3,
    )
    return other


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
