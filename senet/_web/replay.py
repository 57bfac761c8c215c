"""A game as a page that steps through it, with no kernel and no network."""

import base64
from collections.abc import Sequence

from senet._base.errors import printable
from senet._base.side import SideLike
from senet._core import Game
from senet._drawing import palette
from senet._drawing.lettering import escape
from senet._drawing.options import PAGE_THEMES, names_of, sides_of, theme_of
from senet._drawing.scene import Scene
from senet._records import narration
from senet._web import assets, sources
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
        game.position,
        names=names_of(names, ("", "")),
        threats=sides_of(threats, "threats"),
        protected=sides_of(protected, "protected"),
        walls=sides_of(walls, "walls"),
    )
    shown = {
        "record": game.to_record(),
        "names": [printable(name) for name in scene.names],
        "theme": theme_of(theme, PAGE_THEMES),
        "marks": {"threats": scene.threats, "protected": scene.protected, "walls": scene.walls},
    }

    # Where scripts are barred, a picture of the end is all there is.
    if plies := narration.plies(game):
        scene.origin, scene.last_move, _ = plies[-1]
        scene.roll, scene.faces = plies[-1].move.roll, game._last_faces
    colours = palette.THEMES.get(theme, palette.LIGHT)
    still, (_, description) = scene.svg(colours), scene.composed(colours)
    return Replay._of(
        f'<senet-replay-3 data-game="{assets.pack(shown)}" data-assets="{assets.for_replays()}">'
        f'<img alt="{escape(description)}" style="max-width:100%" '
        f'src="data:image/svg+xml;base64,{base64.b64encode(still.encode()).decode()}">'
        f"</senet-replay-3><script>(() => {{\n{sources.bundle('replay')}}})()</script>",
        len(game.history),
    )
