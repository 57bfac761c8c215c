"""The autosave: an ordinary record under one line that says who plays."""

import re
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from secrets import token_hex

from platformdirs.unix import Unix

from senet._base.errors import RecordError, brief
from senet._base.files import write_atomically
from senet._base.side import DARK, LIGHT, Side
from senet._core import LEVELS, Game
from senet._drawing.lettering import printable

FORMAT = 1
HUMAN = "human"

_TITLE = re.compile(r"\s*#\s*senet\s+play\s+([0-9]{1,9})\s*:\s*(.*)", re.IGNORECASE)
_SEATS = re.compile(r"side=(light|dark)\s+sticks=(real|seeded)\s+opponent=(.*\S)", re.IGNORECASE)


@dataclass(frozen=True)
class Seats:
    opponent: str = "normal"
    side: Side = LIGHT
    real_sticks: bool = False

    @property
    def is_built_in(self) -> bool:
        """Whether a save may choose this opponent: a file must not choose code to run."""
        level, colon, depth = self.opponent.lower().partition(":")
        return level in (*LEVELS, HUMAN) and (not colon or depth.isdecimal())


def folder() -> Path:
    # The XDG folder on every system, so that a game that was saved there is always found.
    return Unix("senet").user_state_path


def fresh_path() -> Path:
    return folder() / f"{datetime.now():%Y-%m-%d-%H%M%S}-{token_hex(2)}.senet"


def latest_path() -> Path:
    paths = list(folder().glob("*.senet"))
    if not paths:
        raise ValueError(f"there is no saved game in {folder()}")
    return max(paths, key=lambda path: path.stat().st_mtime_ns)


class Save:
    """A file that is only ever replaced while it holds what this object read or wrote."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._known: bytes | None = None

    def read(self) -> tuple[Game, Seats]:
        try:
            game = Game.load(self.path)
        except RecordError as error:
            raise self._damaged(error) from None
        self._known = self.path.read_bytes()
        lines = self._known.decode("utf-8-sig", "replace").splitlines()
        title = next(filter(None, map(_TITLE.match, lines)), None)
        return game, self._seats(int(title[1]), title[2]) if title else Seats()

    def _seats(self, version: int, words: str) -> Seats:
        if version > FORMAT:
            raise RecordError(f"{self.path} is from a newer release of senet: upgrade to go on")
        if not (found := _SEATS.match(words)):
            example = "side=dark sticks=seeded opponent=hard"
            raise self._damaged(f"who plays is written as {example!r}, not {brief(words)}")
        side, sticks, opponent = found.groups()
        return Seats(opponent, DARK if side.lower() == "dark" else LIGHT, sticks.lower() == "real")

    def _damaged(self, fault: object) -> RecordError:
        return RecordError(f"{self.path} is damaged, and was left as it is: {fault}")

    def write(self, game: Game, seats: Seats) -> None:
        """Save the game; if another hand has changed the file, under a fresh `path`."""
        if self.path.exists() and self.path.read_bytes() != self._known:
            self.path = fresh_path()
        sticks = "real" if seats.real_sticks else "seeded"
        title = (
            f"# senet play {FORMAT}: side={seats.side} sticks={sticks} opponent={seats.opponent}"
        )
        contents = f"{printable(title)}\n{game.to_record()}".encode()
        if self.path.parent == folder():
            self.path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(self.path, contents)
        self._known = contents
