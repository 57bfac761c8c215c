"""A board as pixels, for the environments' `rgb_array`."""

import io

import numpy as np
from numpy.typing import NDArray

from senet._base.errors import missing_extra
from senet._core import Game, Position
from senet._drawing import layout, palette
from senet.svg import board

# Video encoders want sides that divide by 16.
WIDTH, HEIGHT = 768, 464


def rgb_array(subject: Position | Game, roll: int | None = None) -> NDArray[np.uint8]:
    """`senet.svg.board(subject, roll)` on a plain ground, shaped (HEIGHT, WIDTH, 3)."""
    try:
        import resvg_py
        from PIL import Image
    except ImportError as error:
        raise missing_extra(error, "rgb_array", "video") from error
    left, top = (WIDTH - layout.WIDTH) // 2, (HEIGHT - layout.HEIGHT) // 2
    framed = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}">'
        f'<g transform="translate({left} {top})">{board(subject, roll)}</g></svg>'
    )
    png = resvg_py.svg_to_bytes(framed, background=palette.LIGHT.page, skip_system_fonts=True)
    return np.array(Image.open(io.BytesIO(png)).convert("RGB"))
