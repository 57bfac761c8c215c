"""Why a move is worse than the best. The reasons come from csrc/engine/analysis/."""

from __future__ import annotations

from typing import Any, NamedTuple, Self, SupportsIndex

from senet import _core
from senet._base.errors import wrong_type
from senet._base.pickling import public
from senet._core import Agent, Move, Position, Rules
from senet._drawing import cards
from senet._drawing.result import Result
from senet._play.bots import JudgeLike, as_judge, name_of
from senet.svg import board

# A smaller gap would show as 0.0 points.
LEAST_GAP = 0.0005


@public
class Reason(str):
    """A sentence on why one move is better than another."""

    __slots__ = ("kind", "share")

    kind: str
    """The kind of mistake that it describes, as in `Regret.by_kind`."""
    share: float
    """How much of the gap between the moves it accounts for, up to 1. Reasons may overlap."""

    def __new__(cls, words: str, kind: str, share: float) -> Self:
        self = super().__new__(cls, words)
        self.kind, self.share = kind, share
        return self

    def __reduce__(self) -> tuple[type[Self], tuple[str, str, float]]:
        return type(self), (str(self), self.kind, self.share)


class Why(NamedTuple):
    """What the engine says of two moves."""

    kind: str
    words: str  # the reasons, or that none is known
    reasons: tuple[Reason, ...]


def why_better(judge: Agent, position: Position, better: Move, worse: Move) -> Why:
    kind, words, reasons = _core.find_reasons(judge, position, better, worse, False)
    return Why(kind, words, tuple(Reason(*each) for each in reasons))


def kind_of_mistake(judge: Agent, position: Position, better: Move, worse: Move) -> str:
    """`why_better(...).kind`, but quicker."""
    return _core.find_reasons(judge, position, better, worse, True)[0]


def named(move: Move) -> str:
    return "passing" if move.is_pass else str(move)


def sentence(words: str) -> str:
    return f"{words[:1].upper()}{words[1:]}."


@public
class Explanation(Result):
    """What `explain` gives. Values are the mover's, from 0 to 1; a point is a hundredth."""

    position: Position
    move: Move
    best: Move
    """The judge's best move; `move` itself if none is better."""
    loss: float
    """The best move's value less that of `move`."""
    values: dict[Move, float]
    """Each legal move's value, best first."""
    reasons: tuple[Reason, ...]
    """Why `best` is better, the main reason first. Empty if nothing specific is known."""
    kind: str | None
    """The kind of mistake, as in `Regret.by_kind`; None for a best move."""
    judge: str
    """The judge's name."""
    _words: str

    def __init__(self) -> None:
        raise TypeError("an Explanation comes from senet.explain")

    def _origin(self) -> tuple[Rules, None]:
        return self.position.rules, None

    def _figures(self) -> dict[str, Any]:
        names = "position", "move", "best", "loss", "values", "reasons", "kind", "judge"
        figures = {name: getattr(self, name) for name in names}
        return {"roll": self.move.roll} | figures | {"words": self._words}

    def _lines(self) -> list[str]:
        return [self._words]

    def _card(self) -> list[str]:
        picture = board(self.position, self.move.roll, ranking=self.values.items(), width=480)
        return [cards.figure(picture, self._words, self.kind or "The best move")]


@public
def explain(
    position: Position,
    move: Move | SupportsIndex | str,
    judge: JudgeLike | None = None,
    *,
    roll: int | None = None,
) -> Explanation:
    """Say what a move gives away, and why. Of the best move, say why it beats the next best.

    A reason is a fact about the moves or the next few throws, which the judge's values show to
    account for much of the gap.

    move: a Move; or with `roll`, an action or text such as "12-15".
    judge: an Agent, a level's name, a Network or a Table; by default the expert.
    """
    if not isinstance(position, Position):
        raise wrong_type("position", "a Position", position)
    if roll is None:
        if not isinstance(move, Move):
            raise wrong_type("move", "a Move, unless roll= is given", move)
        roll = move.roll
    move, agent = position.move(roll, move), as_judge(judge, "judge")
    self = Explanation.__new__(Explanation)
    self.position, self.move, self.judge = position, move, name_of(agent)
    self.values = dict(agent.rank(position, roll))
    self.loss = max(self.values.values()) - self.values[move]
    self.best = next(iter(self.values)) if self.loss else move
    if not self.loss:
        self.kind, self.reasons, self._words = None, (), _praise(self, agent)
        return self
    self.kind, words, self.reasons = why_better(agent, position, self.best, move)
    if self.loss < LEAST_GAP:
        self._words = sentence(f"{named(move)} is all but as good as {named(self.best)}")
    else:
        cost = f"{named(move)} gives away {100 * self.loss:.1f} points against {named(self.best)}"
        self._words = f"{sentence(cost)} {words}"
    return self


def _praise(why: Explanation, judge: Agent) -> str:
    best = named(why.best)
    rival = next((move for move in why.values if move != why.best), None)
    if rival is None:
        return sentence(f"{best} is the only move")
    if (lead := why.values[why.best] - why.values[rival]) < LEAST_GAP:
        return sentence(f"{best} is best, and {named(rival)} is all but as good")
    verdict = sentence(f"{best} is best, {100 * lead:.1f} points ahead of {named(rival)}")
    return f"{verdict} {why_better(judge, why.position, why.best, rival).words}"
