"""A sound bot is not caught by a limit, and the machine's trouble is no bot's fault."""

import errno
import json
import os
import shutil
import signal
import subprocess
import sys
import time

import psutil
import pytest
from support import front_bot
from support.submissions import FRONT, source, write

import senet
from senet import Contestant

TERMS = {"seed": 1, "threads": 1, "on_fault": "forfeit", "rules": senet.Rules(pieces=2)}


def kinds_of_faults(bot, games=4):
    result = senet.match(bot, "easy", games=games, **TERMS)
    return [fault.kind for fault in result.faults[result.names[0]]]


LAZY = """
    import time
    if len(position.legal_moves(roll)) > 1 and not hasattr(sys, "is_loaded"):
        sys.is_loaded = time.sleep(0.5)"""


def test_a_first_choice_may_be_slow(submit):
    bot = Contestant(submit("lazy", f"{LAZY}\n    {FRONT}"), move_time=0.3)
    assert kinds_of_faults(bot) == []


@pytest.mark.slow
def test_so_may_the_first_after_a_crash(submit):
    crash = "if position.legal_moves(roll)[-1].is_off and roll == 5: os._exit(1)"
    bot = Contestant(submit("lazy", f"{LAZY}\n    {crash}\n    {FRONT}"), move_time=0.3)
    kinds = kinds_of_faults(bot, 20)
    assert (set(kinds), 1 < len(kinds) < 20) == ({"exit"}, True)


@pytest.mark.slow
@pytest.mark.parametrize("body", ["import time; time.sleep(0.3)", "while True: pass"])
def test_a_bot_that_is_always_late_gains_nothing_by_that(submit, body):
    bot = Contestant(submit("late", f"{body}\n{FRONT}"), move_time=0.1, load_time=4)
    assert kinds_of_faults(bot) == ["time"] * 4


@pytest.mark.slow
def test_a_bot_that_an_error_has_left_broken_is_started_again(submit):
    body = f"sys.calls = getattr(sys, 'calls', 0) + 1\nassert sys.calls < 250\n{FRONT}"
    assert kinds_of_faults(Contestant(submit("worn", body), move_time=30), 10) == ["error"] * 2


@pytest.mark.slow
@pytest.mark.measures
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells whose a page is")
@pytest.mark.parametrize(
    "setup",
    [
        "import mmap; kept = mmap.mmap(os.open('big', os.O_RDONLY), 0, prot=1); kept.find(b'x')",
        "kept = b'x' * 70 * 2**20\nfor _ in range(3): os.fork() or time.sleep(600)",
    ],
    ids=["mapped", "shared"],
)
def test_mapped_and_shared_pages_are_not_its_own(submit, setup):
    path = submit("big", f"import os, time\n{setup}\ntime.sleep(1)\n{source(FRONT)}", whole=True)
    with path.with_name("big").open("wb") as file:
        file.truncate(300 * 2**20)
    assert kinds_of_faults(Contestant(path, memory=200 * 2**20, move_time=30)) == []


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("javac"), reason="Java is not among this project's tools")
def test_java_sizes_its_heap_by_the_limit(tmp_path):
    text = """class Bot { static byte[][] kept = new byte[8][];
        public static void main(String[] none) {
            var lines = new java.util.Scanner(System.in);
            System.err.println(Runtime.getRuntime().maxMemory());
            for (int n = 0; lines.hasNextLine(); n++) {
                String[] words = lines.nextLine().split(" ");
                kept[n % 8] = new byte[4 << 20];
                System.out.println(n == 0 ? "ready" : words[words.length - 1]); } } }"""
    subprocess.run(["javac", write(tmp_path, {"Bot.java": text}) / "Bot.java"], check=True)
    bot = Contestant(["java", "Bot"], folder=tmp_path, memory=300 * 2**20, move_time=30)
    assert (kinds_of_faults(bot), int(bot.output) < bot.memory) == ([], True)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["bot.py", "Bot v1.2.PY"])
def test_a_bot_may_spawn_processes(tmp_path, name):
    text = """
import functools, multiprocessing
def last(count): return count - 1
@functools.cache
def pool(): return multiprocessing.get_context("spawn").Pool(1)
def choose(position, roll):
    moves = position.legal_moves(roll)
    return moves[pool().apply(last, [len(moves)])]"""
    bot = Contestant(write(tmp_path, {name: text}) / name, move_time=10, load_time=30)
    result, expected = (senet.match(each, "easy", games=4, **TERMS) for each in (bot, front_bot))
    assert result.game(3).history == expected.game(3).history


@pytest.mark.slow
@pytest.mark.posix
def test_time_spent_suspended_is_not_the_bots(submit):
    wait = "import time\nif roll == 5 and max(position.light) > 12 and not os.path.exists('go'):"
    wait += "\n    open('here', 'w').close()\n    while not os.path.exists('go'): time.sleep(0.01)"
    path = submit("prompt", f"{wait}\n    time.sleep(0.2)\n{FRONT}")
    words = "-m", "senet", "tournament", path, "easy", "--games=4", "--move-time=2", "--seed=1"
    with subprocess.Popen([sys.executable, *words, "--json"], stdout=subprocess.PIPE) as parent:
        while not path.with_name("here").exists():
            assert parent.poll() is None
            time.sleep(0.01)
        tree = [psutil.Process(parent.pid), *psutil.Process(parent.pid).children(recursive=True)]
        for process in tree:
            process.send_signal(signal.SIGSTOP)
        time.sleep(3)
        path.with_name("go").touch()
        for process in tree:
            process.send_signal(signal.SIGCONT)
        assert not any(json.load(parent.stdout)["bots"]["bot"]["faults"].values())


@pytest.mark.slow
def test_the_expert_learns_house_rules_once_for_all_bots_and_on_no_bots_clock(submit, empty_cache):
    text = """
        import time, senet
        from senet import _core
        from senet._networks import cache
        plan, report = _core.first_use_plan, cache.report
        _core.first_use_plan = lambda rules: (32, *plan(rules)[1:])
        def slowly(bar, done):
            print("learning")
            cache.report = report
            for _ in range(80): report(bar, done); time.sleep(0.1)
        cache.report = slowly
        choose = senet.Agent("expert", depth=0)"""
    bot = Contestant(submit("borrower", text, whole=True), move_time=1, load_time=5)
    rules = senet.Rules(blockade=2, protection=False)
    result = senet.match(bot, bot, games=4, **TERMS | {"rules": rules})
    assert (result._faults, bot.output) == ((), "learning\n")


def no_room(*_, **__):
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


@pytest.mark.parametrize(
    "failing",
    ["shutil.copyfileobj", "subprocess.Popen", "senet._contestants.system.new_shared_memory"],
)
def test_a_machine_that_cannot_start_a_bot_stops_the_match(submit, monkeypatch, failing):
    bot = senet.load_bot(submit("sound", FRONT).parent)
    monkeypatch.setattr(failing, no_room)
    with pytest.raises(OSError, match="No space"):
        kinds_of_faults(bot)
    with bot, pytest.raises(OSError, match="No space"):
        bot(senet.Position.start(), 1)


@pytest.mark.slow
def test_a_fault_on_a_full_disk_stops_the_command(command, submit, monkeypatch):
    submit("logger", "raise OSError(28, 'No space left on device')")
    full = shutil.disk_usage(".")._replace(free=0)
    monkeypatch.setattr("shutil.disk_usage", lambda _: full)
    status, out, err = command("tournament", "subs", "easy")
    assert (status, out, "No space left" in err) == (2, "", True)
