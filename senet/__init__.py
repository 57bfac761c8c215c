"""Senet, the ancient Egyptian race game: an engine, bots, and arrays for training.

>>> import senet
>>> game = senet.Game(seed="demo")
>>> game.play(senet.Agent().choose(game)) in game.history
True
"""

from typing import TYPE_CHECKING as _TYPE_CHECKING

from senet import sticks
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
)
from senet._errors import BotError, IllegalMoveError, RecordError
from senet._network import Network
from senet._side import DARK, LIGHT, Side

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
    from senet import training
    from senet import widget as widget
    from senet._exact.regret import Mistake, Regret, regret
    from senet._exact.solving import solve
    from senet._exact.table import Table
    from senet._match import match
    from senet._match_result import MatchResult
    from senet._perft import perft
    from senet._review import Review, ReviewedPly, ReviewTotals, review
    from senet._tournament import Tournament, tournament
else:
    # What is imported when it is first named, so that `import senet` stays quick.
    _MODULES = ("envs", "svg", "training", "widget")
    _HOMES = {
        "Mistake": "senet._exact.regret",
        "Regret": "senet._exact.regret",
        "regret": "senet._exact.regret",
        "solve": "senet._exact.solving",
        "Table": "senet._exact.table",
        "match": "senet._match",
        "MatchResult": "senet._match_result",
        "perft": "senet._perft",
        "Review": "senet._review",
        "ReviewedPly": "senet._review",
        "ReviewTotals": "senet._review",
        "review": "senet._review",
        "Tournament": "senet._tournament",
        "tournament": "senet._tournament",
    }

    def __getattr__(name: str) -> object:
        import importlib

        if name in _MODULES:
            return importlib.import_module(f"senet.{name}")
        if name not in _HOMES:
            raise AttributeError(f"module 'senet' has no attribute {name!r}")
        return globals().setdefault(name, getattr(importlib.import_module(_HOMES[name]), name))

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
