"""Games that reach the cap on plies, and rules under which every game does."""

import functools
import warnings

from senet import _core
from senet._base.setup import Setup
from senet._core import Agent
from senet._records.rules_text import rules_text

# The levels that try to finish a game, with no look-ahead, and how many games each gets.
_TRIALS = (("normal", 1), ("normal", 15), ("random", 16), ("hard", 16))


@functools.lru_cache(maxsize=256)
def is_endless(setup: Setup) -> bool:
    """Whether none of 48 games between quick levels ends, even with the usual cap if it is higher.

    Ordinary rules cost one short game.
    """
    start, by_throw, max_plies = setup
    roomy = start, by_throw, max(max_plies, _core.DEFAULT_MAX_PLIES)
    for number, (level, games) in enumerate(_TRIALS):
        bot = Agent(level, depth=0 if level == "hard" else None)
        *_, capped = _core.play_games(
            roomy, bot, bot, b"%d" % number, 0, games, False, None, None, None
        )
        if not all(capped):
            return False
    return True


def endless_words(setup: Setup) -> str:
    plies = max(setup[2], _core.DEFAULT_MAX_PLIES)
    return (
        f"Games do not end under {rules_text(setup[0].rules)}: every trial game was still going"
        f" after {plies:,} plies."
    )


def warn_if_endless(setup: Setup) -> None:
    """For a public function to call before it spends time on such games."""
    if is_endless(setup):
        warnings.warn(f"{endless_words(setup)} Expect draws at max_plies.", stacklevel=3)


def capped_words(capped: int, games: int) -> list[str]:
    """The remark on a result's capped games, if it has any."""
    one = capped == 1
    words = (
        f"{capped:,} of {games:,} {'game' if games == 1 else 'games'} {'was' if one else 'were'}"
        f" capped: {'it' if one else 'they'} reached max_plies, which counts as a draw."
    )
    return [words] if capped else []
