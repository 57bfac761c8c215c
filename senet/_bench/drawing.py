"""Pictures: a board in the middle of a game, and a whole game's replay."""

from collections.abc import Callable, Iterator

import senet
from senet._bench import Figure, rate
from senet.svg import board


def measure(seconds: float) -> Iterator[Figure]:
    finished = senet.play("normal", "normal", seed=0)
    game = finished.copy()
    while len(game.history) > len(finished.history) // 2 or len(game.legal_moves) < 2:
        game.undo()
    ranking = senet.Agent("normal").rank(game.position, game.legal_moves[0].roll)

    def marked() -> str:
        return board(
            game, legal_moves=True, threats=True, protected=True, walls=True, ranking=ranking
        )

    def milliseconds(draw: Callable[[], object]) -> float:
        return 1000 / rate(lambda: bool(draw()), seconds)

    yield Figure("board_svg_ms", "a board as SVG", milliseconds(lambda: board(game)), "ms")
    yield Figure("marked_board_svg_ms", "the same with every mark", milliseconds(marked), "ms")
    label = f"the replay of a game of {len(finished.history)} plies"
    yield Figure("replay_ms", label, milliseconds(finished.replay), "ms")
    yield Figure("replay_kb", "its size", len(finished.replay()._repr_html_()) / 1000, "kB")
