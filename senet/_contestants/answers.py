"""How a Python bot is asked in its own process, so that an Agent or a Policy plays as anywhere."""

from __future__ import annotations

import contextlib
from typing import TYPE_CHECKING, Literal, TypeAlias

import numpy as np

from senet import _core, states
from senet._core import ACTION_COUNT, Rules
from senet._play import plies
from senet._play.bots import Bot, Policy, is_agent, is_sampler
from senet._play.state_rows import as_rows

if TYPE_CHECKING:
    from numpy.typing import NDArray

#: What a bot can tell of every legal move: an Agent's value, or a sampling Policy's probability.
Assessment: TypeAlias = Literal["values", "chances"]


def choose(bot: Bot, rules: Rules, rows: plies.Plies, actions: memoryview, is_timed: bool) -> None:
    """Write an action for each row. A move can only be timed if it is asked for alone."""
    is_random_level = is_agent(bot) and bot.level in ("random", "easy")
    if (is_agent(bot) or isinstance(bot, Policy)) and not (is_timed or is_random_level):
        with contextlib.suppress(Exception):  # asking for each alone shows which one fails
            _choose_together(bot, rules, rows, memoryview(chosen := bytearray(len(rows))))
            actions[:] = chosen
            return
    if is_random_level or is_sampler(bot):
        for index in range(len(rows)):
            _choose_together(bot, rules, rows[index : index + 1], actions[index : index + 1])
    else:
        _core.answer(bot, (rules, len(rows), rows), actions, 0, True, None)


def _choose_together(bot: Bot, rules: Rules, rows: plies.Plies, actions: memoryview) -> None:
    """In a match, a row's `game` holds the random bits for that choice. Elsewhere it is 0."""
    bits = rows["game"].astype(np.uint64)
    if is_sampler(bot):
        words = bits << np.uint64(32) if bits.any() else None
        actions[:] = bot._act(*_observed(rules, rows), words).astype(np.uint8).tobytes()
    else:
        _core.answer(bot, (rules, len(rows), rows), actions, int(bits[0]), not bits[0], None)


def assessment_of(bot: Bot) -> Assessment | None:
    if is_sampler(bot):
        return "chances"
    return "values" if is_agent(bot) and bot.level != "random" else None


def assess(bot: Bot, rules: Rules, rows: plies.Plies) -> NDArray[np.float64]:
    """The bot's assessment of each action in each row."""
    if is_sampler(bot):
        return bot._chances(*_observed(rules, rows))
    assert is_agent(bot)
    values = np.empty((len(rows), ACTION_COUNT), np.float32)
    asked = as_rows(rules, _states_in(rows), rolls=rows["roll"])
    _core.value_states(asked.for_engine(), bot, values, None)
    return values.astype(np.float64)


def _observed(rules: Rules, rows: plies.Plies) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
    seen = _states_in(rows), rows["roll"], rules
    return states.observe(*seen), states.action_mask(*seen)


def _states_in(rows: plies.Plies) -> NDArray[np.uint32]:
    return np.stack([rows["light"], rows["dark"], rows["word"]], axis=-1)
