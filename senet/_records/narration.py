"""A game ply by ply, and in words. The sentences are in csrc/engine/text/narration.c."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from senet import _core
from senet._base.errors import printable
from senet._base.side import Side
from senet._core import Game, Move, Position
from senet._core import dice_name as dice_name

YOU = "You"
SIDE_NAMES = ("Light", "Dark")

WATER = 27


class Ply(NamedTuple):
    before: Position
    move: Move
    after: Position

    @classmethod
    def of(cls, before: Position, move: Move) -> Self:
        return cls(before, move, before.after(move))

    @property
    def side(self) -> Side:
        return self.before.turn

    @property
    def earns_throw(self) -> bool:
        return self.after.turn == self.side and not self.after.is_over

    @property
    def is_chosen_pass(self) -> bool:
        return self.move.is_pass and len(self.before.legal_moves(self.move.roll)) > 1

    @property
    def refuge(self) -> int | None:
        """Where the piece that is hit ends; None if it is captured, or none is hit."""
        return self.before._aftermath(self.move)[1]

    @property
    def returns(self) -> tuple[tuple[int, int], ...]:
        """From and to, for each piece that has outstayed the last houses."""
        return self.before._aftermath(self.move)[2]


def plies(game: Game) -> list[Ply]:
    played, position = [], game.start
    for move in game.history:
        played.append(Ply.of(position, move))
        position = played[-1].after
    return played


def listed(things: Sequence[object], last_word: str = "and") -> str:
    """`1, 2 and 3`."""
    words = [str(thing) for thing in things]
    return f" {last_word} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def spell(move: Move) -> str:
    return "pass" if move.is_pass else str(move)


def describe_position(position: Position, names: tuple[str, str]) -> str:
    return _core.describe_position(position, *map(printable, names))


def describe_move(ply: Ply) -> str:
    """What a move does, as a label."""
    return _core.describe_move(ply.before, ply.move)


def describe_ply(ply: Ply, names: tuple[str, str]) -> str:
    return _core.describe_ply(ply.before, ply.move, printable(names[ply.side]))


def describe_opening(game: Game, names: tuple[str, str]) -> str:
    """How the opening contest went; empty if there was none."""
    return _core.describe_opening(game, *map(printable, names))


def describe_result(game: Game, names: tuple[str, str]) -> str:
    return _core.describe_result(game, *map(printable, names))
