"""Pgx states as pictures, also for `pgx.save_svg` and `pgx.save_svg_animation`."""

import base64
import math
from typing import Any, NamedTuple

import numpy as np
from pgx._src import visualizer

from senet import states, svg
from senet._core import Rules
from senet._drawing.layout import HEIGHT, WIDTH


class Grid(NamedTuple):
    svg: str
    size: tuple[float, float]


def grid(packed: Any, rolls: Any, rules: Rules, theme: str | None, scale: float | None) -> Grid:
    """A board for each state. The theme and the scale default to Pgx's settings."""
    theme = theme or visualizer.global_config.color_theme
    scale = visualizer.global_config.scale if scale is None else scale
    positions = states.unpack(np.reshape(packed, (-1, 3)), rules)
    columns = math.ceil(math.sqrt(len(positions)))
    across, down = columns * WIDTH, math.ceil(len(positions) / columns) * HEIGHT
    cells = "".join(
        f'<svg x="{i % columns * WIDTH}" y="{i // columns * HEIGHT}" width="{WIDTH}"'
        f' height="{HEIGHT}">{svg.board(position, roll=roll or None, theme=theme)}</svg>'
        for i, (position, roll) in enumerate(zip(positions, np.ravel(rolls).tolist(), strict=True))
    )
    whole = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {across} {down}"'
        f' width="{across * scale}" height="{down * scale}">{cells}</svg>'
    )
    return Grid(whole, (across * scale, down * scale))


def register(state_class: type) -> None:
    """Pgx draws only the games that it names, with no way to add one, so this wraps its method."""
    draw_others = visualizer.Visualizer.get_dwg

    def get_dwg(self: Any, states: Any) -> Any:
        if not issubclass(type(states), state_class):
            return draw_others(self, states)
        looks = self.config["COLOR_THEME"], self.config["SCALE"]
        picture, size = grid(states.packed, states.roll, states._rules, *looks)
        drawing = visualizer.svgwrite.Drawing(size=size)
        address = f"data:image/svg+xml;base64,{base64.b64encode(picture.encode()).decode()}"
        drawing.add(drawing.g()).add(drawing.image(address, size=size))
        return drawing

    visualizer.Visualizer.get_dwg = get_dwg
