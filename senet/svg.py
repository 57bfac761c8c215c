"""Pictures of positions and games."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Self

from senet._base.errors import missing_extra, wrong_type
from senet._base.files import StrPath, check_suffix, write_atomically
from senet._base.pickling import Saved
from senet._base.side import Side, SideLike
from senet._core import Agent, Evaluator, Game, Move, Position, check_flag, check_roll, check_whole
from senet._drawing import layout, pages
from senet._drawing.options import names_of, palette_of, sides_of
from senet._drawing.scene import Scene
from senet._play.bots import as_judge
from senet._records.narration import WATER, plies

__all__ = ["Picture", "Replay", "board"]

_Ranking = Agent | Evaluator | str | Mapping[Move, float] | Iterable[tuple[Move, float]]


def __dir__() -> list[str]:
    return __all__


class Picture(str):
    """The text of an SVG file, which draws itself in a notebook."""

    __slots__ = ()

    def _repr_svg_(self) -> str:
        return str(self)

    def save(self, path: StrPath) -> None:
        """Write an `.svg` file, or with the `video` extra a `.png`."""
        is_png = check_suffix(path, "a picture", (".svg", ".png")) == ".png"
        write_atomically(path, self._png() if is_png else self.encode())

    def _png(self) -> bytes:
        try:
            import resvg_py
        except ImportError as error:
            raise missing_extra(error, "A PNG", "video") from error
        # Its own last resort is Times, and without that it leaves the words out.
        return bytes(resvg_py.svg_to_bytes(str(self), serif_family="DejaVu Serif"))


class Replay(Saved):
    """What `Game.replay()` returns: it shows itself in a notebook, and saves as a web page."""

    _html: str
    _plies: int

    def __init__(self) -> None:
        raise TypeError("a Replay comes from Game.replay")

    @classmethod
    def _of(cls, html: str, plies: int) -> Self:
        self = cls.__new__(cls)
        self._html, self._plies = html, plies
        return self

    def __repr__(self) -> str:
        return f"<Replay of {self._plies} plies>"

    def _repr_html_(self) -> str:
        return self._html

    def save(self, path: StrPath) -> None:
        """Write an `.html` page that any browser opens."""
        check_suffix(path, "a replay", (".html", ".htm"))
        head = (
            f'{pages.head("Senet")}<meta name="color-scheme" content="light dark">'
            '<body style="max-width:752px;margin:3vh auto;padding:0 4px">'
        )
        write_atomically(path, (head + self._html).encode())


def board(
    subject: Position | Game,
    roll: int | None = None,
    *,
    theme: str = "light",
    width: int = layout.WIDTH,
    names: Sequence[str] | None = None,
    last_move: Move | bool | None = True,
    legal_moves: bool = False,
    threats: SideLike | bool = False,
    protected: SideLike | bool = False,
    walls: SideLike | bool = False,
    ranking: _Ranking | None = None,
) -> Picture:
    """Draw a position, or a game as it stands.

    Args:
        roll: what the sticks or the die show. A game brings its own.
        theme: `"light"` or `"dark"`.
        width: in pixels. The picture shrinks to fit a narrower page.
        names: the light player's and the dark player's.
        last_move: mark a game's last move, or the `Move` that led to a position.
        legal_moves: make the pieces that can move glow, and ring where they land. Needs a roll.
        threats: give the chance that the enemy's next throw can hit a piece.
        protected: put a shield by each protected piece.
        walls: draw blockades. These three take one side, or `True` for both.
        ranking: give each move's value for the mover, and an arrow for the best. Takes an
            `Agent`, a level's name, a `Network`, a `Table`, or scores of your own on any scale, as
            (move, score) pairs or a dict. Scores that all lie from 0 to 1 are shown as
            percentages. Needs a roll.
    """
    colours = palette_of(theme)
    width = check_whole(width, "width", 1, 10_000)
    if not isinstance(last_move, Move | bool | None):
        raise wrong_type("last_move", "a Move, True or False", last_move)
    legal_moves = check_flag(legal_moves, "legal_moves")
    origin: Position | Side = Side.LIGHT
    if isinstance(subject, Game):
        position, faces = subject.position, None
        if roll is None:
            roll, faces = subject.roll, subject.faces
    elif isinstance(subject, Position):
        position, faces = subject, None
        if roll is None and not position.is_over and (legal_moves or ranking is not None):
            raise ValueError("legal_moves and ranking need a roll: board(position, roll=3, ...)")
    else:
        raise wrong_type("what is drawn", "a Position or a Game", subject)

    if isinstance(last_move, Move):
        origin = _mover(last_move, position)
        if not _has_arrived(last_move, origin, position):
            raise ValueError(f"{last_move} cannot have been the last move in {position}")
    elif last_move and isinstance(subject, Game) and subject.history:
        origin, last_move, _ = plies(subject)[-1]

    scene = Scene(
        position,
        names=names_of(names, ("", "")),
        last_move=last_move if isinstance(last_move, Move) else None,
        origin=origin,
        shows_moves=legal_moves,
        threats=sides_of(threats, "threats"),
        protected=sides_of(protected, "protected"),
        walls=sides_of(walls, "walls"),
    )
    if roll is not None:
        scene.roll, scene.faces = check_roll(roll, position.rules), faces
        if ranking is not None and not position.is_over:
            scene.ranking = _labelled(_ranked(ranking, position, roll))
    return Picture(scene.svg(colours, width))


def _mover(move: Move, after: Position) -> Side:
    """Who made `move`, if it was no pass and led to `after`."""
    rules = after.rules
    if after.is_over:
        # The mover bore off its last piece, or captured the enemy's.
        return Side(bool(after.light) == move.is_off)
    was_frozen = move.source == WATER and rules.water == "choice"
    has_bonus = rules.throw_on_26 and move.target == 26 and not move.is_backward
    keeps_turn = (move.roll in rules.again or has_bonus) and not was_frozen
    return after.turn if keeps_turn else after.turn.other


def _has_arrived(move: Move, mover: Side, after: Position) -> bool:
    """Whether the piece that `move` shifted stands where it ended."""
    if move.is_pass:
        return True
    if move.is_off:
        return after.borne_off(mover) > 0
    if after.is_over and not (move.is_hit and after.rules.hit == "remove"):
        return False
    return move.target in (after.light, after.dark)[mover]


def _ranked(ranking: _Ranking, position: Position, roll: int) -> list[tuple[Move, float]]:
    if isinstance(ranking, Agent | Evaluator | str):
        return as_judge(ranking).rank(position, roll)
    try:
        pairs = ranking.items() if isinstance(ranking, Mapping) else ranking
        ranked = [(move, float(score)) for move, score in pairs]
    except (TypeError, ValueError, OverflowError):
        raise TypeError("ranking must be an Agent, a level's name or (move, score) pairs") from None
    for index, (move, score) in enumerate(ranked):
        if not isinstance(move, Move):
            raise wrong_type("a move in ranking", "a Move", move)
        if move not in position.legal_moves(roll):
            raise ValueError(f"ranking holds {move!r}, which is not legal with a {roll} here")
        if any(move == earlier for earlier, _ in ranked[:index]):
            raise ValueError(f"ranking holds {move} twice")
        if not math.isfinite(score):
            raise ValueError(f"ranking gives {move} the score {score}; a score must be finite")
    return sorted(ranked, key=lambda pair: -pair[1])


def _labelled(ranked: list[tuple[Move, float]]) -> list[tuple[Move, str]]:
    """As percentages if all may be chances, and else to four figures, so as to fit a house."""
    if all(0 <= score <= 1 for _, score in ranked):
        return [(move, f"{abs(score):.1%}") for move, score in ranked]
    return [(move, _short_number(score)) for move, score in ranked]


def _short_number(score: float) -> str:
    if abs(score) >= 1e6 or 0 < abs(score) < 0.01:
        digits, power = f"{score:.1e}".split("e")
        return f"{digits}e{int(power)}"
    return f"{score:.0f}" if abs(score) >= 1000 else f"{score + 0.0:.4g}"
