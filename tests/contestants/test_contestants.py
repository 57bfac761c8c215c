import multiprocessing
import signal
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor

import psutil
import pytest
from support import copies, front_bot, rear_bot
from support.submissions import FRONT

import senet
from senet import Contestant, match

TERMS = {"seed": 1, "threads": 1}


def only_faults(result):
    return result.faults[result.names[0]]


def test_it_plays_as_in_this_process_with_its_own_imports_and_folder(submit):
    bots = []
    for name, index in (("front", -1), ("rear", 0)):
        path = submit(name, "import helper; return position.legal_moves(roll)[helper.INDEX]")
        path.with_name("helper.py").write_text("INDEX = int(open('index').read())")
        path.with_name("index").write_text(str(index))
        bots.append(Contestant(path, move_time=30))
    terms = {"games": 30, "rules": "skyruk", "judge": "normal", **TERMS}
    result = match(*bots, **terms)
    expected = match(front_bot, rear_bot, **terms)
    assert result.adjusted_scores.tolist() == expected.adjusted_scores.tolist()
    assert result.game(29).to_record() == expected.game(29).to_record()


def test_its_prints_are_bounded_and_its_input_is_empty(submit, capfd):
    bot = Contestant(
        submit("noisy", f"print('x' * 999, repr(sys.stdin.read()))\n{FRONT}"), move_time=30
    )
    result = match(bot, "easy", games=4, **TERMS)
    assert bot.output.endswith("x ''\n")
    assert len(bot.output) < 100_000
    assert result.output[result.names[0]] == bot.output
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("body", "kind", "words"),
    [
        ("return 1 / 0", "error", "ZeroDivisionError"),
        ("return '1-30'", "illegal", "1-30"),
        pytest.param("return None", "illegal", "NoneType", marks=pytest.mark.slow),
        pytest.param("sys.exit(0)", "exit", "SystemExit", marks=pytest.mark.slow),
        ("os._exit(7)", "exit", "status 7"),
        pytest.param("os.kill(os.getpid(), 9)", "exit", "signal", marks=pytest.mark.posix),
        ("while True: pass", "time", "more than 0.3 s"),
    ],
)
def test_a_fault_loses_that_game_alone(submit, body, kind, words):
    when = "roll == 5 and max(position.light) > 12 and not os.path.exists('x')"
    once = f"if {when}:\n    open('x', 'w').close()\n    {body}"
    bot = Contestant(submit("bot", f"{once}\n{FRONT}"), move_time=0.3 if kind == "time" else 30)
    result = match(bot, "easy", games=8, on_fault="forfeit", **TERMS)
    [fault] = only_faults(result)
    assert (fault.kind, senet.Game.from_record(fault.record).roll) == (kind, 5)
    assert words in fault.message
    expected = match(front_bot, "easy", games=8, **TERMS).scores.tolist()
    expected[fault.game] = 0
    assert result.scores.tolist() == expected
    assert result.game(fault.game).winner is senet.Side(1 - fault.game % 2)


@pytest.mark.measures
def test_too_much_memory(submit):
    body = "kept = b'x' * 200 * 2**20\nimport time; time.sleep(60)"
    bot = Contestant(submit("hog", body), memory=150 * 2**20, move_time=60)
    [fault] = only_faults(match(bot, "easy", games=1, on_fault="forfeit"))
    assert fault.message.startswith("MemoryError")


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def choose(", "SyntaxError"),
        pytest.param("input()", "EOFError", marks=pytest.mark.slow),
    ],
)
def test_a_bot_that_does_not_load_ends_the_match_early(submit, source, words):
    bot = Contestant(submit("bad", source, whole=True))
    result = match(bot, "easy", games=500, on_fault="forfeit", judge=True, **TERMS)
    assert [fault.kind for fault in only_faults(result)] == ["load"] * 20
    assert words in only_faults(result)[0].message
    assert (result.losses, result.unplayed, result.game(19).outcome) == (20, 480, "resign")


def test_by_default_a_fault_is_raised_with_the_bots_traceback(submit):
    with pytest.raises(senet.BotError, match="KeyError") as caught:
        match(Contestant(submit("lost", "return {}[roll]")), "easy")
    assert "line 3, in choose" in caught.value.__cause__.__notes__[0]


def test_it_can_be_called_under_any_rules_once_mended_and_copied(submit):
    with Contestant(f"{submit('front', '(')}:choose", move_time=30) as bot:
        with pytest.raises(RuntimeError, match="SyntaxError"):
            bot(senet.Position.start(), 1)
        submit("front", FRONT)
        for start in map(senet.Position.start, ("standard", "bell")):
            assert bot(start, 1) == front_bot(start, 1)
        processes = psutil.Process().children()
        bot(senet.Position.start(), 1)
        assert all(process.is_running() for process in processes)
        assert {(repr(twin), twin.move_time) for twin in copies(bot)} == {(repr(bot), 30.0)}
    assert Contestant(["program"]).move_time == 1


@pytest.mark.slow
def test_the_exam_keeps_its_output(submit):
    bot = Contestant(submit("front", f"print('hello')\ndef choose(position, roll): {FRONT}", True))
    assert senet.exam(bot, threads=1).per_game == senet.exam(front_bot).per_game
    assert bot.output.startswith("hello\n")


@pytest.mark.slow
def test_on_a_process_pool(submit):
    bot = Contestant(submit("front", FRONT), move_time=30)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        result = match(bot, "easy", games=20, seed=1, executor=pool)
    assert result.wins == match(front_bot, "easy", games=20, seed=1).wins


@pytest.mark.slow
def test_on_dask(submit):
    distributed = pytest.importorskip("distributed")
    bot = Contestant(submit("front", FRONT), move_time=30)
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with distributed.LocalCluster(2, **options) as cluster, distributed.Client(cluster) as client:
        result = match(bot, "easy", games=600, seed=1, executor=client.get_executor())
        assert result.wins == match(front_bot, "easy", games=600, seed=1).wins

        mended = Contestant(submit("mended", "return None"))
        with pytest.raises(senet.BotError):
            match(mended, "easy", games=9, seed=1, executor=client.get_executor())
        submit("mended", FRONT)
        assert match(mended, "easy", games=9, seed=1, executor=client.get_executor()).games == 9


@pytest.mark.parametrize("how", [pytest.param("interrupt", marks=pytest.mark.posix), "kill"])
def test_no_process_outlives_its_parent(submit, how):
    body = """
        import subprocess
        own = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
        open("started", "w").close(); own.wait()"""
    path = submit("stuck", body)
    script = "import senet, sys; senet.match(senet.Contestant(sys.argv[1], move_time=None), 'easy')"
    with subprocess.Popen(
        [sys.executable, "-c", script, path], stderr=subprocess.DEVNULL
    ) as parent:
        while not path.with_name("started").exists():
            assert parent.poll() is None
            time.sleep(0.01)
        family = psutil.Process(parent.pid).children(recursive=True)
        parent.kill() if how == "kill" else parent.send_signal(signal.SIGINT)
    deadline = time.monotonic() + 60
    while any(map(is_alive, family)) and time.monotonic() < deadline:
        time.sleep(0.01)
    assert (len(family) >= 2, list(filter(is_alive, family))) == (True, [])


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize(
    "settings", [{"move_time": 0}, {"move_time": "1"}, {"memory": 5}, {"folder": "nowhere"}]
)
def test_poor_settings_are_refused(submit, settings):
    with pytest.raises((TypeError, ValueError, OSError), match="|".join(settings)):
        Contestant(submit("front", FRONT), **settings)
