"""The exact best reply to a fixed bot, in a game of up to three pieces a side."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from senet import _core
from senet._base.machine import free_memory
from senet._base.pickling import public
from senet._base.progress import Progress, ProgressArgument
from senet._base.setup import RulesLike
from senet._core import Position, Rules
from senet._drawing.result import Result
from senet._exact.layers import size_text
from senet._judging.survey import MAX_PIECES, ROLL_PLACES, SUCCESSORS, Survey
from senet._parallel.workers import Report, Workers
from senet._play import plies
from senet._play.bots import BotLike, RemoteBot, as_bot, is_agent, name_of
from senet._records.rules_text import rules_text

if TYPE_CHECKING:
    from numpy.typing import NDArray

# As in csrc/engine/solve/response/.
RESULT_COUNT, RANK_BITS = 3, 2
USUAL_SWEEPS = 20


@public
class BestResponse(RemoteBot, Result):
    """What `best_response` gives: a bot, which plays either colour, with its exact score."""

    against: str
    """The name of the bot that it answers."""
    rules: Rules
    light_score: float
    """Its expected score against that bot as light, who throws first. A draw is worth a half."""
    dark_score: float

    # As light, and as dark if that differs: which of the legal moves it plays in each position.
    _ranks: tuple[bytes, ...]

    def __init__(self) -> None:
        raise TypeError("a BestResponse comes from senet.best_response")

    @property
    def score(self) -> float:
        """Its expected score over both colours. No bot scores more against that one."""
        return (self.light_score + self.dark_score) / 2

    @property
    def __name__(self) -> str:
        return f"the best response to {self.against}"

    def _answer(self, rules: Rules, rows: bytearray, actions: bytearray) -> None:
        if rules != self.rules:
            raise ValueError(f"this response is for {self.rules!r}, not {rules!r}")
        asked = np.frombuffer(rows, plies.ROW)
        numbers, legal = _numbers_and_moves(rules, asked)
        light, dark = (np.frombuffer(self._ranks[side], "<u2")[numbers] for side in (0, -1))
        places = np.minimum(asked["roll"], ROLL_PLACES) - 1
        ranks = np.where(plies.sides(asked), dark, light) >> RANK_BITS * places & 3
        for skipped in range(MAX_PIECES - 1):
            legal &= legal - (ranks > skipped)
        np.frombuffer(actions, np.uint8)[:] = np.bitwise_count((legal ^ (legal - 1)) >> 1)

    def _connection(self, poll: Callable[[], object]) -> Self:
        return self

    def _end(self) -> str:
        return ""

    def _origin(self) -> tuple[Rules, None]:
        return self.rules, None

    def _figures(self) -> dict[str, Any]:
        names = "against", "score", "light_score", "dark_score"
        return {name: getattr(self, name) for name in names}

    def _lines(self) -> list[str]:
        return [
            f"{self.__name__} scores {self.score:.2%}",
            f"{self.light_score:.2%} as light and {self.dark_score:.2%} as dark,"
            f" under {rules_text(self.rules)}",
        ]


@public
def best_response(
    bot: BotLike,
    rules: RulesLike,
    *,
    threads: int | None = None,
    progress: ProgressArgument = None,
) -> BestResponse:
    """The bot that scores most against this one, for any rules with up to three pieces a side.

    Perfect play assumes a perfect opponent. This also sets the traps that this bot falls into.
    Endless play is a draw. Three pieces need about 1 GiB, and what cannot fit is refused at once.

    bot: it is asked about every position and roll, so its move must depend on those alone. The
        chances of `random`, `easy` and a Policy that samples are taken exactly. Any other bot that
        is seen to give two answers is refused.

    `threads` and `progress` are as for `solve`.
    """
    bot, rules = as_bot(bot, "bot"), Rules(rules)
    if rules.pieces > MAX_PIECES:
        raise ValueError(
            f"a best response takes up to {MAX_PIECES} pieces a side, not {rules.pieces}:"
            f" give the rules pieces={MAX_PIECES} or fewer"
        )
    if is_agent(bot) and bot.time_limit:
        raise ValueError(
            "an Agent with a time_limit does not always play the same move: give it a depth instead"
        )
    survey = Survey(bot, rules, Workers(threads, None, [bot]))
    starts = np.frombuffer(_core.stage_starts(rules), np.uint32).tolist()
    stages = [range(start, stop) for start, stop in pairwise(starts)]
    total, sides = starts[-1], (0, 1) if survey.sees_colours else (0,)
    _check_memory(stages, survey)
    with Progress(progress, (survey.tables + 2 * len(sides)) * total, "positions") as bar:
        if is_agent(bot):
            bot._prepare(Position.start(rules))
        survey.tabulate(total, bar.update)
        solved = []
        for side in sides:
            before = (survey.tables + 2 * side) * total
            solved.append(_solve(rules, stages, survey, side, lambda n: bar.update(before + n)))  # noqa: B023

    response = BestResponse.__new__(BestResponse)
    response.against, response.rules = name_of(bot), rules
    response.light_score, response.dark_score = solved[0][1][0], solved[-1][1][1]
    response._ranks = tuple(ranks for ranks, _ in solved)
    return response


def _check_memory(stages: list[range], survey: Survey) -> None:
    # For each position: two values, ranks for two colours and a copy, and an Agent's own value.
    needed = (8 + 6 + 4 * bool(survey.tables)) * stages[-1].stop
    needed += SUCCESSORS.itemsize * max(map(len, stages))
    if needed > (free := free_memory()):
        raise MemoryError(
            f"this best response needs {size_text(needed)} of memory, and only {size_text(free)}"
            " is free"
        )


def _solve(
    rules: Rules, stages: list[range], survey: Survey, side: int, report: Report
) -> tuple[bytes, list[float]]:
    """A responder's moves on that side, and the start's value where it and where the bot throws.

    It reports each position twice: as its moves are listed, and as it is solved.
    """
    total = stages[-1].stop
    values, ranks = np.zeros((total + RESULT_COUNT, 2), np.float32), np.zeros(total, np.uint16)
    for number, stage in enumerate(stages):
        if not stage:
            continue

        def listing(done: float, stage: range = stage) -> None:
            report(2 * stage.start + done)

        def sweeping(sweeps: int, stage: range = stage) -> None:
            listing(len(stage) + len(stage) * sweeps // (sweeps + USUAL_SWEEPS // 2))

        successors = survey.successors(stage, 1 - side, listing)
        _core.solve_stage(rules, number, successors, values, ranks, sweeping)
        del successors
        report(2 * stage.stop)
    start = np.frombuffer(plies.row_of(Position.start(rules), 1), plies.ROW)
    [start_number], _ = _numbers_and_moves(rules, start)
    return ranks.astype("<u2", copy=False).tobytes(), values[start_number].tolist()


def _numbers_and_moves(
    rules: Rules, rows: plies.Plies
) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
    """Each row's position's number, and its legal actions as bits."""
    out = np.empty((len(rows), 2), np.uint32)
    _core.number_plies(rules, len(rows), rows, out)
    return out[:, 0], out[:, 1]
