"""What was luck in a game, and what was error."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any, NamedTuple, overload

import numpy as np

from senet import _core
from senet._base.errors import wrong_type
from senet._base.files import StrPath, write_atomically
from senet._base.pickling import public
from senet._base.progress import Progress, ProgressArgument
from senet._base.side import DARK, LIGHT, Side, SideLike
from senet._core import Agent, Game, Rules
from senet._drawing import cards, chart, options, pages
from senet._drawing.result import Result, counted, plain
from senet._judging.explain import why_better
from senet._judging.match_review import MatchReview
from senet._judging.reviewed_ply import ROW_NAMES, ReviewedPly
from senet._judging.trust import trust_in, warn
from senet._matches.result import MatchResult
from senet._play import plies
from senet._play.bots import JudgeLike, as_judge
from senet._records.narration import SIDE_NAMES
from senet._web.page import review_page
from senet.svg import Picture

FEW_CHOICES = 20


@public
class ReviewTotals(NamedTuple):
    """One side's sums, in win chance."""

    luck: float
    error: float
    """What its moves gave away, and its resignation if it resigned."""
    choices: int
    """The plies on which it had more than one move."""

    @property
    def rating(self) -> str | None:
        """From "Pharaoh" down to "Novice", by its mean error; None if it had too few choices."""
        return _core.rating_of(self.error, self.choices)


@public
class Review(Result):
    """What `review` gives. `pandas.DataFrame(review.plies)` has a row for each ply.

    Light's luck less its errors, less the same for dark, is `end_value - start_value`.
    """

    plies: list[ReviewedPly]
    totals: dict[Side, ReviewTotals]
    start_value: float
    """Light's win chance before the first throw."""
    end_value: float
    """Light's score, or its win chance if the game is not over."""

    # Pickles may lack these.
    warnings: tuple[str, ...] = ()
    """Why the figures may mislead."""
    _seed: bytes | None = None
    _rules: Rules | None = None
    _record: str = ""

    def __init__(self) -> None:
        raise TypeError("a Review comes from senet.review")

    @property
    def throw_luck(self) -> dict[Side, float]:
        """The part of each side's luck that came from the throws. Its mean is 0 with any judge."""
        return self._sums("throw_luck")

    @property
    def change_of_mind(self) -> dict[Side, float]:
        """The rest of each side's luck, which is the judge revising its values.

        Its mean is not 0, so subtracting it from a score would bias that score.
        """
        return self._sums("change_of_mind")

    def _sums(self, name: str) -> dict[Side, float]:
        return {
            side: math.fsum(getattr(ply, name) for ply in self.plies if ply.side is side)
            for side in (LIGHT, DARK)
        }

    @property
    def rows(self) -> list[dict[str, Any]]:
        """The plies as plain JSON values, with all their fields."""
        return [{name: plain(getattr(ply, name)) for name in ROW_NAMES} for ply in self.plies]

    def _origin(self) -> tuple[Rules | None, bytes | None]:
        return self._rules, self._seed

    def _figures(self) -> dict[str, Any]:
        parts = {"throw_luck": self.throw_luck, "change_of_mind": self.change_of_mind}
        totals = {
            side: sums._asdict() | {name: part[side] for name, part in parts.items()}
            for side, sums in self.totals.items()
        }
        return {
            "start_value": self.start_value,
            "end_value": self.end_value,
            "totals": totals,
            "plies": self.rows,
            "warnings": self.warnings,
        }

    def worst(self, n: int = 5, side: SideLike | None = None) -> list[ReviewedPly]:
        """The `n` moves that gave most away, worst first: one side's, or both sides'."""
        n = _core.check_whole(n, "n", 0, 2**63 - 1)
        sides = (LIGHT, DARK) if side is None else (_core.check_side(side, "side"),)
        errors = (ply for ply in self.plies if ply.error > 0 and ply.side in sides)
        return sorted(errors, key=lambda ply: -ply.error)[:n]

    def chart(self, theme: str = "light") -> Picture:
        """Light's win chance, ply by ply, with numbered pins on the five `worst` moves."""
        colours = options.palette_of(theme)
        values = [self.start_value, *(ply.light_value for ply in self.plies)]
        pinned = [ply.ply for ply in self.worst()]
        return Picture(chart.win_chances(values, self.end_value, pinned, colours))

    def save(self, path: StrPath) -> None:
        """Write an `.html` page that steps through the game, with each mistake to try again."""
        pages.check_path(path)
        if not self.plies:
            raise ValueError("there is nothing to review until a move is made")
        answers: list[list[float | None]] = [[self.plies[0].value], *map(_move_values, self.plies)]
        explained = (ply for ply in self.plies if ply.reasons)
        reasons = [(ply.position, ply.roll, " ".join(ply.reasons)) for ply in explained]
        page = review_page(self._record or self._record_of_plies(), answers, self.warnings, reasons)
        write_atomically(path, page.encode())

    def _record_of_plies(self) -> str:
        """For a pickle that has no record."""
        first, last, rolls = self.plies[0], self.plies[-1], [ply.roll for ply in self.plies]
        game = Game(position=first.position, rolls=rolls, max_plies=_core.MAX_PLIES_LIMIT)
        for ply in self.plies:
            game.play(ply.move)
        if self.end_value != last.light_value:
            game.resign(DARK if self.end_value else LIGHT)
        return game.to_record()

    def _totals_table(self) -> str:
        rows = [
            (SIDE_NAMES[side], f"{100 * luck:+z.1f}", f"{100 * error:.1f}", str(choices))
            for side, (luck, error, choices) in self.totals.items()
        ]
        return cards.table(("In points of win chance", "Luck", "Errors", "Choices"), rows)

    def _remarks(self) -> tuple[str, ...]:
        return self.warnings

    def _repr_svg_(self) -> str:
        return str(self.chart())

    def _card(self) -> list[str]:
        rows = [
            (
                f"{rank}. {SIDE_NAMES[ply.side]}",
                *map(str, (ply.ply, ply.roll, ply.move, ply.best_move)),
                f"{100 * ply.error:.1f}",
            )
            for rank, ply in enumerate(self.worst(), 1)
        ]
        columns = "Worst moves", "Ply", "Roll", "Played", "Best", "Error"
        return [
            cards.heading("Light's chance to win, ply by ply"),
            cards.image(self.chart(), f"From {self.start_value:.0%} to {self.end_value:.0%}"),
            self._totals_table(),
            cards.table(columns, rows) if rows else "",
            *(
                cards.note(f"{rank}. {' '.join(ply.reasons)}")
                for rank, ply in enumerate(self.worst(), 1)
                if ply.reasons
            ),
        ]

    def _lines(self, worst: int = 5) -> Iterator[str]:
        yield (
            f"Light's win chance went from {self.start_value:.1%} to {self.end_value:.1%}"
            f" in {len(self.plies)} {'ply' if len(self.plies) == 1 else 'plies'}. In points:"
        )
        for side, (luck, error, choices) in self.totals.items():
            sums = f"luck {100 * luck:+6.1f}  errors {100 * error:5.1f}"
            thrown = self.throw_luck[side]
            part = "" if math.isnan(thrown) else f"; the throws alone {100 * thrown:+.1f}"
            yield f"  {side:5}  {sums}  in {counted(choices, 'choice')}{part}"
        if listed := self.worst(worst):
            yield "The worst moves:"
        for ply in listed:
            yield (
                f"  {ply.ply:4}. {ply.side:5} rolled {ply.roll} and played {ply.move!s:6}"
                f" for {ply.best_move!s:6} {-100 * ply.error:5.1f}"
            )
            yield from (f"        {reason}" for reason in ply.reasons)


@overload
def review(
    game: Game, judge: JudgeLike | None = None, *, progress: ProgressArgument = None
) -> Review: ...
@overload
def review(
    game: MatchResult, judge: JudgeLike | None = None, *, progress: ProgressArgument = None
) -> MatchReview: ...
@public
def review(
    game: Game | MatchResult, judge: JudgeLike | None = None, *, progress: ProgressArgument = None
) -> Review | MatchReview:
    """Find the luck of every throw and the error of every move in a game, finished or not.

    Given a match, it finds both bots' mistakes, and plays each bot against the judge to measure
    its regret.

    judge: an Agent, a level's name, a Network, or a Table for exact figures. The default is the
        expert; for a match it is the expert without search, which is much quicker.
    """
    if not isinstance(game, Game | MatchResult):
        raise wrong_type("game", "a senet.Game (Game.load reads a record) or a MatchResult", game)
    agent = as_judge(True if judge is None and isinstance(game, MatchResult) else judge)
    if isinstance(game, Game):
        result: Review | MatchReview = review_game(game, agent, progress)
    else:
        result = MatchReview._of(game, agent, progress)
    if doubt := trust_in(agent, game.rules).doubt:
        warn((doubt,))
    return result


def review_game(game: Game, judge: Agent, progress: ProgressArgument) -> Review:
    game = game.copy()
    rows = plies.of_game(game)
    with Progress(progress, len(rows), "plies") as bar:
        start_value = judge.evaluate(game.start)
        plies.judge(judge, game.rules, rows, True, bar.update)
        bar.update(len(rows))
    # These are `Verdict` and `ReviewedPly` of csrc/engine/game/review.h.
    verdicts = np.column_stack([rows["best_value"], rows["value"]]).astype(np.float64)
    figures = np.empty((len(rows), 4))
    review = Review.__new__(Review)
    review.start_value, review.end_value, sums = _core.review(game, start_value, verdicts, figures)
    review.totals = {side: ReviewTotals(*sums[side]) for side in Side}
    review.plies = list(_reviewed_plies(game, judge, rows, figures.tolist()))
    review._seed, review._rules, review._record = game.seed, game.rules, game.to_record()
    # An error is only set beside the judge's own where a side has played a good part of a game.
    errors = [each.error for each in review.totals.values() if each.choices >= FEW_CHOICES]
    review.warnings = trust_in(judge, game.rules).doubts(min(errors, default=math.inf))
    return review


def _reviewed_plies(
    game: Game, judge: Agent, rows: plies.Plies, figures: list[list[float]]
) -> Iterator[ReviewedPly]:
    position = game.start
    for index, (move, row) in enumerate(zip(game.history, rows, strict=True)):
        value, luck, error, light_value = figures[index]
        expected, best = float(row["expected"]), float(row["best_value"])
        best_move, is_graded = position.move(move.roll, int(row["best"])), _core.grade_of(error)
        yield ReviewedPly(
            ply=index + 1,
            side=position.turn,
            roll=move.roll,
            move=move,
            best_move=best_move,
            value=value,
            luck=luck,
            error=error,
            light_value=light_value,
            position=position,
            throw_luck=best - expected,
            change_of_mind=expected - value,
            reasons=why_better(judge, position, best_move, move).reasons if is_graded else (),
        )
        position = position.after(move)


def _move_values(ply: ReviewedPly) -> list[float | None]:
    """Of each legal move; a review knows only the best one's, and that of the one played."""
    best = min(max(ply.value + ply.luck, 0.0), 1.0)
    known = {ply.best_move: best, ply.move: max(best - ply.error, 0.0)}
    return [known.get(move) for move in ply.position.legal_moves(ply.roll)]
