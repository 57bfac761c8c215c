"""Each move's value, by playing it out. csrc/engine/analysis/rollout.h has the method."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from senet import _core
from senet._base.errors import BotError, wrong_type
from senet._base.pickling import public
from senet._base.progress import Progress, ProgressArgument
from senet._base.setup import Seed, check_setup
from senet._base.side import Side
from senet._core import Agent, Game, Move, Position, Rules
from senet._drawing import cards
from senet._drawing.result import Result, counted
from senet._exact.table import Table
from senet._matches.statistics import Floats
from senet._parallel.workers import Report, Workers
from senet._play.bots import (
    Bot,
    BotLike,
    JudgeLike,
    as_bot,
    as_judge,
    bot_error,
    connected,
    is_agent,
    name_of,
    pass_on_output,
)
from senet._play.endless import capped_words, warn_if_endless
from senet.svg import board

if TYPE_CHECKING:
    from concurrent.futures import Executor

MOST_GAMES = 10**7


@public
class Rollout(Result):
    """What `rollout` gives. Each dict has the legal moves, best first. Values are the mover's."""

    position: Position
    roll: int
    player: str
    """The name of the bot that played both sides."""
    games: int
    """How many were played after each move."""
    seed: bytes
    values: dict[Move, float]
    ci95: dict[Move, tuple[float, float]]
    """The 95% confidence interval of each value, as (low, high)."""
    loss_ci95: dict[Move, tuple[float, float]]
    """The 95% interval of how far each move is behind `best`. If it holds 0, either may be best."""
    capped: int
    """How many of all the games reached `max_plies`."""

    def __init__(self) -> None:
        raise TypeError("a Rollout comes from senet.rollout")

    @property
    def best(self) -> Move:
        """The move with the highest value."""
        return next(iter(self.values))

    def _origin(self) -> tuple[Rules, bytes]:
        return self.position.rules, self.seed

    def _figures(self) -> dict[str, Any]:
        names = "position", "roll", "player", "games", "best", "values", "ci95", "loss_ci95"
        return {name: getattr(self, name) for name in (*names, "capped")}

    def _headline(self) -> str:
        games = counted(self.games, "game")
        return f"{self.position.turn} with a {self.roll}: {games} a move by {self.player}"

    def _rows(self) -> list[tuple[str, ...]]:
        rows: list[tuple[str, ...]] = [("Move", "Value", "95% interval", "Points behind")]
        for move, value in self.values.items():
            (low, high), (least, most) = self.ci95[move], self.loss_ci95[move]
            behind = "-" if move == self.best else f"{100 * least:.1f} to {100 * most:.1f}"
            rows.append((str(move), f"{value:.1%}", f"{low:.1%} to {high:.1%}", behind))
        return rows

    def _lines(self) -> list[str]:
        return [self._headline(), *cards.text_table(self._rows())]

    def _remarks(self) -> list[str]:
        return [*capped_words(self.capped, self.games * len(self.values))]

    def _card(self) -> list[str]:
        picture = board(self.position, self.roll, ranking=self.values.items(), width=480)
        columns, *rows = self._rows()
        heading = self._headline()
        return [
            cards.heading(heading[0].upper() + heading[1:]),
            cards.image(picture, f"{self.position}, with each move's value"),
            cards.table(columns, rows),
        ]


class Trials(NamedTuple):
    """All that it takes to play any range of a rollout's games, anywhere."""

    starts: tuple[Position, ...]
    side: Side
    player: Bot
    judge: Agent
    seed: bytes
    max_plies: int = _core.DEFAULT_MAX_PLIES

    def play(self, games: range, report: Report = lambda _: None) -> tuple[Floats, int, str]:
        """A row of scores for each start, how many games were capped, and what the bot printed."""
        rows: list[Floats] = []
        capped = 0

        def poll(done: int = 0) -> None:
            report((len(rows) * len(games) + done) // len(self.starts))

        with connected([self.player], poll) as ([seat], output):
            for start in self.starts:
                how = self.side, self.max_plies, seat, self.judge, self.seed
                scores, cut = _core.roll_out(start, *how, games[0], len(games), poll, self._blame)
                rows.append(np.frombuffer(scores))
                capped += cut
        return np.stack(rows), capped, output[0]

    def _blame(self, error: BaseException, position: Position, roll: int) -> BotError:
        game = Game(position=position, rolls=[roll])
        return bot_error(error, name_of(self.player), game, " in a rollout")


@public
def rollout(
    position: Position,
    roll: int,
    player: BotLike = "normal",
    games: int = 1296,
    seed: Seed | None = None,
    *,
    judge: JudgeLike | None = None,
    max_plies: int = _core.DEFAULT_MAX_PLIES,
    threads: int | None = None,
    executor: Executor | None = None,
    progress: ProgressArgument = None,
) -> Rollout:
    """Value each legal move by playing `games` games after it, with `player` on both sides.

    The values are those of that player's games: a stronger one gives values nearer the truth.
    Every move is tried against the same throws, and the first three throws are stratified.

    judge: what measures the luck that is taken out of each game. A poor one only widens the
        intervals. By default it is the player's own Table, or else the expert without search.

    The other arguments are as for `match`.
    """
    if not isinstance(position, Position):
        raise wrong_type("position", "a Position", position)
    setup = check_setup(None, None, position, max_plies)
    moves, player = position.legal_moves(roll), as_bot(player, "player")
    games = _core.check_whole(games, "games", 1, MOST_GAMES)
    if judge is None:
        own = player.evaluator if is_agent(player) else None
        judge = own if isinstance(own, Table) else Agent("expert", depth=0, learn=False)
    starts = tuple(map(position.after, moves))
    trials = Trials(
        starts, position.turn, player, as_judge(judge, "judge"), _core.check_seed(seed), setup[2]
    )
    workers = Workers(threads, executor, (player, trials.judge))
    warn_if_endless(setup)
    with Progress(progress, games, "games") as bar:
        for agent in filter(is_agent, (player, trials.judge)):
            agent._prepare(position)
        parts = workers.map(functools.partial(Trials.play, trials), games, bar.update)
    pass_on_output([player], ["".join(output for *_, output in parts)])

    scores = dict(zip(moves, np.concatenate([part[0] for part in parts], axis=1), strict=True))
    found = {move: _core.estimate(scores[move], games, False) for move in moves}
    ranked = sorted(moves, key=lambda move: -found[move][0])
    result = Rollout.__new__(Rollout)
    result.position, result.roll, result.player = position, moves[0].roll, name_of(player)
    result.games, result.seed, result.capped = games, trials.seed, sum(part[1] for part in parts)
    result.values = {move: found[move][0] for move in ranked}
    result.ci95 = {move: found[move][1] for move in ranked}
    result.loss_ci95 = {ranked[0]: (0.0, 0.0)} | {
        move: _core.estimate(scores[ranked[0]] - scores[move], games, True)[1]
        for move in ranked[1:]
    }
    return result
