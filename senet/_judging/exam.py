"""A fixed benchmark: the exact values of every real choice in games of perfect play.

docs/methods/exam.md has the protocol.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Self

import numpy as np

from senet._base.pickling import public
from senet._base.progress import Progress, ProgressArgument
from senet._base.setup import check_setup
from senet._core import DEFAULT_MAX_PLIES, Position, Rules
from senet._drawing import calibration, cards, options, pages
from senet._drawing.result import counted
from senet._judging.exam_answers import Answers, Examiner
from senet._judging.exam_paper import CHECKSUMS, GAMES, ONE, PHASES, Paper, check_paper, paper_of
from senet._judging.losses import Losses
from senet._judging.tally import Tally
from senet._matches.faults import Fault
from senet._matches.match import check_on_fault
from senet._matches.statistics import Floats, loss_interval
from senet._parallel.workers import Workers
from senet._play.bots import BotLike, as_bot, as_judge, is_agent, name_of, pass_on_output
from senet._play.plies import NO_ACTION
from senet.svg import Picture

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from numpy.typing import NDArray

SEED = b"senet exam 1"
CALIBRATION_BINS = 20


@public
class Exam(Losses):
    """What `exam` gives. Every value is exact, and a point is a hundredth.

    The figures of a short exam are weighted, so that they estimate those of the whole one.
    """

    version: int
    checksum: str
    """The SHA-256 of the exam's file."""
    best_share: float
    """The share of the choices in which it played a best move."""
    by_phase: dict[str, float]
    """The part of `per_game` that it gives away in the "opening", "middle" and "ending"."""
    value_error: float | None = None
    """The mean absolute error of the bot's own values of the legal moves; None if it has none."""
    value_error_by_phase: dict[str, float] | None = None
    calibration: dict[str, list[tuple[float, float]]] | None = None
    """For each phase, the bot's values in bins of 0.05: their mean, and the exact values' mean."""
    fault_count: int = 0
    """How many answers were faulty, and so counted as the worst legal move."""
    faults: tuple[Fault, ...] = ()
    """The first 20 of those."""

    # Pickles may lack these.
    _actions: bytes = b""  # NO_ACTION for a fault
    _expected_losses: bytes = b""  # for a Policy that samples

    def __init__(self) -> None:
        raise TypeError("an Exam comes from senet.exam")

    @classmethod
    def _of(
        cls, name: str, version: int, paper: Paper, answers: Answers, threads: int | None
    ) -> Self:
        actions = _with_faults_as_worst(paper, answers.actions)
        is_answer = paper.actions == actions[paper.owners]
        is_sampled = paper.total(answers.chances) > 0
        chances = np.where(is_sampled[paper.owners], answers.chances, is_answer)
        losses = paper.total(chances * paper.losses) / ONE
        shares = losses / paper.chances / 2  # of a game's loss: a bot has one side's choices

        rows = paper.rows.copy()
        rows["action"], rows["value"] = actions, rows["best_value"] - paper.losses[is_answer] / ONE
        per_game = np.bincount(rows["game"], shares, GAMES).astype(np.float64)
        setup = check_setup(None, None, None, DEFAULT_MAX_PLIES)
        tally = Tally.of(rows, setup, paper.logs, paper.weights)
        tally.threads = threads
        tally.losses = [per_game]  # which for a Policy that samples are expectations
        if is_sampled.any():  # its kinds come from every move, each by its chance
            moves = paper.rows[paper.owners]
            moves["action"] = paper.actions
            moves["value"] = moves["best_value"] - paper.losses / ONE
            weights = paper.weights[paper.owners] * chances
            tally.sample = Tally.of(moves, setup, paper.logs, weights).sample
        self = cls._blank(name, Rules(), SEED, tally, as_judge(True))
        self.version, self.checksum = version, CHECKSUMS[version]
        self.per_game = float(per_game.mean())
        self.ci95 = paper.interval(losses) if self._is_short else loss_interval(per_game)
        is_best = paper.total(chances * (paper.losses == 0))
        self.best_share = float(np.average(is_best, weights=1 / paper.chances))
        self.by_phase = _by_name(np.bincount(paper.phases, shares, len(PHASES)) / GAMES)
        self.fault_count = int(np.count_nonzero(answers.actions == NO_ACTION))
        self.faults, self._actions = tuple(answers.faults), answers.actions.tobytes()
        if is_sampled.any():
            self._expected_losses = losses.tobytes()
        if not np.isnan(answers.values).all():
            self._mark_values(paper, answers.values)
        return self

    def _mark_values(self, paper: Paper, own: NDArray[np.float32]) -> None:
        valued = ~np.isnan(own)
        own, exact, owners = own[valued], paper.values[valued], paper.owners[valued]
        weights, phases, errors = paper.weights[owners], paper.phases[owners], np.abs(own - exact)
        self.value_error = float(np.average(errors, weights=weights))
        self.value_error_by_phase, self.calibration = {}, {}
        for phase, name in enumerate(PHASES):
            if (its := phases == phase).any():
                self.value_error_by_phase[name] = float(np.average(errors[its], 0, weights[its]))
                bins = np.minimum(own[its] * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(int)
                mass, x, y = (
                    np.bincount(bins, weights[its] * v) for v in (1, own[its], exact[its])
                )
                points = zip(mass.tolist(), x.tolist(), y.tolist(), strict=True)
                self.calibration[name] = [(x / mass, y / mass) for mass, x, y in points if mass]

    @property
    def _paper(self) -> Paper:
        return paper_of(*check_paper(self.version, self.decisions))

    @property
    def _is_short(self) -> bool:
        return check_paper(self.version, self.decisions)[1] is not None

    @property
    def decisions_by_phase(self) -> dict[str, int]:
        """How many of the questions were in each phase."""
        return _by_name(np.bincount(self._paper.phases, minlength=len(PHASES)))

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        """Every answer, as fresh arrays with a row for each question that was asked.

        question: its row in `exam_questions()`.
        action: the bot's; the worst legal one after a fault; the likeliest of a sampling Policy.
        loss: the best move's value less that of the action, or the expectation of that.
        weight: `(loss * weight).sum()` is `per_game`.
        is_fault: whether the answer was faulty.
        """
        if not self._actions:
            raise ValueError("this result is from a release that kept no answers: run it again")
        paper, given = self._paper, np.frombuffer(self._actions, np.uint8)
        actions = _with_faults_as_worst(paper, given)
        losses: Floats = paper.losses[paper.actions == actions[paper.owners]] / ONE
        return {
            "question": paper.numbers.copy(),
            "action": actions.astype(np.int64),
            "loss": np.frombuffer(self._expected_losses).copy()
            if self._expected_losses
            else losses,
            "weight": paper.weights,
            "is_fault": given == NO_ACTION,
        }

    def calibration_plot(self, theme: str = "light") -> Picture:
        """The exact values against the bot's own, in each phase. On the diagonal they agree."""
        colours = options.palette_of(theme)
        if not self.calibration or not self.value_error_by_phase:
            raise ValueError(f"{self.name} gave no values to plot: only an Agent values its moves")
        panels = {
            f"{phase.capitalize()}: off by {100 * error:.2f} points": self.calibration[phase]
            for phase, error in self.value_error_by_phase.items()
        }
        return Picture(calibration.plot(panels, colours))

    def _figures(self) -> dict[str, Any]:
        names = "checksum", "best_share", "by_phase", "decisions_by_phase", "value_error"
        more = "value_error_by_phase", "calibration", "fault_count"
        return (
            super()._figures()
            | {"exam_version": self.version}
            | {name: getattr(self, name) for name in (*names, *more)}
            | {"faults": [fault._asdict() for fault in self.faults]}
        )

    def _lines(self) -> list[str]:
        counts = self.decisions_by_phase
        phases = ", ".join(
            f"{name} {100 * loss:.2f} ({counted(counts[name], 'choice')})"
            for name, loss in self.by_phase.items()
        )
        length = f", {self.decisions:,} questions" if self._is_short else ""
        lines = [
            f"{self._headline()} in exam {self.version}{length}",
            f"best move in {self.best_share:.1%} of {self.decisions:,} choices",
            f"points by phase: {phases}",
        ]
        if self.value_error is not None and self.value_error_by_phase:
            errors = self.value_error_by_phase.items()
            phases = ", ".join(f"{name} {100 * error:.2f}" for name, error in errors)
            lines.append(f"its values are off by {100 * self.value_error:.2f} points; {phases}")
        return lines

    def _remarks(self) -> list[str]:
        if not self.faults:
            return []
        first = " ".join(self.faults[0].message.split())
        answers = counted(self.fault_count, "faulty answer")
        return [f"{answers} counted as the worst legal move. The first: {first}"]

    def _card(self) -> tuple[str, ...]:
        plots = [self.calibration_plot()] if self.calibration else []
        return *super()._card(), *(cards.image(plot, "Its calibration") for plot in plots)

    def _page(self, level: int) -> str:
        plots = [self.calibration_plot()] if self.calibration else []
        sections = (pages.section("Its own values", plot, level=level) for plot in plots)
        return "".join([super()._page(level), *sections])


def _by_name(of_phases: NDArray[Any]) -> dict[str, Any]:
    return dict(zip(PHASES, of_phases.tolist(), strict=True))


def _with_faults_as_worst(paper: Paper, actions: NDArray[np.uint8]) -> NDArray[np.uint8]:
    is_fault = actions == NO_ACTION
    return np.where(is_fault, paper.worst_actions(), actions) if is_fault.any() else actions


@public
def exam(
    bot: BotLike,
    version: int = 1,
    *,
    questions: int | None = None,
    on_fault: str = "raise",
    threads: int | None = None,
    executor: Executor | None = None,
    progress: ProgressArgument = None,
) -> Exam:
    """Ask a bot every real choice of 1,000 games of perfect five-piece `standard`, and mark it.

    A version's questions and exact values never change, so its scores can be cited. It does not
    rank bots by strength: `regret` does. A `Policy` or an evaluator is called in batches, and a
    Policy that samples is marked by its expected loss.

    questions: ask only a fixed sample of this many, 50 or more; 500 is the usual short exam. The
        score then estimates the whole exam's without bias, and `ci95` is an interval for that.
    on_fault: "raise" ends with a `BotError` when the bot fails or gives an illegal move. With
        "forfeit" that answer counts as the worst legal move.

    The other arguments are as for `match`.
    """
    bot = as_bot(bot, "bot")
    examiner = Examiner(bot, *check_paper(version, questions), check_on_fault(on_fault))
    if is_agent(bot):
        bot._prepare(Position.start())
    workers = Workers(threads, executor, [bot])
    paper = paper_of(examiner.version, examiner.questions)
    with Progress(progress, len(paper), "choices") as bar:
        answers = Answers.joined(workers.map(examiner.ask, len(paper), bar.update))
    pass_on_output([bot], [answers.output])
    return Exam._of(name_of(bot), examiner.version, paper, answers, threads)
