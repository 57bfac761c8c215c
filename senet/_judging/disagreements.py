"""Where two bots choose differently, and what each choice costs."""

from __future__ import annotations

import functools
import operator
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple, overload

import numpy as np

from senet import _core
from senet._base.pickling import public
from senet._base.progress import Progress, ProgressArgument
from senet._base.setup import RulesLike, Seed
from senet._base.side import First
from senet._core import Agent, Move, Position, Rules
from senet._drawing import cards
from senet._drawing.result import Result, counted
from senet._judging.explain import named, sentence, why_better
from senet._judging.regret import in_steps, judge_and_setup
from senet._judging.tally import real_choices
from senet._judging.trust import trust_in, warn
from senet._matches.match import check_games
from senet._matches.pairing import Pairing, is_as
from senet._parallel.workers import Report, Workers
from senet._play import plies
from senet._play.bots import (
    BotLike,
    JudgeLike,
    RemoteBot,
    as_bot,
    ask_about,
    connected,
    name_of,
    pass_on_output,
)
from senet._play.endless import capped_words, warn_if_endless
from senet._play.plies import Plies
from senet.svg import board

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from numpy.typing import NDArray

SHOWN_FOR_EACH = 2
LISTED = 20
# A stored format: a row of `plies` with a's action and its value, and then b's.
ROW = np.dtype([("a", plies.ROW), ("b_action", "u1"), ("b_value", "f4")])


@public
class Disagreement(NamedTuple):
    """A position and a roll for which two bots choose differently. It draws itself."""

    position: Position
    roll: int
    a: Move
    b: Move
    a_loss: float
    """The best move's value less that of a's move."""
    b_loss: float
    best: Move
    """The judge's move, which may be neither's."""
    best_value: float

    def __str__(self) -> str:
        return (
            f"{self.position}, roll {self.roll}: {self.a} gives away {100 * self.a_loss:.1f}"
            f" points, and {self.b} {100 * self.b_loss:.1f}"
        )

    def _figure(self, names: tuple[str, str], more: str = "") -> str:
        losses = {self.best: 0.0, self.a: self.a_loss, self.b: self.b_loss}
        ranking = [(move, max(0.0, self.best_value - loss)) for move, loss in losses.items()]
        words = sentence(
            f"{self.position.turn} threw {self.roll}: {names[0]} chose {named(self.a)}, and"
            f" {names[1]} chose {named(self.b)}"
        )
        gap = self.b_loss - self.a_loss
        title = f"{names[gap < 0]} is {100 * abs(gap):.1f} points better"
        picture = board(self.position, self.roll, ranking=ranking)
        return cards.figure(picture, f"{words} {more}".rstrip(), title)

    def _repr_html_(self) -> str:
        return cards.card(self._figure(("a", "b")))


@public
class Disagreements(Result):
    """What `disagreements` gives: a sequence that has each distinct `Disagreement` once.

    The one whose two moves are furthest apart in value is first. A point is a hundredth of a win.
    """

    names: tuple[str, str]
    rules: Rules
    seed: bytes
    games: int
    decisions: int
    """The plies that had more than one legal move. Both bots were asked about each."""
    differing: int
    """How many of those they answered differently."""
    per_game: tuple[float, float]
    """What `a` and what `b` gives away in a game, in the choices where the two differ."""
    judge: str
    """The judge's name."""
    capped: int = 0
    """How many of the games reached `max_plies`."""
    _rows: bytes
    _shown: tuple[tuple[int, str], ...]  # the index of each bot's worst few, and the reasons

    def __init__(self) -> None:
        raise TypeError("a Disagreements comes from senet.disagreements")

    def __len__(self) -> int:
        return len(self._rows) // ROW.itemsize

    @overload
    def __getitem__(self, index: int) -> Disagreement: ...
    @overload
    def __getitem__(self, index: slice) -> list[Disagreement]: ...
    def __getitem__(self, index: int | slice) -> Disagreement | list[Disagreement]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        row, b_action, b_value = np.frombuffer(self._rows, ROW)[operator.index(index)]
        position, roll = plies.position_of(row, self.rules), int(row["roll"])
        a, b, best = (position.move(roll, int(n)) for n in (row["action"], b_action, row["best"]))
        top = float(row["best_value"])
        losses = (max(0.0, top - float(value)) for value in (row["value"], b_value))
        return Disagreement(position, roll, a, b, next(losses), next(losses), best, top)

    def __iter__(self) -> Iterator[Disagreement]:
        return map(self.__getitem__, range(len(self)))

    def _origin(self) -> tuple[Rules, bytes]:
        return self.rules, self.seed

    def _figures(self) -> dict[str, Any]:
        names = "names", "games", "decisions", "differing", "per_game", "judge", "capped"
        widest = [each._asdict() for each in self[:LISTED]]
        return {name: getattr(self, name) for name in names} | {"widest": widest}

    def _summary(self) -> list[str]:
        (a, b), (of_a, of_b) = self.names, self.per_game
        headline = (
            f"{a} and {b} differ in {self.differing:,} of {counted(self.decisions, 'choice')}"
            f" ({self.differing / max(1, self.decisions):.1%}); {counted(self.games, 'game')}"
        )
        costs = f"In those, {a} gives away {100 * of_a:.2f} points a game and {b} {100 * of_b:.2f}."
        return [headline, costs] if self.differing else [headline]

    def _lines(self) -> list[str]:
        return [*self._summary(), *(f"  {each}" for each in self[:3])]

    def _remarks(self) -> list[str]:
        return capped_words(self.capped, self.games)

    def _card(self) -> list[str]:
        headline, *rest = self._summary()
        boards = [self[index]._figure(self.names, words) for index, words in self._shown]
        return [cards.heading(headline), *map(cards.note, rest), *boards]


@public
def disagreements(
    a: BotLike,
    b: BotLike,
    games: int = 200,
    *,
    judge: JudgeLike | None = None,
    seed: Seed | None = None,
    rules: RulesLike = None,
    first: First = None,
    position: Position | None = None,
    max_plies: int = _core.DEFAULT_MAX_PLIES,
    threads: int | None = None,
    executor: Executor | None = None,
    progress: ProgressArgument = None,
) -> Disagreements:
    """Play `a` against `b`, ask both about every choice, and judge the moves where they differ.

    `judge` is as for `regret`, and the other arguments are as for `match`.
    """
    a, b, games = as_bot(a, "a"), as_bot(b, "b"), check_games(games)
    agent, setup = judge_and_setup(judge, rules, first, position, max_plies)
    names = name_of(a), name_of(b)
    names = (f"{names[0]} (a)", f"{names[1]} (b)") if names[0] == names[1] else names
    pairing = Pairing(setup, a, b, _core.check_seed(seed), names)
    workers = Workers(threads, executor, (a, b, agent))
    warn_if_endless(setup)
    with Progress(progress, games, "games") as bar:
        agent._prepare(setup[0])
        parts = workers.map(functools.partial(_compare, pairing, agent), games, bar.update)
    pass_on_output((a, b), ("".join(part.output[bot] for part in parts) for bot in range(2)))

    rows = np.concatenate([part.rows for part in parts], dtype=ROW)
    self = Disagreements.__new__(Disagreements)
    self.names, self.rules, self.seed, self.games = names, setup[0].rules, pairing.seed, games
    self.decisions, self.differing = sum(part.decisions for part in parts), len(rows)
    self.capped = sum(part.capped for part in parts)
    of_a = float(plies.loss(rows["a"]).sum())
    self.per_game = of_a / games / 2, (of_a + float(_lead_of_a(rows).sum())) / games / 2
    trust = trust_in(agent, self.rules)
    self.judge = trust.name
    rows = _widest_first(rows)
    self._rows = rows.tobytes()
    self._shown = tuple(
        (index, _reasons(agent, self[index]))
        for sign in (1, -1)
        for index in np.flatnonzero(sign * _lead_of_a(rows) > 0)[:SHOWN_FOR_EACH].tolist()
    )
    warn((trust.doubt,) if trust.doubt else ())
    return self


class _Part(NamedTuple):
    rows: Plies  # of ROW
    decisions: int
    capped: int
    output: tuple[str, str]


def _compare(pairing: Pairing, judge: Agent, games: range, report: Report) -> _Part:
    found, decisions, capped, printed = [np.zeros(0, ROW)], 0, 0, ["", ""]
    for part, playing, judging in in_steps(games, report):
        played, done = pairing.play(part, playing), 0

        def poll(_: float = 0) -> None:
            judging(done)  # noqa: B023

        with connected((pairing.a, pairing.b), poll) as (seats, output):
            seating = pairing._replace(a=seats[0], b=seats[1])
            for some, rows in plies.in_parts(pairing.setup, played.logs):
                rows = real_choices(rows)
                rows["game"] += part[some.start]
                found.append(_differences(seating, judge, rows, poll))
                decisions, done = decisions + len(rows), some.stop
        capped += played.capped.count(1)
        printed = [RemoteBot.trimmed(printed[i] + played.output[i] + output[i]) for i in range(2)]
    return _Part(np.concatenate(found, dtype=ROW), decisions, capped, (printed[0], printed[1]))


def _differences(pairing: Pairing, judge: Agent, rows: Plies, poll: Report) -> Plies:
    """The rows, judged, in which the bot that did not move would have moved otherwise."""
    actions, was_a = np.tile(rows["action"], (2, 1)), is_as(rows, 0)
    for bot, is_asked in enumerate((~was_a, was_a)):
        actions[bot, is_asked] = _answers(pairing, bot, rows[is_asked], poll)
    differ = actions[0] != actions[1]
    judged = [rows[differ], rows[differ]]
    for bot, each in enumerate(judged):
        each["action"] = actions[bot, differ]
        plies.judge(judge, pairing.setup[0].rules, each, False, poll)
    found = np.zeros(len(judged[0]), ROW)
    found["a"] = judged[0]
    found["b_action"], found["b_value"] = judged[1]["action"], judged[1]["value"]
    return found


def _answers(pairing: Pairing, bot: int, rows: Plies, poll: Report) -> NDArray[np.uint8]:
    """A bot's random choices follow from each game's number, however the games are shared out."""
    seat, name, rules = (pairing.a, pairing.b)[bot], pairing.names[bot], pairing.setup[0].rules
    actions = np.empty(len(rows), np.uint8)
    numbers, starts = np.unique(rows["game"], return_index=True)
    for number, start, end in zip(numbers.tolist(), starts, [*starts[1:], len(rows)], strict=False):
        poll(0)
        actions[start:end] = ask_about(seat, name, rules, rows[start:end], number << 20, poll)
    return actions


def _lead_of_a(rows: Plies) -> NDArray[np.float64]:
    return np.asarray(rows["a"]["value"].astype(np.float64) - rows["b_value"])


def _widest_first(rows: Plies) -> Plies:
    """With each different disagreement once."""
    keys = [rows["a"][name] for name in ("light", "dark", "word", "roll", "action")]
    rows = rows[np.unique(np.column_stack([*keys, rows["b_action"]]), True, axis=0)[1]]
    return rows[np.argsort(-np.abs(_lead_of_a(rows)), kind="stable")]


def _reasons(judge: Agent, each: Disagreement) -> str:
    better, worse = (each.a, each.b) if each.a_loss < each.b_loss else (each.b, each.a)
    return why_better(judge, each.position, better, worse).words
