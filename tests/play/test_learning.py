"""The expert learns house rules once, and keeps what it has learned."""

import base64
import multiprocessing
import os
import pickle
import subprocess
import sys
import threading
from concurrent import futures

import numpy as np
import pytest
from support.node import in_node, needs_node

import senet
from senet import Agent, Network, Position, Rules, _core
from senet._exact import expert, needs
from senet._networks import cache, file_format
from senet._records.rules_text import rules_text
from senet._web import networks

RULES = Rules(pieces=4, protection=False)
START = Position.start(RULES)

pytestmark = pytest.mark.usefixtures("empty_cache")


@pytest.fixture
def runs(monkeypatch):
    """The thread of each run of learning in this process."""
    threads, plan = [], _core.first_use_plan

    def counted(rules):
        threads.append(threading.current_thread())
        positions, _, seed = plan(rules)
        return positions, 0.05, seed  # at which one step shows

    monkeypatch.setattr(_core, "first_use_plan", counted)
    return threads


def test_it_learns_once_and_plays_with_that_network(runs, empty_cache):
    ranking = Agent("expert", depth=1).rank(START, 3)
    learned = Network.learned(RULES)
    assert ranking == Agent(evaluator=learned, depth=1).rank(START, 3)
    assert ranking != Agent("expert", depth=1, learn=False).rank(START, 3)
    cache._in_memory.clear()
    assert Network.learned(RULES) == learned == Network.load(*empty_cache.glob("*.net"))
    assert (len(runs), learned.rules) == (1, RULES)


def test_what_never_waits(runs):
    hasty = pickle.loads(pickle.dumps(Agent(learn=False)))
    assert (repr(hasty), hasty.learn, Agent().learn) == (
        "Agent('expert', learn=False)",
        False,
        True,
    )
    senet.play(hasty, "random", rules=RULES, max_plies=4)
    senet.match("normal", "random", rules=RULES, games=2, judge=True)
    endless = Rules("course", clear_second_row=True)
    assert Network.learned(endless) is Network.shipped(endless)
    assert not runs


def test_only_the_expert_takes_learn():
    with pytest.raises(ValueError, match="no other Agent learns"):
        Agent("hard", learn=False)
    with pytest.raises(TypeError, match="learn"):
        Agent(learn="no")


@pytest.mark.parametrize("pieces", [1, pytest.param(3, marks=pytest.mark.slow)])
def test_a_small_game_is_solved_instead(pieces, full_learning, runs, empty_cache):
    rules = Rules(RULES, pieces=pieces)
    start, exact = Position.start(rules), Agent(evaluator=senet.solve(rules))
    for harm in lambda data: data, lambda data: b"", lambda data: bytes([data[0] ^ 1]) + data[1:]:
        assert Agent().rank(start, 3) == exact.rank(start, 3)
        [file] = empty_cache.glob("*.table")
        file.write_bytes(harm(file.read_bytes()))
        cache._in_memory.clear()
    assert Agent().evaluate(start) == exact.evaluate(start)
    assert not runs


def test_a_solve_that_would_be_slow_gives_way_to_learning(monkeypatch):
    monkeypatch.setattr(expert, "MOST_PIECES", 3)
    monkeypatch.setattr(expert, "MOST_SWEEPS", 0)
    rules = Rules(RULES, pieces=3)
    assert expert.learned_evaluator(rules) is Network.learned(rules)


def test_too_little_memory_for_that_solve_is_explained_and_not_remembered(monkeypatch):
    monkeypatch.setattr(expert, "MOST_PIECES", 3)
    rules = Rules(RULES, pieces=1)
    with monkeypatch.context() as patch:
        patch.setattr(needs, "free_memory", lambda: 0)
        with pytest.raises(MemoryError, match=r"for the expert to solve .*pieces=1.*learn=False"):
            Agent("expert").evaluate(Position.start(rules))
    assert isinstance(expert.learned_evaluator(rules), senet.Table)


@pytest.mark.slow
@pytest.mark.parametrize("harm", ["cut", "other rules", "a folder", "no folder"])
def test_a_damaged_or_unwritable_cache_costs_only_time(harm, empty_cache, monkeypatch, runs):
    learned = Network.learned(RULES)
    [file] = empty_cache.glob("*.net")
    if harm == "cut":
        file.write_bytes(file.read_bytes()[:-9])
    elif harm == "other rules":
        Network.shipped().save(file)
    elif harm == "a folder":
        file.unlink()
        file.mkdir()
    else:
        monkeypatch.setenv("SENET_CACHE_DIR", str(file / "below a file"))
    cache._in_memory.clear()
    assert Network.learned(RULES) == Network.learned(RULES) == learned
    assert len(runs) == 2


def test_the_cache_drops_only_its_own_files_and_the_least_used_first(empty_cache, monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 25)
    monkeypatch.setattr(cache, "MOST_IN_MEMORY", 1)
    empty_cache.mkdir()
    (empty_cache / "expert-mine.net").write_bytes(bytes(99))
    made = []

    def make(rules, progress):
        made.append(rules.pieces)
        return bytes(10)

    def read(rules, data):
        return data

    for pieces in 1, 2, 1, 3, 1, 2:
        for file in empty_cache.iterdir():  # a file system's clock may be coarse
            os.utime(file, (file.stat().st_mtime - 10,) * 2)
        cache.obtain(cache.Recipe(Rules(pieces=pieces), ".net", make, read))
    assert (made, len(cache._in_memory)) == ([1, 2, 3, 2], 1)
    assert sorted(file.stat().st_size for file in empty_cache.glob("*.net")) == [10, 10, 99]


def test_the_bar_says_what_is_happening_and_why(capsys):
    Network.learned(RULES, progress=True)
    words = capsys.readouterr().err
    assert "No shipped network knows these rules (standard pieces=4 protection=0)" in words
    assert "the expert is learning your rules" in words


@pytest.mark.slow
def test_threads_learn_it_once_between_them(runs):
    many = senet.match("expert", "normal", rules=RULES, games=8, seed=1, threads=4)
    one = senet.match("expert", "normal", rules=RULES, games=8, seed=1, threads=1)
    assert (len(runs), many.scores.tolist()) == (1, one.scores.tolist())


@pytest.mark.slow
def test_an_executors_workers_get_it_from_the_caller_without_a_cache(runs, monkeypatch):
    monkeypatch.setenv("SENET_CACHE_DIR", os.path.join(__file__, "below a file"))
    settings = {"rules": RULES, "games": 20, "seed": 1}
    with futures.ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        there = senet.match("expert", "normal", executor=pool, **settings)
    assert runs == [threading.main_thread()]
    # A worker that learned by itself would do so at full length, and play other moves.
    here = senet.match("expert", "normal", **settings)
    assert [game.history for game in map(there.game, range(20))] == [
        game.history for game in map(here.game, range(20))
    ]


@pytest.mark.slow
def test_processes_learn_it_once_between_them():
    script = """
import senet
senet._core.first_use_plan = lambda rules: print("learning") or (50_000, 0.002, b"1")
print(senet.Network.learned(senet.Rules(pieces=4, protection=False)))
"""
    command = [sys.executable, "-c", script]
    children = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(3)]
    lines = [line for child in children for line in child.communicate()[0].splitlines()]
    assert (lines.count("learning"), len(lines), len(set(lines))) == (1, 4, 2)


@pytest.mark.slow
def test_stopping_a_match_stops_its_threads_learning(full_learning, runs, empty_cache):
    def interrupt(done, total):
        if runs:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        senet.match("expert", "normal", rules=RULES, threads=2, progress=interrupt)
    assert not cache._in_memory
    assert not list(empty_cache.glob("*.net"))


@pytest.mark.slow
def test_a_batch_learns_each_of_its_house_rules(runs):
    mix = [RULES, Rules("shop"), Rules(pieces=6), RULES]
    batch = senet.Batch(4, rules=mix, opponent="expert", seed=1)
    for _ in range(5):
        batch.step(Agent().choose(batch))
    assert len(runs) == 2


LEARN = """async ([text, position, positions]) => {
  await bots.load(GENERALIST, shared.generalist);
  let step = { done: 0 };
  while (!step.packed) step = await bots.learn(text, positions);
  await bots.load("stored", step.packed);
  const names = [learnedName(text), "stored"];
  const values = names.map((name) => bots.values(name, text, [[position, 3]]));
  return { ...step, values, whole: call("first_use_positions", Rules.parse(text).fields) };
}"""


@pytest.mark.slow
@needs_node
def test_the_page_learns_the_same_weights(full_learning, monkeypatch):
    """Both have the same length for a whole run, and both are given a shorter one."""
    whole, *rest = _core.first_use_plan(RULES)
    monkeypatch.setattr(_core, "first_use_plan", lambda _rules: (whole // 50, *rest))
    case = rules_text(RULES), str(START), whole // 50
    [page] = in_node(LEARN, [case], generalist=networks.shipped(file_format.ANY_RULES))
    weights = file_format._unpack(base64.b64decode(page["packed"]), _core.GENERAL_WEIGHTS)
    assert page["whole"] == whole
    assert np.array_equal(weights, Network.learned(RULES)._weights())
    assert not np.array_equal(weights, Network.shipped(RULES)._weights())
    ranked = dict(Agent().rank(START, 3))
    assert page["values"] == [[[ranked[move] for move in START.legal_moves(3)]]] * 2
