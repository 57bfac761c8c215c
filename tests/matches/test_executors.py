import functools
import itertools
import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest
from support import front_bot, front_policy

import senet
from senet import match

GAMES = 256
CALLS = itertools.count()  # of dies_once, in this process. A match has about 21,000


@pytest.fixture(scope="module")
def expected():
    return match(front_bot, "easy", games=GAMES, seed=1, threads=1).scores.tolist()


def process_pool(method="spawn"):
    return ProcessPoolExecutor(2, multiprocessing.get_context(method))


def dies_once(folder, position, roll):
    """As front_bot, but the first worker to get some way into the match ends its process."""
    if multiprocessing.parent_process() and next(CALLS) == 2000:
        try:
            (folder / "done").touch(exist_ok=False)
        except FileExistsError:
            pass
        else:
            os._exit(1)
    return front_bot(position, roll)


def match_with_a_death(executor, folder):
    bot = functools.partial(dies_once, folder)
    result = match(bot, "easy", games=GAMES, seed=1, executor=executor)
    assert (folder / "done").exists()
    return result.scores.tolist()


def cheat(position, roll):
    return "1-30"


def test_a_thread_pool(expected):
    with ThreadPoolExecutor(3) as pool:
        assert (
            match(front_bot, "easy", games=GAMES, seed=1, executor=pool).scores.tolist() == expected
        )
        with pytest.raises(ValueError, match="not both"):
            match("easy", "easy", executor=pool, threads=2)


def test_the_shares_on_a_thread_pool_stop_with_the_match():
    def interrupt(done, total):
        raise KeyboardInterrupt

    endless = senet.Agent("hard", depth=16)
    with ThreadPoolExecutor(2) as pool:
        with pytest.raises(KeyboardInterrupt):
            match(endless, "easy", executor=pool, progress=interrupt)
        assert pool.submit(int).result(timeout=60) == 0


def test_a_bots_traceback_comes_back_from_the_worker():
    def lost(position, roll):
        return {}[roll]

    with ThreadPoolExecutor(1) as pool, pytest.raises(senet.BotError) as caught:
        match(lost, "easy", executor=pool)
    assert ", in lost\n" in caught.value.__notes__[0]


@pytest.mark.parametrize("method", [pytest.param("fork", marks=pytest.mark.posix), "spawn"])
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning", "ignore:os.fork:RuntimeWarning")
def test_a_process_pool(expected, method):
    with process_pool(method) as pool:
        for bot in (front_bot, senet.Policy(front_policy)):
            result = match(bot, "easy", games=GAMES, seed=1, executor=pool)
            assert result.scores.tolist() == expected
            assert result.game(GAMES - 1).is_over
        table = senet.tournament(["easy", "normal", "random"], games=99, seed=1, executor=pool)
        assert table.elo == senet.tournament(["easy", "normal", "random"], games=99, seed=1).elo
        with pytest.raises(senet.BotError, match="illegal move") as caught:
            match(cheat, "easy", executor=pool)
    assert isinstance(caught.value.__cause__, senet.IllegalMoveError)
    assert senet.Game.from_record(caught.value.record).roll


def test_a_process_pool_that_loses_a_worker(tmp_path):
    with process_pool() as pool:
        with pytest.raises(senet.BotError, match="not run in this one"):
            match_with_a_death(pool, tmp_path)
        with pytest.warns(RuntimeWarning, match="the executor broke"):
            result = match("easy", "easy", games=GAMES, seed=1, executor=pool)
    assert result.wins == match("easy", "easy", games=GAMES, seed=1).wins


@pytest.mark.slow
def test_a_dask_cluster_also_when_it_loses_a_worker(expected, tmp_path):
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with (
        distributed.LocalCluster(n_workers=2, **options) as cluster,
        distributed.Client(cluster) as client,
    ):
        executor = client.get_executor()
        result = match(lambda *ask: front_bot(*ask), "easy", games=GAMES, seed=1, executor=executor)
        assert result.scores.tolist() == expected
        assert match_with_a_death(executor, tmp_path) == expected
        table = senet.tournament(["easy", "normal"], games=99, seed=1, executor=executor)
        assert table.elo == senet.tournament(["easy", "normal"], games=99, seed=1).elo
