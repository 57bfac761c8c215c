"""The one way in which a result becomes text, JSON and HTML."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import senet
from senet._base.errors import printable
from senet._base.pickling import Saved
from senet._core import Rules
from senet._drawing import cards
from senet._records.rules_text import rules_text


class Result(Saved):
    """The base of results. A subclass says what it holds, and this class prints and draws it."""

    def _origin(self) -> tuple[Rules | None, bytes | None]:
        """The rules and the seed, where it has one of each."""
        raise NotImplementedError

    def _figures(self) -> dict[str, Any]:
        """What `to_dict` holds after its heading, as anything that `plain` takes."""
        raise NotImplementedError

    def _lines(self) -> Iterable[str]:
        """The result in words."""
        raise NotImplementedError

    def _card(self) -> Iterable[str]:
        """The result as parts of a notebook's card, made with `cards`."""
        headline, *rest = self._lines()
        return cards.heading(headline), *map(cards.note, rest)

    def _remarks(self) -> Iterable[str]:
        """The sentences that follow it in print and on its card, such as warnings."""
        return ()

    def to_dict(self) -> dict[str, Any]:
        """The result as plain JSON values, with the package's version, the rules and the seed.

        This is what `--json` prints. The seed is text that can be given back as `seed=`.
        """
        rules, seed = self._origin()
        heading = {"version": senet.__version__, "rules": rules, "seed": seed}
        return {name: plain(value) for name, value in (heading | self._figures()).items()}

    def __repr__(self) -> str:
        return "\n".join(map(printable, [*self._lines(), *self._remarks()]))

    def _repr_html_(self) -> str:
        return cards.card(*self._card(), *map(cards.note, self._remarks()))


def plain(value: object) -> Any:
    """A value as JSON can hold it. NaN is None, and a move, position or side is its text."""
    if value is None or type(value) in (bool, int):
        return value
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, Mapping):
        return {str(name): plain(each) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [plain(each) for each in value]
    if isinstance(value, Result):
        return value.to_dict()
    if isinstance(value, Rules):
        return rules_text(value)
    return value.decode("latin-1") if isinstance(value, bytes) else str(value)


def counted(count: int, noun: str) -> str:
    """As in "1 game" and "2,000 games"."""
    return f"{count:,} {noun}{'s' * (count != 1)}"
