"""Nothing that Python can pass crashes the interpreter or leaks a reference."""

import contextlib
import gc
import inspect
import sys

import numpy as np
import pytest
from support import front_bot, front_policy

import senet
from senet import Agent, Batch, Game, Position, Rules, Sticks, states

REFUSALS = (TypeError, ValueError, OSError, senet.BotError)


class BadIndex:
    def __index__(self):
        raise ValueError("no index")


ODD_VALUES = [
    *(None, True, -1, 0, 1, 27, 2**63, -(10**5000), 1.5, float("nan"), 1j, BadIndex()),
    *("", "\ud800", "standard", b"", b"\xff", (), [None], [[1]], {1: 2}, object(), object, len),
    *(np.zeros(0), np.array(3), np.ones((2, 2), bool), np.True_),
    *(
        Rules(),
        Position([], [1]),
        Position.start().legal_moves(1)[0],
        Game.__new__(Game),
        Agent.__new__(Agent),
    ),
]


def usual_calls():
    """Every public callable of the core, with arguments that it accepts."""
    start, move = Position.start(), Position.start().legal_moves(2)[0]
    games = {"games": 2, "seed": 1, "rules": None, "first": None, "position": None, "max_plies": 9}
    yield Rules, {"base": "long", "pieces": 3, "safe": [1], "blockade": 2, "overshoot": "water"}
    yield Sticks, {"seed": 1}
    yield Position, {"light": [1], "dark": [2], "turn": 0, "rules": None}
    yield Position.parse, {"text": str(start), "rules": None}
    yield Position.start, {"rules": None, "first": 0}
    yield (
        Game,
        {
            "rules": None,
            "seed": 1,
            "first": 0,
            "position": None,
            "rolls": [1],
            "skip_forced": True,
            "max_plies": 5,
        },
    )
    yield Game.from_record, {"text": "[senet 1]", "skip_forced": True}
    yield Agent, {"level": "easy", "seed": 1, "depth": 1, "evaluator": None, "time_limit": 1}
    yield senet.Policy, {"fn": front_policy}
    yield senet.features, {"positions": [start]}
    yield senet.observe, {"positions": [start], "rolls": [1]}
    yield senet.action_mask, {"positions": [start], "rolls": [1]}
    rows = {"states": states.start(2), "rolls": [1, 2], "rules": "standard"}
    yield states.pack, {"positions": [start]}
    yield states.unpack, {"states": rows["states"], "rules": "standard"}
    yield states.observe, rows
    yield states.step, rows | {"actions": 10}
    yield Agent("normal").action_values, rows | {"threads": 1}
    yield senet.perft, {"position": start, "depth": 1, "progress": False}
    yield senet.play, {"light": "easy", "dark": front_bot, "seed": 1, "max_plies": 9}
    yield senet.match, {"a": "easy", "b": front_bot, "threads": 1, "executor": None} | games
    yield senet.tournament, {"bots": ["easy", "random"], "games": 2, "seed": 1}
    judged = {"judge": "easy", "until": None, "on_fault": "forfeit", "max_plies": 9}
    yield senet.match, {"a": "easy", "b": "easy", "games": 2} | judged
    yield senet.SPRT, {"low": 0.5, "high": 0.6, "alpha": 0.1, "beta": 0.1}
    yield senet.Contestant, {"bot": ["x"], "move_time": 1, "memory": None, "folder": None}
    yield Agent, {"heuristic": len}
    yield senet.review, {"game": Game(), "judge": "normal"}
    yield (
        Batch,
        {"n": 2, "rules": [None], "seed": 1, "opponent": "easy", "side": 0, "autoreset": True},
    )
    methods = {
        lambda: Sticks(1): {"faces": {"n": 1}, "rolls": {"start": 0, "stop": 1}},
        lambda: start: {
            "move": {"roll": 2, "move": 10},
            "after": {"move": move},
            "threats": {"side": 0},
        },
        lambda: Game(rolls=[2]): {"play": {"move": 10}, "resign": {"side": 0}, "fork": {"seed": 1}},
        lambda: Game(rolls=[]): {"set_roll": {"roll": 1}},
        lambda: Agent("hard", depth=1): {
            "__call__": {"position": start, "roll": 1},
            "rank": {"position": start, "roll": 1},
            "evaluate": {"position": start},
            "choose": {"game": Game()},
        },
        lambda: Batch(1, position=Position([1], [30])): {
            "step": {"actions": [1], "where": [True]},
            "reset": {"where": None, "seed": 1},
            "set": {"states": [4, 8, 0], "rolls": [1], "where": [True]},
            "observe": {"out": None},
        },
    }
    for make, calls in methods.items():
        for name, arguments in calls.items():
            yield lambda make=make, name=name, **given: getattr(make(), name)(**given), arguments


def call_with_odd_values():
    for function, arguments in usual_calls():
        function(**arguments)
        for name in arguments:
            for value in ODD_VALUES:
                with contextlib.suppress(*REFUSALS):
                    function(**arguments | {name: value})


def test_odd_arguments_are_refused_cleanly_and_leak_no_reference():
    def counts():
        gc.collect()
        everyones = type(None) | int | str | bytes | tuple | type | type(len) | np.bool_
        return [sys.getrefcount(value) for value in ODD_VALUES if not isinstance(value, everyones)]

    call_with_odd_values()
    before = counts()
    call_with_odd_values()
    assert counts() == before


@pytest.mark.parametrize("cls", [Game, Agent, Batch, senet.Policy, senet.MatchResult])
def test_an_object_whose_init_never_ran(cls):
    blank, said = cls.__new__(cls), 0
    for name in dir(cls):
        if name.startswith("_") or name in ("from_record", "load"):
            continue
        with pytest.raises((TypeError, ValueError)) as caught:  # noqa: PT012
            member = getattr(blank, name)
            member(*[Position.start(), 1][: len(inspect.signature(member).parameters)])
        said += "not initialised" in str(caught.value)
    assert said or cls is senet.Policy
    if callable(blank):
        with pytest.raises(ValueError, match="not initialised"):
            blank(Position.start(), 1)


def test_a_subclass_may_declare_an_attribute_and_set_it_later():
    class Caching(senet.Policy):
        cache: dict

    assert not hasattr(Caching(front_policy), "cache")
