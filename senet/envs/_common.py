"""What all the adapters share: checks, a side's view of a position, and rendering."""

from __future__ import annotations

import operator
import warnings
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypeVar

import numpy as np

from senet._base.errors import IllegalMoveError, brief, unknown, wrong_type
from senet._base.setup import check_setup
from senet._core import ACTION_COUNT, FEATURE_SIZE, Move, Position, Rules
from senet._play.arrays import observe, outside_the_space

if TYPE_CHECKING:
    from numpy.typing import NDArray

Illegal: TypeAlias = Literal["lose", "raise"]
Frame: TypeAlias = "str | NDArray[np.uint8] | None"
Word = TypeVar("Word", bound=str)

RENDER_MODES = ("ansi", "rgb_array", "human")
RENDER_FPS = 2

#: The mask of a side that has nothing to play.
ONLY_PASS = np.arange(ACTION_COUNT) == 0

# Puts the features of one side in the order in which the other sees them.
_OTHER_SIDE = np.r_[30:60, 0:30, 61, 60]


def check_word(word: Word, what: str, words: Sequence[str]) -> Word:
    if not isinstance(word, str):
        raise wrong_type(what, f"one of {', '.join(map(repr, words))}", word)
    if word not in words:
        raise ValueError(unknown(what, word, words))
    return word


def check_render_mode(mode: str | None) -> str | None:
    return None if mode is None else check_word(mode, "render_mode", RENDER_MODES)


def check_action(action: Any) -> int:
    """One member of the action space. Anything else is a bug, so it never just loses a game."""
    if type(action) in (int, np.int64) and 0 <= action < ACTION_COUNT:
        return int(action)
    if shape := tuple(getattr(action, "shape", ())):
        raise ValueError(f"the action must be one number, not an array of shape {shape}")
    is_flag = isinstance(action, bool) or "bool" in str(getattr(action, "dtype", ""))
    try:
        number = None if is_flag else operator.index(action)
    except TypeError:
        number = None
    if number is None:
        hint = ": pass int(move)" if isinstance(action, Move) else ""
        given = getattr(action, "dtype", type(action).__name__)
        raise TypeError(f"the action must be a whole number, not {given}{hint}")
    if not 0 <= number < ACTION_COUNT:
        raise outside_the_space(number)
    return number


def game_is_over(advice: str, where: str = "") -> IllegalMoveError:
    return IllegalMoveError(f"{where}the game is over: {advice}", "game_over")


class Forfeits:
    """The base of every adapter: what an action outside the mask does."""

    _illegal: Illegal
    _warned: bool

    def _set_illegal(self, illegal: Illegal) -> None:
        self._illegal, self._warned = check_word(illegal, "illegal=", ("lose", "raise")), False

    def _allow_forfeit(self, error: IllegalMoveError) -> None:
        """Raise the error, unless the action is to lose the game."""
        if self._illegal == "raise":
            raise error
        if not self._warned:
            warnings.warn(
                f"an illegal action loses the game ({error}) Choose within the action mask, or pass"
                ' illegal="raise" to make this an error. This environment will not warn again.',
                stacklevel=3,
            )
            self._warned = True


class ResetOptions:
    """The base of the adapters whose `reset` takes options."""

    _told_of_options = False

    def _start_in(
        self, options: object, rules: Rules | tuple[Rules, ...], *others: str
    ) -> Position | None:
        """The position that the options name, if any. `others` are keys that the caller reads."""
        if options is None:
            return None
        if not isinstance(options, Mapping):
            raise wrong_type("options", "a dict", options)
        known = ("position", *others)
        if (ignored := [key for key in options if key not in known]) and not self._told_of_options:
            warnings.warn(
                f"reset() ignores the options {brief(ignored)}: it takes {' and '.join(known)}."
                " This environment will not warn again.",
                stacklevel=3,
            )
            self._told_of_options = True
        if (start := options.get("position")) is None:
            return None
        if isinstance(rules, tuple):
            raise ValueError("games that draw their rules from a list cannot start from a position")
        start = Position.parse(start, rules) if isinstance(start, str) else start
        return check_setup(rules, None, start, 1)[0]


def seen_by(side: int, position: Position, roll: int | None) -> NDArray[np.float32]:
    """A row of `senet.observe` with this side's pieces first, and no roll but its own."""
    row: NDArray[np.float32] = observe([position], [roll or 1])[0]
    if side != position.turn:
        row[:FEATURE_SIZE] = row[_OTHER_SIDE]
    if side != position.turn or not roll:
        row[FEATURE_SIZE:] = 0
    return row


def draw(mode: str | None, position: Position, roll: int | None) -> Frame:
    """What `render` gives in this mode. The mode "human" prints the text."""
    if mode is None:
        warnings.warn('render() needs a render_mode, such as "ansi"', stacklevel=3)
        return None
    if mode == "rgb_array":
        from senet.envs._rgb_array import rgb_array

        return rgb_array(position, roll or None)
    text = position.diagram() + (f"\nroll in hand: {roll}" if roll else "")
    if mode == "ansi":
        return text
    print(text, end="\n\n")
    return None
