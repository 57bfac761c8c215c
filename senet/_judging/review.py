"""What was luck in a game, and what was error."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

from senet import _core
from senet._base.errors import wrong_type
from senet._base.pickling import Saved, public
from senet._base.progress import Progress, ProgressArgument
from senet._base.side import DARK, LIGHT, Side, SideLike
from senet._core import Agent, Game, Move, Position
from senet._drawing import cards, chart, options, palette
from senet._play.bots import as_judge
from senet._records.narration import SIDE_NAMES
from senet.svg import Picture


@public
class ReviewedPly(NamedTuple):
    """One ply. Its figures are for the mover, who is left with `value + luck - error`."""

    ply: int
    """Its number, from 1, as in the record."""
    side: Side
    roll: int
    move: Move
    best_move: Move
    value: float
    """The mover's win chance before the throw."""
    luck: float
    """What the throw added to it, given the best move."""
    error: float
    """What the move gave away; never negative."""
    light_value: float
    """Light's win chance after the move."""
    position: Position
    """The position before the move."""


@public
class ReviewTotals(NamedTuple):
    """One side's sums, in win chance."""

    luck: float
    error: float
    """With what a resignation gave away."""
    choices: int
    """The plies on which it had more than one move."""


@public
class Review(Saved):
    """What `review` gives. `pandas.DataFrame(review.plies)` has a row for each ply.

    Light's luck less its errors, less the same for dark, is `end_value - start_value`.
    """

    plies: list[ReviewedPly]
    totals: dict[Side, ReviewTotals]
    start_value: float
    """Light's win chance before the first throw."""
    end_value: float
    """Light's score, or its win chance if the game is not over."""

    def __init__(self) -> None:
        raise TypeError("a Review comes from senet.review")

    @classmethod
    def _of(cls, game: Game, start_value: float, plies: list[ReviewedPly]) -> Self:
        self = cls.__new__(cls)
        self.plies, self.start_value = plies, start_value
        self.end_value = played_out = plies[-1].light_value if plies else start_value
        if game.outcome == "resign":
            self.end_value = float(game.winner is LIGHT)
        self.totals = {}
        for side in (LIGHT, DARK):
            own = [ply for ply in plies if ply.side is side]
            resigned = abs(self.end_value - played_out) if game.winner is side.other else 0.0
            self.totals[side] = ReviewTotals(
                luck=sum((ply.luck for ply in own), 0.0),
                error=sum((ply.error for ply in own), resigned),
                choices=sum(len(_options(game, p.ply, p.position, p.move)) > 1 for p in own),
            )
        return self

    def worst(self, n: int = 5, side: SideLike | None = None) -> list[ReviewedPly]:
        """The `n` moves that gave most away, worst first: one side's, or both sides'."""
        n = _core.check_whole(n, "n", 0, 2**63 - 1)
        sides = (LIGHT, DARK) if side is None else (_core.check_side(side, "side"),)
        errors = (ply for ply in self.plies if ply.error > 0 and ply.side in sides)
        return sorted(errors, key=lambda ply: -ply.error)[:n]

    def chart(self, theme: str = "light") -> Picture:
        """Light's win chance, ply by ply, with numbered pins on the five `worst` moves."""
        colours = palette.THEMES[options.theme_of(theme, options.THEMES)]
        return Picture(self._chart(self.worst(), colours))

    def _chart(self, pinned: Sequence[ReviewedPly], colours: palette.Palette) -> str:
        values = [self.start_value, *(ply.light_value for ply in self.plies)]
        return chart.win_chances(values, self.end_value, [ply.ply for ply in pinned], colours)

    def _totals_table(self, names: tuple[str, str]) -> str:
        rows = [
            (names[side], f"{100 * luck:+z.1f}", f"{100 * error:.1f}", str(choices))
            for side, (luck, error, choices) in self.totals.items()
        ]
        return cards.table(("In points of win chance", "Luck", "Errors", "Choices"), rows)

    def __repr__(self) -> str:
        return "\n".join(self._summary(5))

    def _repr_svg_(self) -> str:
        return str(self.chart())

    def _repr_html_(self) -> str:
        rows = [
            (
                f"{rank}. {SIDE_NAMES[ply.side]}",
                *map(str, (ply.ply, ply.roll, ply.move, ply.best_move)),
                f"{100 * ply.error:.1f}",
            )
            for rank, ply in enumerate(self.worst(), 1)
        ]
        columns = "Worst moves", "Ply", "Roll", "Played", "Best", "Error"
        return cards.card(
            cards.heading("Light's chance to win, ply by ply"),
            cards.image(self.chart(), f"From {self.start_value:.0%} to {self.end_value:.0%}"),
            self._totals_table(SIDE_NAMES),
            cards.table(columns, rows) if rows else "",
        )

    def _summary(self, worst: int) -> Iterator[str]:
        yield (
            f"Light's win chance went from {self.start_value:.1%} to {self.end_value:.1%}"
            f" in {len(self.plies)} plies. In points:"
        )
        for side, (luck, error, choices) in self.totals.items():
            sums = f"luck {100 * luck:+6.1f}  errors {100 * error:5.1f}"
            yield f"  {side:5}  {sums}  in {choices} choices"
        if plies := self.worst(worst):
            yield "The worst moves:"
        for ply in plies:
            yield (
                f"  {ply.ply:4}. {ply.side:5} rolled {ply.roll} and played {ply.move!s:6}"
                f" for {ply.best_move!s:6} {-100 * ply.error:5.1f}"
            )


@public
def review(
    game: Game,
    agent: Agent | str | _core.Evaluator | None = None,
    *,
    progress: ProgressArgument = None,
) -> Review:
    """Weigh every throw and every move of a game, finished or not.

    `agent` is the judge: an Agent, a level's name, a Network, or a Table for exact figures. By
    default it is the strongest level.
    """
    if not isinstance(game, Game):
        raise wrong_type("game", "a senet.Game (Game.load reads a record)", game)
    game, judge = game.copy(), as_judge(agent)
    position, history = game.start, game.history
    start_value = light_value = _for(position.turn, judge.evaluate(position))
    plies = []
    with Progress(progress, len(history), "plies") as bar:
        for number, move in enumerate(history, 1):
            values = _move_values(game, judge, number, position, move)
            best = max(values, key=lambda option: (values[option], option == move))
            # A ply starts from the value that the last one left, so that the sums are exact.
            value = _for(position.turn, light_value)
            light_value = _for(position.turn, values[move])
            luck, error = values[best] - value, values[best] - values[move]
            row = number, position.turn, move.roll, move, best, value, luck, error, light_value
            plies.append(ReviewedPly(*row, position))
            position = position.after(move)
            bar.update(number)
    return Review._of(game, start_value, plies)


def _for(side: Side, value: float) -> float:
    """Light's value as `side` sees it, or the other way round."""
    return value if side is LIGHT else 1 - value


def _options(game: Game, number: int, position: Position, move: Move) -> tuple[Move, ...]:
    """The moves that were open on a ply. The one after an opening contest is no choice."""
    return (move,) if number == 1 and game.opening_rolls else position.legal_moves(move.roll)


def _move_values(
    game: Game, judge: Agent, number: int, position: Position, move: Move
) -> dict[Move, float]:
    moves = _options(game, number, position, move)
    if number == game.max_plies:
        return {option: 1.0 if position.after(option).is_over else 0.5 for option in moves}
    return {option: value for option, value in judge.rank(position, move.roll) if option in moves}
