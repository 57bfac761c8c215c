"""The course of a game: light's chance to win, ply by ply."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from senet._drawing import pieces
from senet._drawing.layout import WIDTH, Point
from senet._drawing.lettering import number
from senet._drawing.palette import CARNELIAN, DARK, GOLD, IVORY, Palette
from senet._drawing.scene import document

_HEIGHT = 272
_LEFT, _RIGHT, _TOP, _BOTTOM = 74, 696, 24, 232


def win_chances(
    values: Sequence[float], end: float, flagged: Sequence[int], palette: Palette
) -> str:
    """`values[n]` is light's after n plies, and `end` after any resignation.

    The plies in `flagged` get pins, numbered from 1.
    """
    plies = max(len(values) - 1, 1)

    def x_of(played: int) -> float:
        return _LEFT + (_RIGHT - _LEFT) * played / plies

    def y_of(value: float) -> float:
        return _BOTTOM - (_BOTTOM - _TOP) * value

    points = [(x_of(played), y_of(value)) for played, value in enumerate(values)]
    points += [(_RIGHT, points[-1][1]), (_RIGHT, y_of(end))]
    even = y_of(0.5)
    curve = "M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in points)

    def lead(limit: Callable[[float, float], float], colour: str) -> str:
        """The area between the curve and the even line, on one side of that line."""
        edge = "".join(f"L{x:.1f} {limit(y, even):.1f}" for x, y in _with_crossings(points, even))
        return f'<path d="M{_LEFT} {even:g}{edge}V{even:g}z" fill="{colour}"/>'

    field = f'x="{_LEFT}" y="{_TOP}" width="{_RIGHT - _LEFT}" height="{_BOTTOM - _TOP}"'
    quarters = "".join(f"M{_LEFT} {y_of(value):g}H{_RIGHT}" for value in (0.25, 0.75))
    drawn = [
        f'<rect x="1" y="1" width="{WIDTH - 2}" height="{_HEIGHT - 2}" rx="18" '
        f'fill="{palette.wood}" stroke="{GOLD}" stroke-opacity=".35"/>',
        f'<rect {field} fill="{DARK.tile}"/>',
        lead(min, IVORY),
        lead(max, palette.spool),
        f'<g stroke="#8fb8ad"><path d="{quarters}" stroke-dasharray="1 5"/>'
        f'<path d="M{_LEFT} {even:g}H{_RIGHT}"/></g>',
        f'<path class="curve" d="{curve}" fill="none" stroke="{GOLD}" stroke-width="1.6"/>',
        f'<rect {field} fill="none" stroke="{GOLD}" stroke-width="1.5"/>',
        number("50%", 42, even, 13, IVORY),
    ]
    for side, y in enumerate((_TOP + 25, _BOTTOM - 25)):
        drawn.append(
            f'<circle cx="40" cy="{y}" r="24" fill="{palette.well}"/>'
            f'<g transform="translate(40 {y - 1})scale(.72)">{pieces.shape(side, palette)}</g>'
        )
    for played in range(0, len(values), _tick_step(plies)):
        drawn.append(f'<path d="M{x_of(played):.1f} {_BOTTOM}v5" stroke="{GOLD}"/>')
        drawn.append(number(str(played), x_of(played), _BOTTOM + 19, 13, IVORY))
    drawn += _pins([points[played] for played in flagged])

    words = (
        f"Light's chance to win over {len(values) - 1} plies: {values[0]:.0%} at the start, "
        f"{min(values):.0%} at its lowest, {max(values):.0%} at its highest, "
        f"{end:.0%} at the end."
    )
    return document(drawn, _HEIGHT, WIDTH, words)


def _with_crossings(points: Sequence[Point], level: float) -> Iterator[Point]:
    yield points[0]
    for (x0, y0), (x1, y1) in pairwise(points):
        if (y0 - level) * (y1 - level) < 0:
            yield x0 + (x1 - x0) * (level - y0) / (y1 - y0), level
        yield x1, y1


def _tick_step(plies: int) -> int:
    steps = (int(digit + "0" * zeros) for zeros in range(10) for digit in "125")
    return next(step for step in steps if plies <= 10 * step)


def _pins(points: Sequence[Point]) -> list[str]:
    """Numbered discs on stalks, each at the nearest height where it hides no other, if any."""
    stalks, discs = [], []
    heads: list[Point] = []
    heights = range(_TOP + 14, _BOTTOM - 13, 2)
    for rank, (x, y) in enumerate(points, 1):
        free = [
            head
            for head in heights
            if abs(head - y) >= 26 and all(abs(x - a) > 23 or abs(head - b) > 23 for a, b in heads)
        ]
        head = min(free or heights, key=lambda height: abs(height - y + 4))
        heads.append((x, head))
        stalks.append(
            f'<path d="M{x:.1f} {y:.1f}V{head}" stroke="#e0734f" stroke-width="1.6"/>'
            f'<circle cx="{x:.1f}" cy="{y:.1f}" r="3" fill="{CARNELIAN}" stroke="{IVORY}"/>'
        )
        discs.append(
            f'<circle class="pin" cx="{x:.1f}" cy="{head}" r="11" fill="{CARNELIAN}" '
            f'stroke="{IVORY}"/>{number(str(rank), x, head, 11.5, IVORY)}'
        )
    return stalks + discs
