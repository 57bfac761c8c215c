"""A game as a page that steps through it, with no kernel and no network."""

import base64
import gzip
import json
from collections.abc import Iterator, Sequence

from senet._base.errors import printable
from senet._base.side import SideLike
from senet._core import Game
from senet._drawing import layout, palette, web
from senet._drawing.lettering import escape
from senet._drawing.options import PAGE_THEMES, names_of, sides_of, theme_of
from senet._drawing.scene import Scene, opening_tag
from senet._records import narration
from senet._records.write import ply_faces
from senet.svg import Replay


def replay(
    game: Game,
    *,
    names: Sequence[str] | None = None,
    theme: str = "auto",
    threats: SideLike | bool = False,
    protected: SideLike | bool = False,
    walls: SideLike | bool = False,
) -> Replay:
    """The options are those of `senet.svg.board`; the theme `"auto"` follows the page."""
    scene = Scene(
        game.start,
        names=names_of(names, ("", "")),
        threats=sides_of(threats, "threats"),
        protected=sides_of(protected, "protected"),
        walls=sides_of(walls, "walls"),
    )
    # Frames differ in a few fragments, so each fragment is stored once and named by its number.
    parts: dict[str, int] = {}
    page = {
        "theme": theme_of(theme, PAGE_THEMES),
        "css": web.style_sheet("replay"),
        "markup": web.markup("replay"),
        "tag": opening_tag(layout.HEIGHT, layout.WIDTH, "Senet board"),
        "frames": [
            [parts.setdefault(part, len(parts)) for part in frame]
            for frame in _frames(game, scene, names_of(names, narration.SIDE_NAMES))
        ],
        "parts": list(parts),
    }
    packed = gzip.compress(json.dumps(page, separators=(",", ":")).encode(), mtime=0)

    # The scene now shows the end. Where scripts are barred, that picture is all there is.
    still = scene.svg(palette.THEMES.get(theme, palette.LIGHT))
    return Replay._of(
        f'<senet-replay data-game="{base64.b64encode(packed).decode()}">'
        f'<img alt="{escape(scene.description())}" style="max-width:100%" '
        f'src="data:image/svg+xml;base64,{base64.b64encode(still.encode()).decode()}">'
        f"</senet-replay><script>(() => {{\n{web.script('replay')}}})()</script>",
        len(game.history),
    )


def _frames(game: Game, scene: Scene, names: tuple[str, str]) -> Iterator[list[str]]:
    """Take `scene` through the game. A frame is a caption, the motions and the layers."""
    plies, faces = narration.plies(game), ply_faces(game)
    caption = narration.describe_opening(game, names) or f"{names[game.start.turn]} to throw."
    for played in range(len(plies) + 1):
        if played:
            ply = plies[played - 1]
            scene.before, scene.last_move, scene.position = ply
            scene.roll, scene.faces = ply.move.roll, faces[played - 1]
            caption = narration.describe_ply(ply, names)
        if played == len(plies) and game.is_over:
            caption = f"{caption if played else ''} {narration.describe_result(game, names)}"
        yield [printable(caption), json.dumps(scene.motions()), *scene.layers(palette.PAGE)]
