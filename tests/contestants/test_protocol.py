import shutil
import subprocess
import sys

import pytest
from support import ROOT, rear_bot

import senet


def script(text, **limits):
    return senet.Contestant(["sh", "-c", text], **limits)


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    if not shutil.which("cc"):
        pytest.skip("there is no C compiler")
    path = tmp_path_factory.mktemp("c") / "first_move"
    subprocess.run(["cc", ROOT / "docs" / "examples" / "first_move.c", "-o", path], check=True)
    return path


@pytest.mark.parametrize("rules", ["standard", "bell", "kendall-water"])
def test_a_bot_in_c(program, rules):
    terms = {"games": 6, "seed": 1, "rules": rules}
    result = senet.match(senet.Contestant(program, move_time=30), "easy", **terms)
    expected = senet.match(rear_bot, "easy", **terms)
    assert [result.game(n).history for n in range(6)] == [
        expected.game(n).history for n in range(6)
    ]


@pytest.mark.posix
@pytest.mark.pinned
def test_version_1_as_it_is_spoken():
    """With a BOM, Windows' line ends, capitals, remarks and blank lines in reply."""
    greeting = r"""read l; printf '\357\273\277# %s\r\n\r\nREADY\r\n' "$l";"""
    with script(greeting + 'read l; echo "# $l"; echo " 10 "; read l') as bot:
        assert str(bot(senet.Position.start(senet.Rules(blockade=2)), 4)) == "10-14"
        assert bot.output.splitlines() == [
            "# senet 1 standard blockade=2",
            "# play dldldldldl/........../.......... l 5 roll 4 moves 8-12 10-14",
        ]


@pytest.mark.posix
@pytest.mark.parametrize(
    ("text", "kind", "words"),
    [
        ("echo hello; cat", "load", "'ready'"),
        ("echo ready; read l; read l; echo what; cat", "illegal", "what"),
        ("echo ready; read l; read l; printf 10; cat >/dev/null", "time", "flushed"),
        pytest.param("echo ready; yes '#'", "time", "flushed", marks=pytest.mark.slow),
        ("echo ready; read l; exit 3", "exit", "status 3"),
        ("echo ready; printf '#%65536s\\n'", "illegal", "a line of over"),
        ("echo ready; tr '\\0' x </dev/zero", "illegal", "a line of over"),
    ],
)
def test_faults(text, kind, words):
    bot = script(text, move_time=0.3, load_time=2) if kind == "time" else script(text)
    result = senet.match(bot, "easy", games=1, seed=1, on_fault="forfeit")
    [fault] = result.faults[result.names[0]]
    assert (fault.kind, words in fault.message) == (kind, True)


def test_a_program_on_any_system():
    source = """if True:
        import sys
        for line in sys.stdin:
            print([*line.partition(" moves ")[2].split(), "ready"][0], flush=True)"""
    bot = senet.Contestant([sys.executable, "-c", source], move_time=30)
    terms = {"games": 4, "seed": 1}
    expected = senet.match(rear_bot, "easy", **terms)
    assert senet.match(bot, "easy", **terms).game(3).history == expected.game(3).history


def test_a_program_that_is_not_there():
    with pytest.raises(senet.BotError, match="did not load"):
        senet.match(senet.Contestant(["./no-such-program"]), "easy")


@pytest.mark.posix
def test_an_error_tells_what_the_program_printed():
    with pytest.raises(senet.BotError, match="status 3") as caught:
        senet.match(script("echo no weights >&2; exit 3"), "easy")
    assert caught.value.__cause__.__notes__ == ["The last that it printed:\nno weights"]


@pytest.mark.posix
@pytest.mark.filterwarnings("ignore:The judge, normal")
def test_its_output_is_kept_by_regret_and_beside_a_namesake():
    answers = "echo ready; read l; while read l; do echo ${l##* }; done"
    bot = script(f"echo '# hello'; {answers}")
    senet.regret(bot, judge="normal", games=1, seed=1, max_plies=4)
    assert bot.output == "# hello\n"
    [both] = senet.match(bot, bot, games=2, seed=1, max_plies=4).output.values()
    assert both == 2 * "# hello\n"
