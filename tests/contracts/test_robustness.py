"""Nothing that Python can pass crashes the interpreter, leaks, or keeps Ctrl-C waiting."""

import contextlib
import gc
import importlib
import inspect
import pickle
import shutil
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support import DATA, front_bot, front_policy, progress_model, run_python

import senet
from senet import Agent, Batch, Game, Position, Rules, Sticks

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
    yield senet.perft, {"position": start, "depth": 1, "progress": False}
    yield senet.play, {"light": "easy", "dark": front_bot, "seed": 1, "max_plies": 9}
    yield senet.match, {"a": "easy", "b": front_bot, "threads": 1, "executor": None} | games
    yield senet.tournament, {"bots": ["easy", "random"], "games": 2, "seed": 1}
    yield senet.review, {"game": Game(), "agent": "normal"}
    yield Batch, {"n": 2, "seed": 1, "opponent": "easy", "side": 0, "autoreset": True}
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


def test_an_argument_may_change_the_game_while_it_is_read():
    game = Game(rolls=[2])

    class Meddler:
        def __index__(self):
            game.__init__("long", rolls=[2])
            return 14

    assert str(game.play(Meddler())) == "14-16"


def test_an_evaluator_may_use_or_remake_its_own_agent():
    def meddler(rows):
        agent.__init__("random")
        agent(Position.start(), 1)
        gc.collect()
        return progress_model(rows)

    expected = Agent(evaluator=progress_model, depth=1).rank(Position.start(), 1)
    agent = Agent(evaluator=lambda rows: meddler(rows), depth=1)
    assert agent.rank(Position.start(), 1) == expected


def test_a_batch_in_a_cycle_with_its_opponent_is_collected():
    class Owner:
        def __call__(self, position, roll):
            return front_bot(position, roll)

    owner = Owner()
    owner.batch = Batch(2, opponent=owner)
    del owner
    gc.collect()
    assert not any(isinstance(thing, Owner) for thing in gc.get_objects())


def test_eight_threads_on_shared_objects():
    agent, game, batch = Agent("hard", depth=2), Game(seed=1), Batch(100, seed=1, opponent="easy")
    expected = [agent.rank(Position.start(), roll) for roll in range(1, 6)]

    def work(number):
        for turn in range(150):
            assert agent.rank(Position.start(), turn % 5 + 1) == expected[turn % 5]
            with contextlib.suppress(ValueError):
                game.undo() if (number + turn) % 3 == 0 else game.play(agent.choose(game))
            assert len(pickle.loads(pickle.dumps(game)).fork().history) <= 1200
            with contextlib.suppress(RuntimeError, senet.IllegalMoveError):
                batch.step(front_policy(None, batch.action_mask()))

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, range(8)))
    assert Game.from_record(game.to_record()).position == game.position
    assert (batch.action_mask() == senet.action_mask(batch.positions(), batch.roll)).all()


ENDLESS = {
    "perft": lambda: senet.perft(Position.start(), 16),
    "rolls": lambda: Sticks(1).rolls(0, 10**8),
    "search": lambda: Agent("hard", depth=16)(Position.start(), 1),
    "time limit": lambda: Agent("hard", time_limit=1e6).evaluate(Position.start()),
    "match": lambda: senet.match("random", "random", games=10**8, threads=1),
    "threads": lambda: senet.match(Agent("hard", depth=16), "random", threads=3),
    "tournament": lambda: senet.tournament(["hard", "easy"], games=10**7),
    "opponent": lambda: Batch(9, opponent=Agent("hard", depth=16), side="dark"),
    "choose": lambda: Agent("hard", depth=16).choose(Batch(9)),
    "review": lambda: senet.review(Game(), Agent("hard", depth=16)),
    "solve": lambda: senet.solve(Rules(pieces=3), threads=2),
    "regret": lambda: senet.regret("easy", senet.Table.load(DATA / "table-v1"), games=10**8),
}


@pytest.mark.parametrize("name", ENDLESS)
def test_ctrl_c_stops_a_long_call(name):
    interrupt(ENDLESS[name])


@pytest.mark.slow
def test_ctrl_c_stops_training():
    pytest.importorskip("torch")
    senet.training.train(positions=100)  # the imports are done
    interrupt(lambda: senet.training.train(positions=10**12))


def interrupt(call):
    threads = set(threading.enumerate())
    timer = threading.Timer(0.1, signal.pthread_kill, (threading.get_ident(), signal.SIGINT))
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        call()
    # A pool cannot wait for a thread that it was just starting; that one must end by itself.
    for thread in set(threading.enumerate()) - threads:
        thread.join(30)
        assert not thread.is_alive()


def test_a_thread_stops_between_two_calls_of_a_slow_bot():
    calls = []

    def slow(position, roll):
        calls.append(time.sleep(0.03))
        return front_bot(position, roll)

    def stop(done, total):
        if calls:
            calls.clear()
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        senet.match(slow, "easy", games=1000, threads=2, progress=stop)
    assert len(calls) < 40  # one round of the games under way has about 200


@pytest.mark.slow
def test_a_million_calls_leak_nothing():
    start, agent, batch = (
        Position.start(),
        Agent(evaluator=progress_model),
        Batch(2, opponent=front_bot),
    )

    def some_calls():
        game = Game(Rules("long", pieces=3), first="throw", rolls=[2], seed=1)
        for _ in range(8):
            game.play(game.legal_moves[0])
        pickle.loads(pickle.dumps((game.fork(), game.history, game.position, agent)))
        with contextlib.suppress(senet.IllegalMoveError):
            game.play("1-30")
        start.threats(0), start.diagram(), repr(start), agent.rank(start, 1), game.faces
        batch.step(agent.choose(batch)), batch.afterstates(), batch.positions()
        with contextlib.suppress(senet.BotError):
            senet.match(len, "easy", games=1)
        return 40

    def memory(calls):
        while calls > 0:
            calls -= some_calls()
        gc.collect()
        return np.array([sys.getallocatedblocks() * 16, resident_bytes()])

    before = memory(50_000)
    assert ((memory(1_000_000) - before) < [50_000, 1_000_000]).all()


def resident_bytes():
    with open("/proc/self/statm") as file:
        return int(file.read().split()[1]) * 4096


def run_until_a_save(call, path):
    """Kill the process when it has written a file, and is about to put it in place."""
    script = f"""if True:
        import os, senet, signal, sys
        from senet._cli import main
        from senet.training._checkpoint import Checkpoint
        from senet.training._plan import Plan
        path = sys.argv[1]
        os.fsync = lambda descriptor: os.kill(os.getpid(), signal.SIGKILL)
        {call}"""
    assert run_python("-c", script, path, input="resign\n").returncode == -signal.SIGKILL


SAVES = {
    "record": ("records/format-1.senet", "senet.Game().save(path)"),
    "terminal": ("terminal-save-v1.senet", "main(['play', '--continue', path])"),
    "network": ("network-v1.net", "senet.Network.shipped().save(path)"),
    "checkpoint": (
        "checkpoint-v1.npz",
        "Checkpoint(path).save(Plan(senet.Rules(), None, None, 1, 0.1, b'1'), 0, {})",
    ),
    "picture": ("perft.json", "senet.svg.board(senet.Game()).save(path)"),
    "replay": ("perft.json", "senet.Game().replay().save(path)"),
}


@pytest.mark.parametrize("kind", SAVES)
def test_a_kill_during_a_save_leaves_the_old_file(tmp_path, kind):
    sample, call = SAVES[kind]
    shutil.copy(DATA / sample, tmp_path / "old")
    run_until_a_save(call, tmp_path / "old")
    assert (tmp_path / "old").read_bytes() == (DATA / sample).read_bytes()


def test_a_path_may_begin_at_home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    game, network = senet.play("easy", "easy"), senet.Network.shipped()
    game.save("~/game")
    network.save("~/network")
    senet.svg.board(game).save("~/picture")
    senet.solve(Rules(pieces=1), path="~/table")
    assert {path.name for path in tmp_path.iterdir()} == {"game", "network", "picture", "table"}
    assert Game.load("~/game").history == game.history
    assert senet.Network.load("~/network") == network
    assert senet.Table.load("~/table").path == tmp_path / "table"


def test_a_kill_during_a_save_leaves_the_old_table(tmp_path):
    folder = shutil.copytree(DATA / "table-v1", tmp_path / "table")
    start = Position.start(senet.Table.load(folder).rules)
    value = senet.Table.load(folder).evaluate(start)
    run_until_a_save("senet.solve(senet.Table.load(path).rules).save(path)", folder)
    assert senet.Table.load(folder).evaluate(start) == value


@pytest.mark.parametrize("name", ["senet", "senet.sticks", "senet.svg", "senet.training"])
def test_a_module_shows_only_its_public_names(name):
    module = importlib.import_module(name)
    shown = {each for each in dir(module) if not each.startswith("_")}
    assert shown - {"envs", "svg", "widget"} == set(module.__all__)


def test_importing_senet_loads_no_library_but_numpy():
    script = """if True:
        import sys, numpy
        before = set(sys.modules)
        import senet
        loaded = {name.partition(".")[0] for name in set(sys.modules) - before}
        print(*loaded - sys.stdlib_module_names)"""
    assert run_python("-c", script).stdout.split() == ["senet"]
