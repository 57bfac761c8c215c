"""Prompts for language models, the reading of their replies, and the bot that joins the two."""

import functools
import json
import pickle
import re
import shutil
import threading
from concurrent.futures import ProcessPoolExecutor

import pytest
from support import DATA, copies, front_bot

import senet
from senet import Position, text

# With a 2, light may play 3-5, 12-14 or 29-off.
POSITION = Position([3, 12, 29], [5, 14, 20])


def options_in(prompt):
    return re.findall(r"(?m)^(\d+-\w+|pass) \(", prompt)


def front(prompt):
    return f"The front piece looks best.\n\n**Move: {options_in(prompt)[-1]}**"


def front_when_told_again(prompt):
    return front(prompt) if "That was refused" in prompt else "Move: 0-0"


@pytest.mark.parametrize("rules", senet.RULE_SETS)
def test_a_prompt_is_complete_and_each_of_its_moves_reads_back(rules):
    game = senet.play("random", "random", rules=rules, seed=1, max_plies=600)
    position = game.start
    for number, played in enumerate(game.history):
        if number % 20 == 0 or 27 in position.light + position.dark:
            prompt, moves = text.prompt(position, played.roll), position.legal_moves(played.roll)
            assert position.rules.describe() in prompt
            assert f"You threw {played.roll}." in prompt
            ours, theirs = re.findall(r"pieces: on houses? (.*?);", prompt)[
                :: 1 - 2 * position.turn
            ]
            houses = [tuple(map(int, re.findall(r"\d+", each))) for each in (ours, theirs)]
            assert houses == [position.light, position.dark]
            lines = re.findall(r"(?m)^(?:\d+-\w+|pass) \(.*", prompt)
            for reply in ("Move: {}", "I will play {}."):
                read = [text.parse(reply.format(line), position, played.roll) for line in lines]
                assert read == list(moves)
        position = position.after(played)
    assert ("lost by capture" in prompt) == (rules == "bell")


@pytest.mark.parametrize(
    "reply",
    [
        "12-14",
        " **12-14**.\r\n",
        "[12-14]",
        "12",
        "Move: 12",
        "MOVE: `12 \u2192 14`",
        "3-5 leaves the piece open, and 29-off can wait.\n\nMove: 12-14",
        "Move: 3-5\nNo, wait.\n**Final answer:**\n\n12\u201314.",
        "**Move**: 12-14 (not 3-5)",
        "Answer: [12-14]\n\nIt is safer, as 3-5 can be swapped back.",
        '```json\n{"reason": "3-5 is slow", "move": "12-14"}\n```',
        "<think>Move: 3-5? Or 29-off?</think>\n12-14",
        "<answer>12 to 14</answer>",
        r"So the answer is $\boxed{12 \rightarrow 14}$",
        r"\boxed{\text{12-14}}",
        "I play 12-14. If I play 3-5, dark swaps back.",
        "I'll move the piece from house 12 to house 14.",
        "The best move is **12-14**, since **3-5** gains little.",
        "12-14\n\nBoth 3-5 and 29-off are weaker.",
        "1. **3-5**: slow\n2. **12-14**: a swap\n3. **29-off**: early\n\nSo **12-14** it is.",
        "- 3-5 is slow\n- 29-off is early\n\nThat leaves 12-14.",
        "I could play 3-5 or 29-off, but [12-14] wins more.",
        "12-14 is better than 3-5.",
        "The odds are 50-50 on houses 1-30, and I cannot pass, so 12-14",
        "I would play 3-5 at first sight. But no: **12-14**",
        "Option 1 is 3-5. Option 2 is 12-14. Option 3 is 29-off. I choose 12-14.",
    ],
)
def test_replies_as_models_write_them(reply):
    assert str(text.parse(reply, POSITION, 2)) == "12-14"


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        ("", "names no move"),
        ("Senet is an ancient game for 2 players.", "names no move"),
        ("<think>Perhaps 12-14, or", "names no move"),
        ("3-5 or 12-14", "several moves"),
        ("Move: 3-5 or 12-14", "several moves"),
        ("The legal moves:\n3-5\n12-14\n29-off", "several moves"),
        ("- 3-5 (a swap)\n- 12-14 (a swap)", "several moves"),
        ("3-5 is legal, but my move is 12-15.", "exactly the roll"),
        ("12-14 is tempting.\nMove: 20-22", "20"),
        ("Move: pass", "may pass only"),
    ],
)
def test_a_refusal_says_why_and_lists_the_legal_moves(reply, words):
    with pytest.raises(ValueError, match=words) as caught:
        text.parse(reply, POSITION, 2)
    assert "3-5, 12-14 or 29-off" in str(caught.value)


def test_other_spellings_and_bad_arguments():
    assert text.parse("I choose to bear off the piece on 29.", POSITION, 2).is_off
    assert text.parse("1-2 " * 5000 + "\nMove: 29-off", POSITION, 2).is_off
    with pytest.raises(TypeError, match="reply"):
        text.parse(None, POSITION, 2)
    with pytest.raises(TypeError, match=r"game\.position"):
        text.prompt(senet.Game(), 2)
    with pytest.raises(ValueError, match="over"):
        text.prompt(Position([], [3]), 2)
    for wrong in ({"retries": -1}, {"concurrency": 0}, {"cache": __file__}):
        with pytest.raises(ValueError, match=next(iter(wrong))):
            text.Player(front, **wrong)
    with pytest.raises(TypeError, match="reply's text"):
        text.Player(lambda prompt: {"text": "3-5"})(POSITION, 2)


def test_it_plays_as_its_model_does_and_skips_forced_moves():
    player = text.Player(front, name="front")
    played, expected = (
        senet.match(bot, "easy", games=2, seed=1, max_plies=80) for bot in (player, front_bot)
    )
    plies = played.to_arrays()
    assert plies["action"].tolist() == expected.to_arrays()["action"].tolist()
    real = ((plies["bot"] == 0) & (plies["choices"] > 1)).sum()
    assert (player.choices, player.calls, player.retried, player.illegal) == (real, real, 0, 0)
    assert (played.names[0], real < (plies["bot"] == 0).sum()) == ("front", True)


def test_it_retries_with_the_reason_and_then_fails():
    prompts = []
    player = text.Player(lambda prompt: prompts.append(prompt) or "12-15")
    with pytest.raises(senet.IllegalMoveError, match="exactly the roll"):
        player(POSITION, 2)
    assert [prompt.count("exactly the roll") for prompt in prompts] == [0, 1, 2]
    assert (player.choices, player.calls, player.retried, player.illegal) == (1, 3, 2, 3)
    stored = pickle.loads((DATA / "pickles" / "Player-v1.pickle").read_bytes())
    for twin in (stored, *copies(stored)):
        assert (repr(twin), twin.retries) == (
            "<stored: choices 1, calls 2, retried 1, illegal 1>",
            1,
        )


def test_calls_overlap_up_to_the_limit():
    barrier, lock, active, most = threading.Barrier(5, timeout=60), threading.Lock(), [0], [0]

    def ask(prompt):
        with lock:
            active[0] += 1
            most[0] = max(most[0], active[0])
        barrier.wait()
        with lock:
            active[0] -= 1
        return front(prompt)

    result = senet.exam(text.Player(ask, concurrency=5), questions=50)
    assert (result.per_game, most) == (senet.exam(front_bot, questions=50).per_game, [5])


def test_forfeits_ask_nothing_twice():
    player = text.Player(lambda prompt: front(prompt) if "threw 2" in prompt else "No.", retries=1)
    result = senet.exam(player, questions=60, on_fault="forfeit")
    faults = (senet.exam_questions(questions=60)["roll"] != 2).sum()
    assert (result.fault_count, {fault.kind for fault in result.faults}) == (faults, {"illegal"})
    assert (player.choices, player.calls, player.illegal) == (60, 60 + faults, 2 * faults)


def test_the_cache_outlives_a_crash_and_is_shared_by_like_questions(tmp_path):
    paid = []

    def ask(prompt):
        if len(paid) >= budget:
            raise ConnectionError
        paid.append(prompt)
        return front_when_told_again(prompt)

    budget = 21
    with pytest.raises(senet.BotError, match="ConnectionError"):
        senet.exam(text.Player(ask, cache=tmp_path), questions=50)
    budget = 1000
    result = senet.exam(text.Player(ask, cache=tmp_path), questions=50)
    assert result.per_game == senet.exam(front_bot, questions=50).per_game
    senet.match(text.Player(ask, cache=tmp_path), "easy", games=30, seed=1, max_plies=1)
    assert len(paid) == len(set(paid))
    other = text.Player(ask, cache=tmp_path, name="another model")
    senet.exam(other, questions=50)
    assert other.calls == 100


class Chat:
    def __init__(self, move):
        self.move, self.calls = move, 0

    def __call__(self, prompt):
        self.calls += 1
        return self.move


def says(prompt, move):
    return move


@pytest.mark.parametrize(
    "model",
    [
        Chat,
        lambda move: Chat(move).__call__,
        lambda move: functools.partial(says, move=move),
        lambda move: lambda prompt: move,
        lambda move: lambda prompt, chat=Chat(move): chat(prompt),  # noqa: B008
        lambda move: (lambda prompt: "3-5") if move == "3-5" else (lambda prompt: "12-14"),
    ],
)
def test_models_with_no_names_that_start_together_keep_their_replies_apart(tmp_path, model):
    asks = {move: model(move) for move in ("3-5", "12-14")}
    players = [text.Player(ask, cache=tmp_path) for ask in asks.values()]
    assert [str(player(POSITION, 2)) for player in players] == list(asks)
    for ask in asks["3-5"], model("3-5"):
        again = text.Player(ask, cache=tmp_path)
        assert (str(again(POSITION, 2)), again.calls) == ("3-5", 0)


def test_a_mended_function_does_not_pay_again_and_is_told_so(tmp_path):
    text.Player(front, cache=tmp_path)(POSITION, 2)
    with pytest.warns(UserWarning, match="another ask function") as caught:
        unnamed = text.Player(front_when_told_again, cache=tmp_path)
    name = re.search(r"name='(.*)'", str(caught[0].message))[1]
    for mended in unnamed, text.Player(front_when_told_again, cache=tmp_path, name=name):
        assert (mended(POSITION, 2).is_off, mended.calls) == (True, 0)


def test_a_player_with_no_name_does_not_take_a_named_ones_replies(tmp_path):
    text.Player(front, cache=tmp_path, name="big model")(POSITION, 2)
    with pytest.raises(ValueError, match="name='big model'"):
        text.Player(front_when_told_again, cache=tmp_path)


def test_a_stored_reply_is_read_and_a_damaged_one_is_named(tmp_path):
    from senet.text._cache import cached_reply

    folder = shutil.copytree(DATA / "replies-v1", tmp_path / "replies")
    assert cached_reply(folder, "model", "A prompt.", None) == "Move: 3-5"
    (file,) = folder.iterdir()
    for content, words in (("{", "damaged"), (json.dumps({"version": 2}), "newer release")):
        file.write_text(content)
        with pytest.raises(ValueError, match=f"{file.name} is .*{words}"):
            cached_reply(folder, "model", "A prompt.", None)


@pytest.mark.slow
def test_counts_come_back_from_other_processes():
    player = text.Player(front_when_told_again)
    with ProcessPoolExecutor(2) as pool:
        senet.exam(player, questions=600, executor=pool)
    assert (player.choices, player.calls, player.retried, player.illegal) == (600, 1200, 600, 600)


@pytest.mark.slow
def test_the_inspect_task_gives_the_exams_score(tmp_path, monkeypatch):
    inspect_ai = pytest.importorskip("inspect_ai")
    from inspect_ai.model import ModelOutput, ModelUsage, get_model

    from senet.text.inspect_task import short_exam

    def ask(prompt):
        return "I resign." if "threw 3" in prompt else front(prompt)

    def generate(messages, *_):
        output = ModelOutput.from_content("mock", ask(messages[-1].text))
        output.usage = ModelUsage()  # or Inspect would fetch a tokenizer to count with
        return output

    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    model = get_model("mockllm/model", custom_outputs=generate)
    (log,) = inspect_ai.eval(short_exam(50), model=model, log_dir=str(tmp_path), display="none")
    means = {score.name: score.metrics["mean"].value for score in log.results.scores}
    expected = senet.exam(text.Player(ask, retries=0), questions=50, on_fault="forfeit")
    assert means["points"] == pytest.approx(100 * expected.per_game, rel=1e-4)
    assert means["legal"] == pytest.approx(1 - expected.fault_count / 50)
