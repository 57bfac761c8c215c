"""Senet, the ancient Egyptian race game: an engine, bots, and arrays for training.

>>> import senet
>>> game = senet.Game(seed="demo")
>>> game.play(senet.Agent().choose(game)) in game.history
True
"""

from typing import TYPE_CHECKING as _TYPE_CHECKING

from senet import sticks, training
from senet._arrays import action_mask, features, observe
from senet._batch import Afterstates, Batch, Step
from senet._bots import Bot, Policy, play
from senet._core import (
    ACTION_COUNT,
    FEATURE_SIZE,
    LEVELS,
    OBSERVATION_SIZE,
    OFF,
    RULE_SETS,
    Agent,
    Game,
    Move,
    Position,
    Rules,
    Sticks,
    perft,
)
from senet._errors import BotError, IllegalMoveError, RecordError
from senet._exact.regret import Mistake, Regret, regret
from senet._exact.solving import solve
from senet._exact.table import Table
from senet._match import match
from senet._match_result import MatchResult
from senet._network import Network
from senet._review import Review, ReviewedPly, ReviewTotals, review
from senet._side import DARK, LIGHT, Side
from senet._tournament import Tournament, tournament

__version__ = "0.1.0"

__all__ = [
    "ACTION_COUNT",
    "DARK",
    "FEATURE_SIZE",
    "LEVELS",
    "LIGHT",
    "OBSERVATION_SIZE",
    "OFF",
    "RULE_SETS",
    "Afterstates",
    "Agent",
    "Batch",
    "Bot",
    "BotError",
    "Game",
    "IllegalMoveError",
    "MatchResult",
    "Mistake",
    "Move",
    "Network",
    "Policy",
    "Position",
    "RecordError",
    "Regret",
    "Review",
    "ReviewTotals",
    "ReviewedPly",
    "Rules",
    "Side",
    "Step",
    "Sticks",
    "Table",
    "Tournament",
    "action_mask",
    "features",
    "match",
    "observe",
    "perft",
    "play",
    "regret",
    "review",
    "solve",
    "sticks",
    "tournament",
    "training",
]

if _TYPE_CHECKING:
    from senet import svg as svg
    from senet import widget as widget
else:

    def __getattr__(name: str) -> object:
        """Import a heavier module when it is first named."""
        if name not in ("envs", "svg", "widget"):
            raise AttributeError(f"module 'senet' has no attribute {name!r}")
        import importlib

        return importlib.import_module(f"senet.{name}")
