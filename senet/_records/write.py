"""Writing a game as a record. docs/records.md describes the format."""

from collections.abc import Iterable, Iterator

from senet import _core
from senet._base.files import StrPath, write_atomically
from senet._core import Game, Position
from senet._records.rules_text import rules_text

FORMAT = 1

Faces = tuple[int, int, int, int]


def to_record(game: Game) -> str:
    return "".join(f"{line}\n" for line in _lines(game))


def save(game: Game, path: StrPath) -> None:
    write_atomically(path, to_record(game).encode())


def ply_faces(game: Game) -> list[Faces | None]:
    """The four sticks of each ply so far; None for a scripted throw, or a die's."""
    numbers = range(game.throw_number - len(game.history), game.throw_number)
    return throw_faces(game, numbers)


def throw_faces(game: Game, numbers: Iterable[int]) -> list[Faces | None]:
    sticks, scripted = game.sticks if game.rules._faces(1) else None, len(game._script)
    return [sticks.faces(n) if sticks and n >= scripted else None for n in numbers]


def faces_text(faces: Faces) -> str:
    return "".join(map(str, faces))


def result_text(game: Game) -> str:
    return f"{game.winner or 'draw'} {game.outcome}"


def _lines(game: Game) -> Iterator[str]:
    position = game.start
    yield f"[senet {FORMAT}]"
    yield f"[rules {rules_text(game.rules)}]"
    yield f"[first {'throw' if game.opening_rolls else position.turn}]"
    if not game.opening_rolls and position != Position.start(game.rules, position.turn):
        yield f"[position {position}]"
    if game.max_plies != _core.DEFAULT_MAX_PLIES:
        yield f"[max_plies {game.max_plies}]"
    if game.seed:
        yield f"[seed {game.seed.hex()}]"
    if game._script:
        yield f"[rolls {' '.join(map(str, game._script))}]"
    for number, (move, faces) in enumerate(zip(game.history, ply_faces(game), strict=True), 1):
        shown = f" {faces_text(faces)}" if faces else ""
        yield f"{number}. {str(position.turn)[0]} {move.roll}{shown}: {move}"
        position = position.after(move)
    if game.is_over:
        yield f"[result {result_text(game)}]"
