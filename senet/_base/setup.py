"""How the games of a match or a batch start."""

from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from senet import _core
from senet._base.errors import wrong_type
from senet._base.side import First
from senet._core import Game, Position, Rules

RulesLike: TypeAlias = Rules | str | None
if TYPE_CHECKING:
    Seed: TypeAlias = bytes | bytearray | str | int | np.random.SeedSequence
else:
    Seed = bytes | bytearray | str | int  # numpy.random is slow to import

# (the start, whether the sides throw for it, max_plies). A plain tuple, because pickles hold it.
Setup: TypeAlias = tuple[Position, bool, int]


def other_seed(seed: object) -> bytes:
    """The bytes of a seed that is neither text nor a number. They must never change."""
    if not isinstance(seed, np.random.SeedSequence):
        raise wrong_type("a seed", "bytes, a str or an integer (or a SeedSequence)", seed)
    return seed.generate_state(4).astype("<u4").tobytes()


def check_setup(rules: RulesLike, first: First, position: Position | None, max_plies: int) -> Setup:
    setup = _core.check_setup(rules, first, position, max_plies)
    if setup[0].is_over:
        raise ValueError("the position is a finished game: there is nothing to play")
    return setup


def game_from_log(setup: Setup, log: bytes) -> Game:
    """Replay a game from the engine's log of it: see csrc/engine/play/match_games.h."""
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
