"""The two sides."""

import enum
from typing import Final, Literal, TypeAlias

from senet._base.pickling import public


@public
class Side(enum.IntEnum):
    """LIGHT is 0 and DARK is 1. Both are true, so that `if game.winner:` works."""

    LIGHT = 0
    DARK = 1

    @property
    def other(self) -> "Side":
        """The other side."""
        return SIDES[1 - self]

    def __bool__(self) -> bool:
        return True

    def __str__(self) -> str:
        return self.name.lower()

    def __format__(self, spec: str) -> str:
        return format(int(self) if spec.endswith("d") else str(self), spec)

    def __repr__(self) -> str:
        return f"senet.{self.name}"


LIGHT: Final = Side.LIGHT
DARK: Final = Side.DARK
SIDES: Final = (LIGHT, DARK)

SideLike: TypeAlias = Side | int | Literal["light", "dark"]
First: TypeAlias = SideLike | Literal["throw"] | None
