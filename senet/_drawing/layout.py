"""Where things are, in the picture's own units."""

Point = tuple[float, float]

WIDTH, HEIGHT = 720, 416
BOX_HEIGHT = 316
MARGIN = 40
HOUSE_WIDTH, HOUSE_HEIGHT = 64, 72
ROW_GAP = 10

WELL_TOP, WELL_WIDTH, WELL_HEIGHT = 326, 232, 76
WELL_LEFT = (28, WIDTH - 28 - WELL_WIDTH)
HOME_SCALE = 0.78
MOST_PIECES = 10


def corner(house: int) -> Point:
    """The top left of a house."""
    row, step = divmod(house - 1, 10)
    column = 9 - step if row == 1 else step
    return MARGIN + column * HOUSE_WIDTH, MARGIN + row * (HOUSE_HEIGHT + ROW_GAP)


def middle(house: int) -> Point:
    """The middle of a piece that stands on a house."""
    x, y = corner(house)
    return x + HOUSE_WIDTH / 2, y + 42


def _home_step(pieces: int) -> int:
    return min(40, (WELL_WIDTH - 16) // pieces)


def home_scale(pieces: int) -> float:
    """The size of a piece in a well, where eight or more have to shrink."""
    return min(HOME_SCALE, round(_home_step(pieces) / 35, 2))


def home(side: int, count: int, pieces: int) -> Point:
    """The middle of the piece that a side bears off after `count` others, of `pieces` in all."""
    step = _home_step(pieces)
    return WELL_LEFT[side] + WELL_WIDTH / 2 + (count - (pieces - 1) / 2) * step, WELL_TOP + 50


def middles(pieces: int) -> list[int]:
    """The `Layout` of csrc/engine/picture/arrows.h: x and y in tenths, for each house and slot."""
    slots = [home(side, slot, pieces) for side in (0, 1) for slot in range(MOST_PIECES)]
    points = [(0.0, 0.0), *map(middle, range(1, 31)), *slots]
    return [round(10 * part) for point in points for part in point]
