"""How the games of a match or a batch start."""

from typing import TypeAlias

from senet import _core
from senet._base.side import First
from senet._core import Game, Position, Rules

RulesLike: TypeAlias = Rules | str | None
Seed: TypeAlias = bytes | bytearray | str | int

# (the start, whether the sides throw for it, max_plies). A plain tuple, because pickles hold it.
Setup: TypeAlias = tuple[Position, bool, int]


def check_setup(rules: RulesLike, first: First, position: Position | None, max_plies: int) -> Setup:
    setup = _core.check_setup(rules, first, position, max_plies)
    if setup[0].is_over:
        raise ValueError("the position is a finished game: there is nothing to play")
    return setup


def game_from_log(setup: Setup, log: bytes) -> Game:
    """Replay a game from the engine's log of it: see csrc/engine/play/fixture.h."""
    start, by_throw, max_plies = setup
    game = Game(
        start.rules,
        first="throw" if by_throw else None,
        position=None if by_throw else start,
        rolls=[entry >> _core.LOG_ROLL_SHIFT for entry in log],
        max_plies=max_plies,
    )
    for entry in log:
        if (action := entry % (1 << _core.LOG_ROLL_SHIFT)) != _core.LOG_NO_ACTION:
            game.play(action)
    return game
