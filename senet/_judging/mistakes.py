"""A choice that gave value away: what it was, why it was wrong, and the game that it came from."""

from __future__ import annotations

import functools
from collections.abc import Iterable
from typing import Any, NamedTuple

from senet._base.pickling import public
from senet._base.setup import Setup, game_from_log
from senet._core import Agent, Game, Move, Position
from senet._drawing import cards, pages
from senet._judging.explain import Reason, Why, named, sentence, why_better
from senet._play.bots import as_judge
from senet.svg import board


class _Choice(NamedTuple):
    loss: float
    """The best move's value less the chosen one's."""
    position: Position
    roll: int
    move: Move
    """What the bot played."""
    best: Move


@public
class Mistake(_Choice):
    """A choice that gave value away: (loss, position, roll, move, best). It draws itself."""

    # Older pickles lack these, and then the usual judge stands in.
    _judge: Agent | None = None
    _played_in: tuple[Setup, bytes] | None = None  # the start and the log of its game

    @functools.cached_property
    def _best_value(self) -> float:
        return dict(self._own_judge().rank(self.position, self.roll))[self.best]

    @functools.cached_property
    def _why(self) -> tuple[str, str, tuple[Reason, ...]]:
        """A `Why`, as the plain tuple that pickles hold."""
        kind, words, reasons = why_better(self._own_judge(), self.position, self.best, self.move)
        return kind, words, reasons

    def _own_judge(self) -> Agent:
        return self._judge or as_judge(True)

    def __getstate__(self) -> dict[str, Any]:
        """With all that the judge has to say, as a judge may be large or not pickle at all."""
        return {"_why": self._why, "_best_value": self._best_value, "_played_in": self._played_in}

    @property
    def kind(self) -> str:
        """The main reason in a few words, as in `Regret.by_kind`."""
        return Why(*self._why).kind

    @property
    def reasons(self) -> tuple[Reason, ...]:
        """Why `best` is better, as `explain` gives them."""
        return Why(*self._why).reasons

    @property
    def game(self) -> Game | None:
        """The whole game in which the choice came up; None if release 0.2 stored the mistake.

        In an exam, that is the game of perfect play from which the question was taken.
        """
        return game_from_log(*self._played_in) if self._played_in else None

    @property
    def ply(self) -> int | None:
        """The choice's index in `game.history`."""
        if (game := self.game) is None:
            return None
        position, met = game.start, []
        for move in game.history:
            is_here = position == self.position and move.roll == self.roll
            met.append((is_here, move == self.move))
            position = position.after(move)
        return met.index(max(met))

    def __str__(self) -> str:
        return (
            f"{self.position}, roll {self.roll}: {self.move} gives away"
            f" {100 * self.loss:.1f} points against {self.best}"
        )

    def _picture(self) -> str:
        """The board with both moves' values, and an arrow for the best."""
        value = self._best_value
        ranking = [(self.best, value), (self.move, max(0.0, value - self.loss))]
        return str(board(self.position, self.roll, ranking=ranking))

    def _caption(self) -> str:
        deed = "passed" if self.move.is_pass else f"played {self.move}"
        played = sentence(f"{self.position.turn} threw {self.roll} and {deed}")
        better = sentence(f"{named(self.best)} was {100 * self.loss:.1f} points better")
        return f"{played} {better} {Why(*self._why).words}"

    def _repr_html_(self) -> str:
        return cards.card(cards.figure(self._picture(), self._caption(), self.kind))


def as_dict(mistake: Mistake) -> dict[str, Any]:
    names = "loss", "roll", "position", "move", "best", "kind", "reasons"
    return {name: getattr(mistake, name) for name in names}


def gallery(mistakes: Iterable[Mistake], with_kinds: bool = True) -> str:
    """Their boards, for a page."""
    return pages.gallery(
        (each._picture(), f"{each.kind}. " * with_kinds + each._caption()) for each in mistakes
    )
