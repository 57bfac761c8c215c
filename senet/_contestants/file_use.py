"""Which files a Python bot reads and writes, as Python's audit events tell.

A folder of games needs this to know whether the bot has changed. The bot's process writes a line
for each file: `#`, and then the JSON of what was done and the path.
"""

import contextlib
import importlib.util
import json
import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import senet

MOST_FILES = 2000
_STARTS_A_PROGRAM = ("subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "os.spawn")
_EVENTS = {"open", "import", "ctypes.dlopen", "os.rename", *_STARTS_A_PROGRAM}
_NOT_THE_BOTS = (
    *(os.path.dirname(file) + os.sep for file in (os.__file__, senet.__file__)),
    *("/proc/", "/sys/", "/dev/"),
)


@dataclass
class FileUse:
    """Absolute paths, outside Python's own folders. A file that was looked for counts as read."""

    read: set[str] = field(default_factory=set)
    written: set[str] = field(default_factory=set)
    is_partial: bool = False  # it may have read others unseen, as through a program that it ran

    def forget(self, folder: str) -> None:
        for paths in (self.read, self.written):
            paths -= {path for path in paths if path.startswith(folder + os.sep)}

    def take(self, line: str) -> bool:
        """Whether the line is a Watcher's, which is then noted."""
        if not line.startswith("#"):
            return False
        with contextlib.suppress(ValueError, RecursionError):
            match json.loads(line[1:]):
                case ["read" | "written" as deed, str(path)]:
                    getattr(self, deed).add(path)
                    return True
        self.is_partial = True
        return True


class Watcher:
    """From now on, tells of each file once, on a descriptor."""

    def __init__(self, descriptor: int) -> None:
        self._descriptor, self._folder = descriptor, os.getcwd()
        self._told: set[tuple[str, ...]] = set()
        self._is_paused = False
        sys.addaudithook(self._hear)

    @contextlib.contextmanager
    def paused(self) -> Iterator[None]:
        self._is_paused = True
        try:
            yield
        finally:
            self._is_paused = False

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in _EVENTS or self._is_paused:
            return
        with contextlib.suppress(OSError, ValueError, TypeError):  # the bot must not notice
            if event == "open":
                is_written = arguments[2] & (os.O_WRONLY | os.O_CREAT)
                self._tell_of_file("written" if is_written else "read", arguments[0])
            elif event == "os.rename":
                self._tell_of_file("written", arguments[1])
            elif event == "ctypes.dlopen":
                self._tell_of_file("read", arguments[0])
            elif event == "import" and not arguments[0].startswith("multiprocessing."):
                beside = os.path.join(self._folder, f"{arguments[0].partition('.')[0]}.py")
                self._tell_of_file("read", arguments[1] or beside)
            else:
                self._tell("unseen", "")

    def _tell_of_file(self, deed: str, file: str | bytes) -> None:
        path = os.path.abspath(os.fsdecode(file))
        if path.startswith(_NOT_THE_BOTS) or f"-packages{os.sep}" in path:
            return
        if "__pycache__" in path:
            path = importlib.util.source_from_cache(path)
        self._tell(*((deed, path) if len(self._told) < MOST_FILES else ("unseen", "")))

    def _tell(self, *news: str) -> None:
        if news not in self._told:
            self._told.add(news)
            os.write(self._descriptor, f"#{json.dumps(news)}\n".encode())
