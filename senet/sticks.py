"""The four sticks, as plain functions. They agree bit for bit with CPAN's Game::Senet::Sticks.

A *throw* is the number of light faces, 0 to 4. A *roll* is its worth in houses, 1 to 5 under
the classic rules, as here. `Rules.rolls` and `Rules.again` tell of other dice.
"""

from collections.abc import Sequence

from senet import _core
from senet._base.errors import wrong_type
from senet._base.setup import Seed

__all__ = ["extra_throw", "light_of", "roll_for", "roll_of", "throw_for"]


def __dir__() -> list[str]:
    return __all__


def throw_for(seed: Seed, n: int) -> tuple[int, int, int, int]:
    """The four faces of the seed's throw number `n`: 1 for light."""
    return _sticks(seed).faces(n)


def roll_for(seed: Seed, n: int) -> int:
    """The roll, 1 to 5, of the seed's throw number `n`."""
    return _sticks(seed).roll(n)


def light_of(faces: Sequence[int]) -> int:
    """The throw, 0 to 4, that four faces make."""
    if isinstance(faces, str | bytes | set | dict) or not hasattr(faces, "__len__"):
        raise wrong_type("faces", "a sequence of four 0s and 1s", faces)
    if len(faces) != 4:
        raise ValueError(f"a throw has four faces, not {len(faces)}")
    return sum(_core.check_whole(face, "a face", 0, 1) for face in faces)


def roll_of(throw: int) -> int:
    """The roll that a throw is worth: the same number, but 5 for a throw of 0."""
    return _core.check_whole(throw, "a throw (the number of light faces)", 0, 4) or 5


def extra_throw(roll: int) -> bool:
    """Whether the same side throws again after playing this roll: a 1, 4 or 5."""
    return bool(_core.EXTRA_THROW_ROLLS >> _core.check_roll(roll) & 1)


def _sticks(seed: Seed | None) -> _core.Sticks:
    if seed is None:
        raise TypeError("a seed is needed, not None; senet.Sticks().seed is a fresh one")
    return _core.Sticks(seed)
