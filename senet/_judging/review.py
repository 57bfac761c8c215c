"""What was luck in a game, and what was error."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Self, overload

from senet import _core
from senet._base.errors import wrong_type
from senet._base.files import StrPath, write_atomically
from senet._base.pickling import Saved, public
from senet._base.progress import Progress, ProgressArgument
from senet._base.side import DARK, LIGHT, Side, SideLike
from senet._core import Agent, Game, Rules
from senet._drawing import cards, chart, options, pages, palette
from senet._judging.match_review import MatchReview
from senet._judging.reviewed_ply import ROW_NAMES, ReviewedPly
from senet._judging.trust import Trust, trust_in, warn
from senet._matches.result import MatchResult
from senet._play import plies
from senet._play.bots import JudgeLike, as_judge
from senet._records import reports
from senet._records.narration import SIDE_NAMES
from senet._web.page import review_page
from senet.svg import Picture

FEW_CHOICES = 20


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

    # Pickles may lack these.
    warnings: tuple[str, ...] = ()
    """Why the figures may mislead."""
    _seed: bytes | None = None
    _rules: Rules | None = None
    _record: str = ""

    def __init__(self) -> None:
        raise TypeError("a Review comes from senet.review")

    @classmethod
    def _of(cls, game: Game, start_value: float, plies: list[ReviewedPly], trust: Trust) -> Self:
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
                choices=sum(_is_choice(game, ply) for ply in own),
            )
        self._seed, self._rules, self._record = game.seed, game.rules, game.to_record()
        # An error is only set beside the judge's own where a side has played a good part of a game.
        errors = [each.error for each in self.totals.values() if each.choices >= FEW_CHOICES]
        self.warnings = trust.doubts(min(errors, default=math.inf))
        return self

    @property
    def throw_luck(self) -> dict[Side, float]:
        """The part of each side's luck that has a mean of 0, whoever judges."""
        return self._sums("throw_luck")

    @property
    def change_of_mind(self) -> dict[Side, float]:
        """The rest of each side's luck. Its mean is not 0, so never take it from a score."""
        return self._sums("change_of_mind")

    def _sums(self, name: str) -> dict[Side, float]:
        return {
            side: math.fsum(getattr(ply, name) for ply in self.plies if ply.side is side)
            for side in (LIGHT, DARK)
        }

    @property
    def rows(self) -> list[dict[str, Any]]:
        """The plies as plain JSON values, with `throw_luck` and `change_of_mind`."""
        return [{name: _plain(getattr(ply, name)) for name in ROW_NAMES} for ply in self.plies]

    def to_dict(self) -> dict[str, Any]:
        """The review as plain JSON values: what `senet review --json` prints."""
        parts = {"throw_luck": self.throw_luck, "change_of_mind": self.change_of_mind}
        totals = {
            str(side): sums._asdict() | {name: _plain(part[side]) for name, part in parts.items()}
            for side, sums in self.totals.items()
        }
        return reports.heading(self._rules, self._seed) | {
            "start_value": self.start_value,
            "end_value": self.end_value,
            "totals": totals,
            "plies": self.rows,
            "warnings": list(self.warnings),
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
        return Picture(self._chart(self.worst(), colours))

    def save(self, path: StrPath) -> None:
        """Write an `.html` page that steps through the game, with each mistake to try again."""
        pages.check_path(path)
        if not self.plies:
            raise ValueError("there is nothing to review until a move is made")
        answers: list[list[float | None]] = [[self.plies[0].value], *map(_move_values, self.plies)]
        page = review_page(self._record or _record_of(self.plies), answers, self.warnings)
        write_atomically(path, page.encode())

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
            *map(cards.note, self.warnings),
        )

    def _summary(self, worst: int) -> Iterator[str]:
        yield (
            f"Light's win chance went from {self.start_value:.1%} to {self.end_value:.1%}"
            f" in {len(self.plies)} {'ply' if len(self.plies) == 1 else 'plies'}. In points:"
        )
        for side, (luck, error, choices) in self.totals.items():
            sums = f"luck {100 * luck:+6.1f}  errors {100 * error:5.1f}"
            thrown = self.throw_luck[side]
            part = "" if math.isnan(thrown) else f"; the throws alone {100 * thrown:+.1f}"
            yield f"  {side:5}  {sums}  in {choices} choice{'s' * (choices != 1)}{part}"
        if listed := self.worst(worst):
            yield "The worst moves:"
        for ply in listed:
            yield (
                f"  {ply.ply:4}. {ply.side:5} rolled {ply.roll} and played {ply.move!s:6}"
                f" for {ply.best_move!s:6} {-100 * ply.error:5.1f}"
            )
        yield from self.warnings


@overload
def review(
    game: Game, agent: JudgeLike | None = None, *, progress: ProgressArgument = None
) -> Review: ...
@overload
def review(
    game: MatchResult, agent: JudgeLike | None = None, *, progress: ProgressArgument = None
) -> MatchReview: ...
@public
def review(
    game: Game | MatchResult, agent: JudgeLike | None = None, *, progress: ProgressArgument = None
) -> Review | MatchReview:
    """Weigh every throw and every move of a game, finished or not; or every choice of a match.

    `agent` is the judge: an Agent, a level's name, a Network, or a Table for exact figures. By
    default it is the strongest level for a game, and for a match True, the quickest good one.
    """
    if not isinstance(game, Game | MatchResult):
        raise wrong_type("game", "a senet.Game (Game.load reads a record) or a MatchResult", game)
    judge = as_judge(True if agent is None and isinstance(game, MatchResult) else agent)
    if isinstance(game, Game):
        result: Review | MatchReview = review_game(game, judge, progress)
    else:
        result = MatchReview._of(game, judge, progress)
    if doubt := trust_in(judge, game.rules).doubt:
        warn((doubt,))
    return result


def review_game(game: Game, judge: Agent, progress: ProgressArgument) -> Review:
    game = game.copy()
    position, rows, reviewed = game.start, plies.of_game(game), []
    start_value = light_value = _for(position.turn, judge.evaluate(position))
    with Progress(progress, len(rows), "plies") as bar:
        plies.judge(judge, game.rules, rows, True, bar.update)
        bar.update(len(rows))
    for number, (move, row) in enumerate(zip(game.history, rows, strict=True), 1):
        expected, best, played = (float(row[name]) for name in ("expected", "best_value", "value"))
        # A ply starts from the value that the last one left, so that the sums are exact.
        value, light_value = _for(position.turn, light_value), _for(position.turn, played)
        moves = move, position.move(move.roll, int(row["best"]))
        figures = value, best - value, best - played, light_value
        ply = ReviewedPly(number, position.turn, move.roll, *moves, *figures, position)
        ply.throw_luck, ply.change_of_mind = best - expected, expected - value
        reviewed.append(ply)
        position = position.after(move)
    return Review._of(game, start_value, reviewed, trust_in(judge, game.rules))


def _move_values(ply: ReviewedPly) -> list[float | None]:
    """Of each legal move; a review knows only the best one's, and that of the one played."""
    best = min(max(ply.value + ply.luck, 0.0), 1.0)
    known = {ply.best_move: best, ply.move: max(best - ply.error, 0.0)}
    return [known.get(move) for move in ply.position.legal_moves(ply.roll)]


def _record_of(plies: Sequence[ReviewedPly]) -> str:
    rolls = [ply.roll for ply in plies]
    game = Game(position=plies[0].position, rolls=rolls, max_plies=_core.MAX_PLIES_LIMIT)
    for ply in plies:
        game.play(ply.move)
    return game.to_record()


def _for(side: Side, value: float) -> float:
    """Light's value as `side` sees it, or the other way round."""
    return value if side is LIGHT else 1 - value


def _is_choice(game: Game, ply: ReviewedPly) -> bool:
    """The move after an opening contest is none."""
    is_opening = ply.ply == 1 and bool(game.opening_rolls)
    return not is_opening and len(ply.position.legal_moves(ply.roll)) > 1


def _plain(value: object) -> object:
    if isinstance(value, float) and math.isnan(value):
        return None
    return value if type(value) in (int, float) else str(value)
