"""Senet, the ancient Egyptian race game: an engine, bots, and arrays for training.

>>> import senet
>>> game = senet.Game(seed="demo")
>>> game.play(senet.Agent().choose(game)) in game.history
True
"""

from typing import TYPE_CHECKING as _TYPE_CHECKING

from senet import _aliases, sticks  # noqa: F401 (it registers itself)
from senet._base.errors import BotError, IllegalMoveError, NoSuchGameError, RecordError
from senet._base.side import DARK, LIGHT, Side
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
from senet._networks.network import Network
from senet._play.arrays import action_mask, features, observe
from senet._play.batch import Afterstates, Batch, Step
from senet._play.bots import Bot, Policy, play

__version__ = "0.2.0"

__all__ = [
    "ACTION_COUNT",
    "DARK",
    "FEATURE_SIZE",
    "LEVELS",
    "LIGHT",
    "OBSERVATION_SIZE",
    "OFF",
    "RULE_SETS",
    "SPRT",
    "Afterstates",
    "Agent",
    "Batch",
    "Bot",
    "BotError",
    "Comparison",
    "Contestant",
    "Exam",
    "Fault",
    "Game",
    "IllegalMoveError",
    "MatchResult",
    "MatchReview",
    "Mistake",
    "Move",
    "Network",
    "NoSuchGameError",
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
    "compare_rules",
    "exam",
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
    from senet import states as states
    from senet import svg as svg
    from senet import training
    from senet import widget as widget
    from senet._contestants.contestant import Contestant
    from senet._exact.solving import solve
    from senet._exact.table import Table
    from senet._judging.compare import Comparison, compare_rules
    from senet._judging.exam import Exam, exam
    from senet._judging.match_review import MatchReview
    from senet._judging.mistakes import Mistake
    from senet._judging.regret import Regret, regret
    from senet._judging.review import Review, ReviewTotals, review
    from senet._judging.reviewed_ply import ReviewedPly
    from senet._matches.faults import Fault
    from senet._matches.match import match
    from senet._matches.result import MatchResult
    from senet._matches.sprt import SPRT
    from senet._play.perft import perft
    from senet._tournaments.standings import Tournament
    from senet._tournaments.tournament import tournament
else:
    # What is imported when it is first named, so that `import senet` stays quick.
    _MODULES = ("envs", "states", "svg", "training", "widget")
    _HOMES = {
        "Contestant": "senet._contestants.contestant",
        "Tournament": "senet._tournaments.standings",
        "tournament": "senet._tournaments.tournament",
        "solve": "senet._exact.solving",
        "Table": "senet._exact.table",
        "Comparison": "senet._judging.compare",
        "compare_rules": "senet._judging.compare",
        "Exam": "senet._judging.exam",
        "exam": "senet._judging.exam",
        "MatchReview": "senet._judging.match_review",
        "Mistake": "senet._judging.mistakes",
        "Regret": "senet._judging.regret",
        "regret": "senet._judging.regret",
        "Review": "senet._judging.review",
        "ReviewedPly": "senet._judging.reviewed_ply",
        "ReviewTotals": "senet._judging.review",
        "review": "senet._judging.review",
        "Fault": "senet._matches.faults",
        "match": "senet._matches.match",
        "MatchResult": "senet._matches.result",
        "SPRT": "senet._matches.sprt",
        "perft": "senet._play.perft",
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
