"""Training a network, from Python and from the command line."""

import hashlib
import shutil
import subprocess
import sys

import numpy as np
import pytest
from support import DATA, mixed_cases

import senet
from senet import _core
from senet._cli import main
from senet.training import _teacher, _train, train

RULES = senet.Rules(pieces=2, safe=[26])


@pytest.fixture(scope="module")
def table():
    return senet.solve(RULES)


def given_away(network, table):
    return senet.regret(senet.Agent(evaluator=network), table, games=300, seed=1).per_game


@pytest.mark.slow
def test_it_learns_from_a_table(table):
    raw = train(table=table, start="random", positions=1, seed=1)
    network = train(table=table, start="random", positions=1_000_000, learning_rate=0.003, seed=1)
    assert (network.rules, network.seed) == (RULES, b"1")
    assert given_away(network, table) < 0.003 < 0.03 < given_away(raw, table)
    start = senet.Position.start(RULES)
    assert network.evaluate(start) == pytest.approx(table.evaluate(start), abs=0.005)


@pytest.mark.slow
def test_it_learns_from_its_own_search():
    rules = senet.Rules(pieces=2, protection=False, overshoot="water", safe=[])
    table, network = senet.solve(rules), train(rules, positions=500_000, seed=1)
    assert given_away(network, table) < given_away(senet.Network.shipped(rules), table) / 3


def digest(network):
    return hashlib.sha256(network._weights().tobytes()).hexdigest()[:16]


@pytest.mark.pinned
@pytest.mark.parametrize("threads", [1, pytest.param(3, marks=pytest.mark.slow)])
def test_a_seed_gives_the_same_weights_on_any_kernel_and_threads(each_kernel, threads):
    """If this digest must change, so must LEARNER_VERSION."""
    rules = senet.Rules("skyruk", pieces=3, hit="remove")
    network = train(rules, positions=9000, seed=1, threads=threads)
    assert (_core.LEARNER_VERSION, digest(network)) == (1, "ea590dd847dac8aa")


@pytest.mark.slow
@pytest.mark.parametrize("with_table", [False, True])
def test_a_stopped_run_goes_on_to_the_same_network(table, tmp_path, monkeypatch, with_table):
    monkeypatch.setattr(_train, "SAVE_SECONDS", 0)
    settings = {"teacher": table if with_table else None, "positions": 30_000}

    def stop(done, total):
        if done > 20_000:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(RULES, checkpoint=tmp_path / "run", progress=stop, **settings)
    seen = []
    resumed = train(
        RULES, checkpoint=tmp_path / "run", progress=lambda n, _: seen.append(n), **settings
    )
    assert (seen[0], seen[-1]) == (16_384, 30_000)
    assert resumed == train(RULES, seed=resumed.seed, **settings)
    assert resumed == train(RULES, checkpoint=tmp_path / "run", **settings)
    assert digest(resumed) != digest(train(RULES, seed=2, **settings))


def test_a_checkpoint_of_format_1_gives_its_weights(tmp_path):
    shutil.copy(DATA / "checkpoint-v1.npz", tmp_path / "run")
    start = senet.Network.load(DATA / "network-v1.net")
    for _ in "as it was", "as it was saved again":
        network = train(RULES, start=start, positions=100, checkpoint=tmp_path / "run")
        assert (network._weights() == np.load(DATA / "checkpoint-v1.npz")["player"]).all()


@pytest.mark.pinned
def test_a_checkpoint_of_format_2_gives_its_weights(tmp_path):
    shutil.copy(DATA / "checkpoint-v2.npz", tmp_path / "run")
    start = senet.Network.load(DATA / "network-v1.net")
    network = train(RULES, start=start, positions=32, checkpoint=tmp_path / "run")
    assert (network.seed, digest(network)) == (b"saved", "189180bebde4b756")


def by_progress(rows):
    """A user's model: the side whose pieces have come further is ahead."""
    lead = (rows[:, :30] - rows[:, 30:60]) @ np.arange(1, 31) + 31 * (rows[:, 60] - rows[:, 61]) * 2
    return 1 / (1 + np.exp(-lead / 40))


@pytest.mark.slow
def test_it_learns_the_values_of_a_users_model():
    teacher = senet.Agent(evaluator=by_progress)
    network = train(RULES, teacher=teacher, positions=200_000, seed=1)
    batch = senet.Batch(200, rules=RULES, seed=1)
    for _ in range(30):
        batch.step(senet.Agent("easy", seed=1).choose(batch))

    def error(student):
        return np.mean([abs(student.evaluate(p) - teacher.evaluate(p)) for p in batch.positions()])

    assert error(network) < min(0.01, error(senet.Network.shipped(RULES)) / 3)


@pytest.mark.slow
def test_the_checkpoint_of_another_teacher_is_refused(tmp_path):
    train(RULES, teacher="normal", positions=100, checkpoint=tmp_path / "run")
    for teacher in "hard", None:
        with pytest.raises(ValueError, match="another run: its teacher"):
            train(RULES, teacher=teacher, positions=100, checkpoint=tmp_path / "run")


@pytest.mark.slow
def test_a_large_table_teaches_in_long_rounds(table, monkeypatch):
    monkeypatch.setattr(_teacher, "LARGE_TABLE_BYTES", 0)
    monkeypatch.setattr(_teacher, "ASKED_AT_ONCE", 100_000)
    network = train(teacher=table, positions=600_000, seed=1)
    assert given_away(network, table) < given_away(senet.Network.shipped(RULES), table) / 3


@pytest.mark.slow
def test_it_needs_no_torch():
    script = "import sys, senet; sys.modules['torch'] = None; senet.training.train(positions=9)"
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.slow
def test_the_command_trains_a_network_that_plays(table, tmp_path, capsys):
    table.save(tmp_path / "table")
    out = str(tmp_path / "a.net")
    flags = ["--table", str(tmp_path / "table"), "--positions", "5000", "--seed", "7"]
    assert main(["train", "--out", out, *flags]) == 0
    assert senet.Network.load(out) == train(table=table, positions=5000, seed=7)
    assert main(["match", f"{out}:1", "random", "--games", "4"]) == 0
    assert "4 games" in capsys.readouterr().out


@pytest.mark.slow
@pytest.mark.parametrize("with_table", [False, True])
@pytest.mark.parametrize("name", ["bell", "skyruk"])
def test_it_learns_other_families_of_rules(name, with_table):
    table = senet.solve(senet.Rules(name, pieces=2))
    settings = {"table": table if with_table else None, "start": "random", "seed": 1}
    raw = train(table.rules, positions=1, **settings)
    network = train(table.rules, positions=500_000, learning_rate=0.003, **settings)
    assert given_away(network, table) < given_away(raw, table) / 3


@pytest.mark.slow
@pytest.mark.parametrize("start", ["shipped", "random", senet.Network.shipped()], ids=str)
def test_it_trains_under_any_mix(start):
    for pieces, (_, _, position) in zip((1, 4, 10), mixed_cases(3, seed=5), strict=True):
        rules = senet.Rules(position.rules, pieces=pieces)
        network = train(rules, start=start, positions=2000, seed=1)
        assert network.rules == rules
        assert 0 < network.evaluate(senet.Position.start(rules)) < 1


@pytest.mark.slow
def test_a_run_that_began_with_another_releases_network_goes_on(tmp_path):
    rules, settings = senet.Rules(pieces=2, protection=False), {"positions": 100, "seed": 1}
    lent = senet.Network.shipped("standard")
    assert senet.Network.shipped(rules) != lent
    with pytest.MonkeyPatch.context() as other_release:
        other_release.setattr(senet.Network, "shipped", lambda rules: lent)
        network = train(rules, checkpoint=tmp_path / "run", **settings)
    assert train(rules, checkpoint=tmp_path / "run", **settings) == network


def test_a_table_of_fewer_pieces_teaches_games_of_its_own_size(table, monkeypatch):
    asked, values = [], _teacher.Teacher._values
    monkeypatch.setattr(
        _teacher.Teacher, "_values", lambda *call: asked.append(call[1]) or values(*call)
    )
    train(senet.Rules(RULES, pieces=5), teacher=table, positions=1024, seed=1)
    [states] = asked
    assert (len(states), np.bitwise_count(states[:, :2]).max()) == (512, 2)


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"positions": 0}, ValueError, "positions"),
        ({"positions": 1e6}, TypeError, "positions"),
        ({"learning_rate": float("nan")}, ValueError, "learning_rate"),
        ({"learning_rate": "low"}, TypeError, "learning_rate"),
        ({"start": "randm"}, ValueError, "did you mean 'random'"),
        ({"start": None}, TypeError, "a Network"),
        ({"table": "folder"}, TypeError, "Table.load"),
        ({"teacher": by_progress}, TypeError, "evaluator=model"),
        ({"threads": 0}, ValueError, "threads"),
        ({"checkpoint": 1}, TypeError, "checkpoint"),
        ({"checkpoint": DATA / "network-v1.net"}, ValueError, "no training checkpoint"),
        ({"checkpoint": DATA / "checkpoint-v1.npz"}, ValueError, "another run: its rules"),
    ],
)
def test_bad_arguments_are_refused(arguments, error, words):
    with pytest.raises(error, match=words):
        train(**arguments)


def test_a_table_of_other_rules_is_refused(table):
    with pytest.raises(ValueError, match="table"):
        train("standard", table=table)


def test_the_command_checks_where_it_will_save_before_it_trains(tmp_path, capsys):
    assert main(["train", "--out", str(tmp_path / "none" / "a.net")]) == 2
    assert "folder is missing" in capsys.readouterr().err


def test_a_checkpoint_refuses_another_teacher_or_start(tmp_path):
    def even(position):
        return 0.5

    def even_until_one_is_off(position):
        return 0.5 if len(position.light) + len(position.dark) == 4 else 0.9

    terms = {"positions": 3000, "seed": 1, "checkpoint": tmp_path / "taught.npz"}
    mine = train(RULES, teacher=senet.Agent(heuristic=even), **terms)
    with pytest.raises(ValueError, match="another run"):
        train(RULES, teacher=senet.Agent(heuristic=even_until_one_is_off), **terms)
    terms["checkpoint"] = tmp_path / "begun.npz"
    train(RULES, start=mine, **terms)
    with pytest.raises(ValueError, match="its start is"):
        train(RULES, start="shipped", **terms)
