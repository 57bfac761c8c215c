"""`Batch(threads=)` changes who does the work, and nothing else."""

import pickle
import time

import numpy as np
import pytest
from support import run_python

from senet import Agent, Batch, Policy


def trace(batch, agent, steps):
    seen = []
    for _ in range(steps):
        seen += [*batch.step(agent.choose(batch)), batch.observe(), batch.action_mask()]
    return [*seen, *batch.afterstates(), batch.states, batch.plies, batch.features()]


@pytest.mark.parametrize(
    ("size", "level", "options"),
    [
        (40, "expert", {"opponent": "expert", "max_plies": 9}),
        (90, "normal", {"opponent": ["hard", "easy"], "rules": ["bell", "long"]}),
        (30_000, "normal", {"opponent": "normal", "skip_forced": True, "max_plies": 5}),
        (30_000, "random", {}),
    ],
)
def test_any_number_of_threads_gives_the_same_games(size, level, options):
    alone, shared = (
        trace(Batch(size, seed=1, threads=threads, **options), Agent(level, seed=2), 4)
        for threads in (1, 5)
    )
    for ours, theirs in zip(alone, shared, strict=True):
        assert np.array_equal(ours, theirs)


def test_other_threads_do_some_of_the_work_against_a_strong_opponent():
    batch = pickle.loads(pickle.dumps(Batch(256, seed=1, opponent="hard", threads=3)))
    agent, before = Agent("random", seed=1), time.process_time() - time.thread_time()
    for _ in range(1000):  # on a busy machine they may be slow to start
        batch.step(agent.choose(batch))
        if time.process_time() - time.thread_time() > before + 0.05:
            return
    pytest.fail("the calling thread did it all")


def test_a_python_opponent_still_gets_all_its_lanes_at_once():
    sizes = []

    def first_legal(observations, masks):
        sizes.append(len(masks))
        time.sleep(0.001)
        return masks.argmax(1)

    Batch(5000, seed=1, opponent=[Policy(first_legal), "normal"], side=0, first=1, threads=4)
    assert sizes[0] > 2300


EXIT_DURING_A_CALL = """
import sys, threading, time, types
from senet import Agent, Batch

class SlowToGo:
    def __del__(self, sleep=time.sleep):
        sleep(0.5)

sys.modules["slow"] = types.ModuleType("slow")
sys.modules["slow"].part = SlowToGo()
batch, agent = Batch(10**5, threads=2), Agent("hard", depth=3)
threading.Thread(target=agent.choose, args=[batch], daemon=True).start()
for _ in range(12):  # as these end, the C library frees the stacks of threads that have ended
    threading.Thread(target=time.sleep, args=[0.25], daemon=True).start()
time.sleep(0.05)
"""


@pytest.mark.slow
def test_python_may_exit_while_a_daemon_thread_shares_its_work():
    done = run_python("-c", EXIT_DURING_A_CALL)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    ("threads", "error"), [(0, ValueError), ("2", TypeError), (True, TypeError)]
)
def test_threads_is_checked(threads, error):
    with pytest.raises(error, match="threads"):
        Batch(4, threads=threads)
