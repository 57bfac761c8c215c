"""Games that reach the cap on plies, and rules under which every game does."""

import functools
import warnings

from senet import _core
from senet._base.setup import Setup
from senet._records.rules_text import rules_text


@functools.lru_cache(maxsize=256)
def is_endless(setup: Setup) -> bool:
    """Whether no trial game ends: see csrc/engine/play/endless.h."""
    return _core.is_endless(setup)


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
