"""The autosave: an ordinary record under one line that says who plays."""

import sys
from datetime import datetime
from pathlib import Path
from secrets import token_hex

from platformdirs import user_state_path
from platformdirs.unix import Unix

from senet._base.errors import RecordError
from senet._base.files import write_atomically
from senet._core import Game
from senet._play.seats import Seats, read_save, write_save
from senet._records.record import NewerFormatError, read_file


def folder() -> Path:
    if sys.platform == "win32":
        return user_state_path("senet", appauthor=False)
    # The XDG folder on macOS too, so that a game that was saved there is always found.
    return Unix("senet").user_state_path


def fresh_path() -> Path:
    return folder() / f"{datetime.now():%Y-%m-%d-%H%M%S}-{token_hex(2)}.senet"


def latest_path() -> Path:
    return _latest_first()[0]


def path_to_continue() -> Path:
    """The latest game that is not over, or else the latest."""
    paths = _latest_first()
    return next((path for path in paths if not Save(path).read()[0].is_over), paths[0])


def _latest_first() -> list[Path]:
    paths = list(folder().glob("*.senet"))
    if not paths:
        raise ValueError(f"there is no saved game in {folder()}")
    return sorted(paths, key=lambda path: path.stat().st_mtime_ns, reverse=True)


class Save:
    """A file that is only ever replaced while it holds what this object read or wrote."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._known: bytes | None = None
        # Each write takes its notes from here, so that an undone ply that is played again has them.
        self._original = b""

    def read(self) -> tuple[Game, Seats]:
        contents = read_file(self.path)
        try:
            game, seats = read_save(contents)
        except NewerFormatError as error:
            raise RecordError(f"{self.path}: {error}") from None
        except RecordError as error:
            raise RecordError(f"{self.path} is damaged, and was left as it is: {error}") from None
        self._known = self._original = contents
        return game, seats or Seats()

    def write(self, game: Game, seats: Seats) -> None:
        """Save the game. If something else has changed the file, `path` becomes a new one."""
        if self.path.exists() and self.path.read_bytes() != self._known:
            self.path = fresh_path()
        contents = write_save(game, seats, self._original)
        if self.path.parent == folder():
            self.path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(self.path, contents)
        self._known = contents
