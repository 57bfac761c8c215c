"""The rules in force, in a player's words, as csrc/engine/text/rulebook.c tells them."""

from typing import NamedTuple

from senet import _core
from senet._core import Rules


class Paragraph(NamedTuple):
    house: int
    """The house that it is about, or 0 for a topic such as "Walls"."""
    heading: str
    words: str


def paragraphs(rules: Rules) -> list[Paragraph]:
    return [Paragraph(*row) for row in _core.rulebook(rules)]


def marked_houses(rules: Rules) -> tuple[int, ...]:
    """The named houses, without those that these rules treat as any other."""
    return tuple(each.house for each in paragraphs(rules) if each.house)
