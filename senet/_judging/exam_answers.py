"""Putting the exam's questions to a bot, and collecting what it answers."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from senet import _core
from senet._base.errors import BotError, RemoteError
from senet._core import ACTION_COUNT, Agent, Rules
from senet._judging.exam_paper import Paper, paper_of
from senet._matches.faults import Fault, describe
from senet._matches.statistics import Floats
from senet._parallel.workers import Report
from senet._play.bots import (
    Bot,
    Policy,
    RemoteBot,
    bot_error,
    connected,
    game_at,
    guarded,
    is_agent,
    is_sampler,
    name_of,
)
from senet._play.plies import NO_ACTION
from senet._play.state_rows import as_rows
from senet.states import action_mask, observe

if TYPE_CHECKING:
    from numpy.typing import NDArray

FAULTS_LISTED = 20
BATCH = 1024
# The default expert chooses six times as quickly as it values every move, so it values this many.
MOST_VALUED_SELECTIVELY = 15_000


@dataclass
class Answers:
    """What a bot said to some questions."""

    actions: NDArray[np.uint8]  # NO_ACTION for a fault
    chances: Floats  # a sampling Policy's, for each move; else zeros
    values: NDArray[np.float32]  # its own, for each move; NaN where it gave none
    faults: list[Fault] = field(default_factory=list)  # the first ones
    output: str = ""  # what it printed in another process

    @staticmethod
    def joined(parts: list[Answers]) -> Answers:
        return Answers(
            np.concatenate([part.actions for part in parts]),
            np.concatenate([part.chances for part in parts]),
            np.concatenate([part.values for part in parts]),
            [fault for part in parts for fault in part.faults][:FAULTS_LISTED],
            "".join(part.output for part in parts),
        )


class Examiner(NamedTuple):
    """Asks one bot any range of a paper's questions, in any thread or process."""

    bot: Bot
    version: int
    questions: int | None
    forfeits: bool

    def ask(self, share: range, report: Report) -> Answers:
        whole = paper_of(self.version, self.questions)
        with guarded(report) as guarded_report:
            interview = _Interview(self, whole.part(slice(share.start, share.stop)), guarded_report)
            with connected([self.bot], interview.poll) as ([seat], output):
                interview.hold(seat, share.start, len(whole))
                if isinstance(seat, RemoteBot):
                    interview.ask_for_assessments(seat)
        interview.answers.output = output[0]
        return interview.answers


class _Interview:
    def __init__(self, examiner: Examiner, paper: Paper, report: Report) -> None:
        self._bot, self._forfeits = examiner.bot, examiner.forfeits
        self._paper, self._report = paper, report
        self._rows = paper.rows.copy()
        self._done = 0  # the questions before this one are answered, or forfeited
        self.answers = Answers(
            np.full(len(paper), NO_ACTION, np.uint8),
            np.zeros(len(paper.actions)),
            np.full(len(paper.actions), np.nan, np.float32),
        )

    def poll(self, _: int = 0) -> None:
        self._report(self._first_unanswered())

    def _first_unanswered(self) -> int:
        given = self.answers.actions[self._done : self._done + BATCH]
        return self._done + int(np.count_nonzero(given != NO_ACTION))

    def hold(self, seat: Bot, first: int, total: int) -> None:
        """The paper begins at question `first` of `total`."""
        # A model that fails on a batch does not say for which row, so those are asked singly.
        is_model = isinstance(seat, Agent | Policy)
        # An Agent's random choices come from the questions' numbers, which have gaps in a sample.
        has_gaps = self._paper.numbers[-1] - self._paper.numbers[0] >= len(self._rows)
        needs_numbers = is_agent(seat) and seat.level in ("random", "easy") and has_gaps
        singly_until = len(self._rows) if needs_numbers else 0
        while (start := self._done) < len(self._rows):
            stop = min(len(self._rows), start + (1 if start < singly_until else BATCH))
            try:
                self._ask(seat, start, stop)
                if is_agent(seat) and seat.level != "random" and not _plays_its_values(seat):
                    step = 1 if seat.depth is not None else -(-total // MOST_VALUED_SELECTIVELY)
                    self._value(seat, np.arange(start + -(first + start) % step, stop, step))
                self._done = stop
            except (Exception, SystemExit) as error:
                self._done = min(stop - 1, self._first_unanswered())
                if self._forfeits and is_model and stop - start > 1:
                    singly_until = stop
                    if describe(error)[0] != "illegal":  # which the engine found in one row
                        continue
                self._blame(error)
            self.poll()

    def ask_for_assessments(self, seat: RemoteBot) -> None:
        """An Agent or a Policy in a process of its own is marked as one in this process is."""
        answers, answered = self.answers, np.flatnonzero(self.answers.actions != NO_ACTION)
        try:
            if not (found := seat._assess(Rules(), self._rows[answered])):
                return
        except RemoteError as error:
            raise BotError(f"{name_of(self._bot)} failed in the exam: {error}") from error
        kind, table = found
        masks = action_mask(self._paper.states[answered], self._rows["roll"][answered], Rules())
        if kind == "chances":
            answers.chances[self._paper.moves_of(answered)] = table[masks]
            answers.actions[answered] = table.argmax(axis=1)
        else:
            answers.values[self._paper.moves_of(answered)] = table[masks]

    def _ask(self, seat: Bot, start: int, stop: int) -> None:
        actions = self.answers.actions[start:stop]
        if is_sampler(seat):
            seen = self._paper.states[start:stop], self._rows["roll"][start:stop], Rules()
            chances = seat._chances(observe(*seen), masks := action_mask(*seen))
            self.answers.chances[self._paper.moves_of(slice(start, stop))] = chances[masks]
            actions[:] = chances.argmax(axis=1)
        elif is_agent(seat) and _plays_its_values(seat):
            actions[:] = np.nanargmax(self._value(seat, np.arange(start, stop)), axis=1)
        else:
            asked = Rules(), stop - start, self._rows[start:stop]
            _core.answer(seat, asked, actions, int(self._paper.numbers[start]), False, self.poll)

    def _value(self, agent: Agent, chosen: NDArray[np.int64]) -> NDArray[np.float32]:
        """Notes the agent's own values in these questions, and gives them by action."""
        values = np.empty((len(chosen), ACTION_COUNT), np.float32)
        if len(chosen):
            rows = as_rows(Rules(), self._paper.states[chosen], rolls=self._rows["roll"][chosen])
            _core.value_states(rows.for_engine(), agent, values, self.poll)
            self.answers.values[self._paper.moves_of(chosen)] = values[~np.isnan(values)]
        return values

    def _blame(self, error: BaseException) -> None:
        """Raises, or forfeits the question at hand."""
        row = self._rows[self._done]
        never_ran = isinstance(error, RemoteError) and error.args[0] == "load"
        must_raise = never_ran or not self._forfeits
        if must_raise or len(self.answers.faults) < FAULTS_LISTED:
            game = game_at(row, Rules())
            if must_raise:
                raise bot_error(error, name_of(self._bot), game, " in the exam") from error
            kind, message, trace = describe(error)
            fault = Fault(kind, message, game.to_record(), trace, int(row["game"]))
            self.answers.faults.append(fault)
        self.answers.actions[self._done] = NO_ACTION
        self._done += 1


def _plays_its_values(agent: Agent) -> bool:
    """Whether it searches, and then takes the first of its best values: one search gives both."""
    is_costly = bool(agent.depth or agent.time_limit) or callable(agent.evaluator)
    return is_costly and agent.level not in ("random", "easy")
