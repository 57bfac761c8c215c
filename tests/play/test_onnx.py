"""Models in ONNX files, as bots. The files are exported from PyTorch, as the manual shows."""

import json
import pickle
import sys

import numpy as np
import pytest
from support import DATA, copies, front_bot

import senet


@pytest.fixture
def torch():
    pytest.importorskip("onnxruntime")
    pytest.importorskip("onnx")
    torch = pytest.importorskip("torch")
    torch.manual_seed(0)
    return torch


def export(torch, function, path, *widths, rows=None):
    """`rows` is a fixed size of batch. The older exporter is used for its speed."""

    class Model(torch.nn.Module):
        def forward(self, *inputs):
            return function(*inputs)

    inputs = [
        torch.ones(rows or 2, width, dtype=torch.bool if width == 31 else None) for width in widths
    ]
    names = [f"input{number}" for number in range(len(widths))]
    axes = None if rows else {name: {0: "n"} for name in names}
    with pytest.warns(DeprecationWarning):  # noqa: PT030
        torch.onnx.export(
            Model(), tuple(inputs), path, input_names=names, dynamic_axes=axes, dynamo=False
        )
    return path


def answers(bot):
    return senet.exam(bot, questions=300).to_arrays()["action"].tolist()


def whole_weights(torch, *shape):
    """Sums of these are exact, so every library breaks ties alike."""
    return torch.randint(-20, 20, shape).float()


@pytest.mark.slow
@pytest.mark.parametrize("rows", [None, 1, 7])
def test_a_value_model_is_an_agent(torch, tmp_path, rows):
    weights = whole_weights(torch, 30, 1)

    def value(features):
        return 0.5 + (features[:, :30] - features[:, 30:60]) @ weights / 1024

    path = export(torch, value, tmp_path / "Value.ONNX", 62, rows=rows)
    for depth, name in enumerate([path, f"{path}:1"][: 1 if rows else 2]):
        expected = senet.Agent(evaluator=lambda x: value(torch.from_numpy(x)), depth=depth)
        for bot in (loaded := senet.load_bot(name), *copies(loaded)):
            assert (answers(bot), bot.depth) == (answers(expected), depth)


@pytest.mark.slow
@pytest.mark.parametrize("form", ["scores", "masked", "critic", "actions"])
def test_a_policy_plays_its_best_legal_action(torch, tmp_path, form):
    weights = whole_weights(torch, 60, 31) + torch.arange(31) / 32

    def scores(rows):
        return rows[:, :60] @ weights

    def masked(rows, masks):
        return scores(rows).masked_fill(~masks, -torch.inf)

    function, *widths = {
        "scores": (scores, 67),
        "masked": (lambda masks, rows: masked(rows, masks), 31, 67),
        "critic": (lambda rows: (rows.mean(dim=1), scores(rows)), 67),
        "actions": (lambda rows, masks: masked(rows, masks).argmax(dim=1), 67, 31),
    }[form]
    bot = senet.load_bot(export(torch, function, tmp_path / "ppo.onnx", *widths))
    expected = senet.Policy(lambda *arrays: masked(*map(torch.from_numpy, arrays)).argmax(dim=1))
    assert (answers(bot), bot.name) == (answers(expected), "ppo.onnx")
    assert answers(pickle.loads(pickle.dumps(bot))) == answers(expected)


@pytest.mark.slow
def test_other_shapes_and_other_files_get_a_clear_message(torch, tmp_path):
    path = tmp_path / "model.onnx"
    with pytest.raises(ValueError, match=r"takes float \(n, 64\) and gives float \(n\)\. A value"):
        senet.load_bot(export(torch, lambda rows: rows.mean(dim=1), path, 64))
    with pytest.raises(ValueError, match=r"takes float \(n, 62\) and gives float \(n, 62\)"):
        senet.load_bot(export(torch, torch.sigmoid, path, 62))
    with pytest.raises(senet.BotError, match="from 0 to 1"):
        senet.exam(senet.load_bot(export(torch, lambda rows: rows.sum(dim=1), path, 62)))
    with pytest.raises(senet.BotError, match="NaN"):
        senet.exam(senet.load_bot(export(torch, lambda rows: rows[:, :31] * np.nan, path, 67)))
    path.write_text("not a model")
    with pytest.raises(ValueError, match="ONNX Runtime cannot load"):
        senet.load_bot(path)


@pytest.mark.slow
def test_the_commands_take_a_model_and_notice_a_new_one(torch, tmp_path, command):
    def score_with(sign):
        weights = sign * torch.arange(31.0)
        export(torch, lambda rows: rows[:, :31] * 0 + weights, tmp_path / "mine.onnx", 67)
        terms = "--games", "40", "--seed", "1", "--json"
        words = (
            "tournament",
            str(tmp_path / "mine.onnx"),
            "random",
            "--out",
            str(tmp_path / "games"),
        )
        status, out, _ = command(*words, *terms)
        assert status == 0
        return json.loads(out)["matches"]

    assert score_with(1) != score_with(-1)
    for words in (
        ["exam", "--questions", "50"],
        ["regret", "--games", "20"],
        ["match", "easy", "--games", "4"],
    ):
        assert command(words[0], str(tmp_path / "mine.onnx"), *words[1:])[0] == 0


def test_without_the_runtime_the_extra_is_named(monkeypatch, tmp_path):
    (tmp_path / "model.onnx").touch()
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(ImportError, match=r"\[onnx\]"):
        senet.load_bot(tmp_path / "model.onnx")


@pytest.mark.slow
@pytest.mark.pinned
def test_a_stored_bot_holds_its_model_and_its_file_of_weights():
    pytest.importorskip("onnxruntime")
    stored = pickle.loads((DATA / "pickles" / "onnx-v1.pickle").read_bytes())
    assert (stored.name, answers(stored)) == ("front.onnx", answers(front_bot))
