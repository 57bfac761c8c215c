"""Ctrl-C stops every long call promptly.

Each call runs in a process of its own, which can be killed if it does not stop. The limit is on
that process's processor time, which does not grow when the machine is busy.
"""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest
from support import DATA, front_bot

import senet

pytestmark = pytest.mark.posix

SECONDS_BEFORE = 0.2
SECONDS_TO_STOP = 1
# By the clock, for a process that is stuck and uses no processor time.
PATIENCE = 120

SCRIPT = """
import os, sys, threading
import senet
from senet import Agent, Batch, Game, Position, Rules, Sticks
{prepare}
threads = set(threading.enumerate())
print(flush=True)
try:
    {call}
except KeyboardInterrupt:
    # A pool cannot wait for a thread that it was just starting; that one must end by itself.
    for thread in set(threading.enumerate()) - threads:
        thread.join()
    os._exit(0)  # at once, so that the time of Python's own ending is not counted
sys.exit("the call ended by itself")
"""

# Each takes far longer than SECONDS_TO_STOP, or it could pass by running to its end.
ENDLESS = {
    "perft": "senet.perft(Position.start(), 16)",
    "rolls": "Sticks(1).rolls(0, 10**8)",
    "search": "Agent('hard', depth=16)(Position.start(), 1)",
    "time limit": "Agent('hard', time_limit=1e6).evaluate(Position.start())",
    "match": "senet.match('random', 'random', games=10**8, threads=1)",
    "threads": "senet.match(Agent('hard', depth=16), 'random', threads=3)",
    "tournament": "senet.tournament(['hard', 'easy'], games=10**7, threads=2)",
    "opponent": "Batch(9, opponent=Agent('hard', depth=16), side='dark')",
    "shared step": "Batch(10**4, opponent=Agent('hard', depth=4), side='dark', threads=3)",
    "choose": "Agent('hard', depth=16).choose(Batch(9))",
    "values": "Agent('hard', depth=16).values(senet.states.start(9), 'standard', threads=2)",
    "review": "senet.review(Game(), Agent('hard', depth=16))",
    "judge": "senet.match('easy', 'easy', judge=Agent('hard', depth=16), threads=1)",
    "exam": "senet.exam(Agent('hard', depth=16), threads=2)",
    "rollout": "senet.rollout(Position.start(), 1, games=10**7, threads=2)",
    "playout": "Agent('random').playout(Position.start(), 10**9)",
    "disagreements": "senet.disagreements('easy', Agent('hard', depth=16), threads=2)",
    "compare": "senet.compare_rules(['strict'], 10**7)",
    "heuristic": "Agent(heuristic=lambda position: 0.5, depth=16)(Position.start(), 1)",
    "solve": "senet.solve(Rules(pieces=4), threads=2)",
    "regret": f"senet.regret('easy', senet.Table.load({str(DATA / 'table-v1')!r}), games=10**8)",
}


def let_run(child, seconds):
    """Waits until the child has ended, or has used this much more processor time."""
    process = psutil.Process(child.pid)

    def used():
        return sum(process.cpu_times()[:2])

    limit, deadline = used() + seconds, time.monotonic() + PATIENCE
    while child.poll() is None and used() < limit and time.monotonic() < deadline:
        time.sleep(0.01)


def interrupt(call, prepare=""):
    command = [sys.executable, "-c", SCRIPT.format(call=call, prepare=prepare)]
    # The idle threads of NumPy and PyTorch spin, which would count as work.
    env = os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=env) as child:
        try:
            child.stdout.readline()
            let_run(child, SECONDS_BEFORE)
            assert child.poll() is None, "it ended before Ctrl-C"
            child.send_signal(signal.SIGINT)
            let_run(child, SECONDS_TO_STOP)
            assert child.poll() is not None, "it ran on after Ctrl-C"
            assert child.returncode == 0
        finally:
            child.kill()


IN_QUICK_TESTS = {"search", "threads", "shared step", "heuristic", "solve"}


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=[pytest.mark.slow] * (name not in IN_QUICK_TESTS))
        for name in ENDLESS
    ],
)
def test_ctrl_c_stops_a_long_call(name):
    interrupt(ENDLESS[name])


@pytest.mark.slow
def test_ctrl_c_stops_training():
    do_the_imports = "senet.training.train(positions=100)"
    interrupt("senet.training.train(positions=10**12)", prepare=do_the_imports)


@pytest.mark.slow
def test_a_call_that_keeps_ctrl_c_waiting_is_caught():
    with pytest.raises(AssertionError, match="ran on"):
        interrupt(
            "sum(range(10**11))",
            prepare="import signal; signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])",
        )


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
