"""How much a bot gives away against perfect play."""

import heapq
import math
from typing import NamedTuple, Self

from senet import _core
from senet._base.errors import wrong_type
from senet._base.pickling import Saved, public
from senet._base.progress import Progress, ProgressArgument
from senet._base.setup import RulesLike, Seed, check_setup, game_from_log
from senet._base.side import DARK, LIGHT, First, Side
from senet._core import Agent, Game, Move, Position, Rules
from senet._exact.table import Table
from senet._matches.fixture import Fixture
from senet._matches.match import check_games
from senet._matches.statistics import Z95
from senet._play.bots import BotLike, as_bot, name_of

WORST_KEPT = 20
GAMES_AT_ONCE = 1024


@public
class Mistake(NamedTuple):
    """A choice that gave value away."""

    loss: float
    """The best move's value less the chosen one's."""
    position: Position
    roll: int
    move: Move
    """What the bot played."""
    best: Move

    def __str__(self) -> str:
        return (
            f"{self.position}, roll {self.roll}: {self.move} gives away"
            f" {100 * self.loss:.1f} points against {self.best}"
        )


@public
class Regret(Saved):
    """What `regret` gives. Values run from 0 to 1; a point is a hundredth."""

    name: str
    """The bot's name."""
    rules: Rules
    seed: bytes
    games: int
    decisions: int
    """The bot's plies that had more than one legal move."""
    per_game: float
    """The value given away in a game, on average."""
    ci95: tuple[float, float]
    """The 95% confidence interval of `per_game`, as (low, high)."""
    worst: tuple[Mistake, ...]
    """The 20 costliest different choices, worst first."""

    def __init__(self) -> None:
        raise TypeError("a Regret comes from senet.regret")

    @classmethod
    def _of(cls, fixture: Fixture, tally: "_Tally") -> Self:
        self = cls.__new__(cls)
        self.name, self.rules, self.seed = name_of(fixture.a), fixture.setup[0].rules, fixture.seed
        self.games, self.decisions = tally.games, tally.decisions
        self.per_game, self.ci95 = tally.total / tally.games, tally.interval()
        self.worst = tuple(tally.worst)
        return self

    @property
    def per_decision(self) -> float:
        """The value given away in a decision, on average."""
        return self.per_game * self.games / max(1, self.decisions)

    def __repr__(self) -> str:
        low, high = self.ci95
        return (
            f"{self.name} gives away {100 * self.per_game:.2f} points a game (95% interval"
            f" {100 * low:.2f} to {100 * high:.2f}), {100 * self.per_decision:.3f} a decision;"
            f" {self.games:,} game{'s' * (self.games != 1)}"
        )


@public
def regret(
    bot: BotLike,
    table: Table,
    *,
    games: int = 1000,
    seed: Seed | None = None,
    rules: RulesLike = None,
    first: First = None,
    position: Position | None = None,
    max_plies: int = _core.DEFAULT_MAX_PLIES,
    progress: ProgressArgument = None,
) -> Regret:
    """Play a bot, a `Policy` or a level against perfect play, and add up what its choices cost.

    Each costs the best move's exact value less the chosen one's. On average their sum is what the
    bot's score falls short of a perfect player's, but with the luck of the sticks taken out.

    The games are those of `match(bot, Agent(evaluator=table), ...)` with the same arguments.
    `rules` are the table's by default, and may have fewer pieces.
    """
    bot = as_bot(bot, "bot")
    if not isinstance(table, Table):
        raise wrong_type("table", "a Table, from senet.solve or Table.load", table)
    games = check_games(games)
    if rules is None and position is None:
        rules = table.rules
    setup = check_setup(rules, first, position, max_plies)
    perfect = Agent(evaluator=table, seed=0)
    fixture = Fixture(setup, bot, perfect, _core.check_seed(seed))
    tally = _Tally(perfect)
    with Progress(progress, games, "games") as bar:
        for start in range(0, games, GAMES_AT_ONCE):
            share = range(start, min(games, start + GAMES_AT_ONCE))
            played = fixture.play(share, lambda count: bar.update(tally.games + count))
            for number, log in zip(share, played.logs or [], strict=True):
                tally.add(game_from_log(setup, log), DARK if number % 2 else LIGHT)
            bar.update(tally.games)
    return Regret._of(fixture, tally)


def _as_mover_sees(mistake: Mistake) -> object:
    position = mistake.position
    sides = position.light, position.dark
    return sides[position.turn], sides[position.turn.other], mistake.roll, int(mistake.move)


class _Tally:
    def __init__(self, perfect: Agent) -> None:
        self.perfect = perfect
        self.games = self.decisions = 0
        self.total = self.squares = 0.0
        self.worst: list[Mistake] = []

    def add(self, game: Game, side: Side) -> None:
        position, moves, given = game.start, game.history, 0.0
        if game.opening_rolls:  # the rules play the contest's winning 1
            position, moves = position.after(moves[0]), moves[1:]
        for move in moves:
            if position.turn == side and len(position.legal_moves(move.roll)) > 1:
                ranked = self.perfect.rank(position, move.roll)
                loss = ranked[0][1] - dict(ranked)[move]
                self.decisions += 1
                given += loss
                if loss > (self.worst[-1].loss if len(self.worst) == WORST_KEPT else 0):
                    self._keep(Mistake(loss, position, move.roll, move, ranked[0][0]))
            position = position.after(move)
        self.games += 1
        self.total += given
        self.squares += given**2

    def _keep(self, mistake: Mistake) -> None:
        if _as_mover_sees(mistake) not in map(_as_mover_sees, self.worst):
            self.worst = heapq.nlargest(WORST_KEPT, [*self.worst, mistake], lambda each: each.loss)

    def interval(self) -> tuple[float, float]:
        """One game tells nothing of the spread, and leaves all that the mean can be."""
        mean = self.total / self.games
        if self.games == 1:
            return 0.0, max(1.0, mean)
        variance = max(0.0, self.squares - self.total * mean) / (self.games - 1)
        spread = Z95 * math.sqrt(variance / self.games)
        return max(0.0, mean - spread), mean + spread
