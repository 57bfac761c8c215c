"""Checks of the options that pictures, replays and the widget share."""

from collections.abc import Sequence

import numpy as np

from senet._base.errors import unknown, wrong_type
from senet._base.side import SIDES, Side, SideLike
from senet._core import check_side
from senet._drawing.lettering import shorten
from senet._drawing.palette import THEMES, Palette

PAGE_THEMES = ("auto", *THEMES)
_NAME_ROOM = 80


def names_of(names: Sequence[str] | None, default: tuple[str, str]) -> tuple[str, str]:
    """Light's name and dark's; an empty one gives way to the default."""
    if names is None:
        return default
    if isinstance(names, str) or not isinstance(names, Sequence):
        raise wrong_type("names", "a pair, light's and dark's", names)
    if len(names) != 2:
        raise ValueError(f"names must be a pair, light's and dark's, not {len(names)} of them")
    for name in names:
        if not isinstance(name, str):
            raise wrong_type("a name", "a str", name)
    return shorten(names[0], _NAME_ROOM) or default[0], shorten(names[1], _NAME_ROOM) or default[1]


def sides_of(choice: SideLike | bool, option: str) -> tuple[Side, ...]:
    if isinstance(choice, bool | np.bool_):
        return SIDES if choice else ()
    return (check_side(choice, option),)


def theme_of(theme: str, themes: tuple[str, ...]) -> str:
    if not isinstance(theme, str):
        raise wrong_type("theme", " or ".join(map(repr, themes)), theme)
    if theme not in themes:
        raise ValueError(unknown("theme", theme, themes))
    return theme


def palette_of(theme: str) -> Palette:
    return THEMES[theme_of(theme, tuple(THEMES))]
