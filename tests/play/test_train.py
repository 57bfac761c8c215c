"""Training a network, from Python and from the command line."""

import shutil
import sys
from random import Random

import numpy as np
import pytest
from support import DATA

import senet
from senet import _core
from senet._cli import main
from senet.training import _mixes, _plan, _train, train

RULES = senet.Rules(pieces=2, safe=[26])


@pytest.fixture(scope="module")
def table():
    return senet.solve(RULES)


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


def given_away(network, table):
    return senet.regret(senet.Agent(evaluator=network), table, games=300, seed=1).per_game


@pytest.mark.slow
def test_it_learns_from_a_table(torch, table):
    raw = train(table=table, start="random", positions=1, seed=1)
    network = train(table=table, start="random", positions=1_000_000, learning_rate=0.003, seed=1)
    assert (network.rules, network.seed) == (RULES, b"1")
    assert given_away(network, table) < 0.003 < 0.03 < given_away(raw, table)
    start = senet.Position.start(RULES)
    assert network.evaluate(start) == pytest.approx(table.evaluate(start), abs=0.005)


@pytest.mark.slow
def test_it_learns_from_its_own_search(torch):
    rules = senet.Rules(pieces=2, protection=False, overshoot="water", safe=[])
    table, network = senet.solve(rules), train(rules, positions=500_000, seed=1)
    assert given_away(network, table) < given_away(senet.Network.shipped(rules), table) / 3


@pytest.mark.parametrize(("rules", "stalls"), [("standard", False), ("strict", True)])
def test_a_game_that_does_not_end_is_valued_nearer_to_a_draw(rules, stalls):
    weights = np.zeros(_core.CLASSIC_WEIGHTS, np.int16)
    weights[-1] = _core.DENSE_ONE  # every board is worth the same, and more than a draw
    flat, rules = _core.Net(weights, False), senet.Rules(rules, pieces=7)
    plan = _plan.Plan(rules, None, None, 50_000, 0.001, b"1")
    values = plan._play(flat, rules, False, range(plan.positions)).values
    assert values.max() == flat.evaluate(senet.Position.start(rules))
    assert (0.5 < values.min() < values.max()) == stalls


@pytest.mark.slow
@pytest.mark.parametrize("with_table", [False, True])
def test_a_stopped_run_goes_on_to_the_same_network(torch, table, tmp_path, monkeypatch, with_table):
    monkeypatch.setattr(_train, "SAVE_SECONDS", 0)
    monkeypatch.setattr(_plan, "TABLE_SHARE", 2000)
    monkeypatch.setattr(_plan, "SEARCH_SHARE", 2000)
    settings = {"table": table if with_table else None, "positions": 11_000}

    def stop(done, total):
        if done == 4000:  # with a table, in the middle of a round
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(RULES, checkpoint=tmp_path / "run", progress=stop, **settings)
    seen = []
    resumed = train(
        RULES, checkpoint=tmp_path / "run", progress=lambda n, _: seen.append(n), **settings
    )
    assert seen == [6000, 8000, 10_000, 11_000]
    assert resumed == train(RULES, seed=resumed.seed, **settings)
    assert resumed == train(RULES, checkpoint=tmp_path / "run", **settings)
    assert (resumed._weights() != train(RULES, seed=2, **settings)._weights()).any()


@pytest.mark.slow
def test_a_checkpoint_of_format_1_still_reads(torch, tmp_path):
    shutil.copy(DATA / "checkpoint-v1.npz", tmp_path / "run")
    start = senet.Network.load(DATA / "network-v1.net")
    network = train(RULES, start=start, positions=100, checkpoint=tmp_path / "run")
    assert network == train(RULES, start=start, positions=100, seed="saved")


@pytest.mark.slow
def test_it_leaves_torch_as_it_was(torch):
    threads, state = torch.get_num_threads(), torch.get_rng_state()
    with torch.no_grad():
        train(RULES, positions=100)
    assert torch.get_num_threads() == threads
    assert torch.equal(torch.get_rng_state(), state)


@pytest.mark.slow
def test_the_command_trains_a_network_that_plays(torch, table, tmp_path, capsys):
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
def test_it_learns_other_families_of_rules(torch, name, with_table):
    table = senet.solve(senet.Rules(name, pieces=2))
    settings = {"table": table if with_table else None, "start": "random", "seed": 1}
    raw = train(table.rules, positions=1, **settings)
    network = train(table.rules, positions=500_000, learning_rate=0.003, **settings)
    assert given_away(network, table) < given_away(raw, table) / 3


@pytest.mark.slow
@pytest.mark.parametrize("start", ["shipped", "random", senet.Network.shipped()], ids=str)
def test_it_trains_under_any_mix(torch, start):
    random = Random(str(start))
    for pieces in (1, 4, 10):
        rules = senet.Rules(_mixes.any_mix(random), pieces=pieces)
        network = train(rules, start=start, positions=2000, seed=1)
        assert network.rules == rules
        assert 0 < network.evaluate(senet.Position.start(rules)) < 1


@pytest.mark.slow
def test_a_run_that_began_with_a_borrowed_network_goes_on(torch, tmp_path):
    rules, settings = senet.Rules(pieces=2, protection=False), {"positions": 100, "seed": 1}
    lent = senet.Network.shipped("standard")
    assert senet.Network.shipped(rules) != lent
    network = train(rules, start=lent, checkpoint=tmp_path / "run", **settings)
    assert train(rules, checkpoint=tmp_path / "run", **settings) == network


@pytest.mark.slow
def test_a_stopped_run_for_any_rules_goes_on_to_the_same_weights(torch, tmp_path, monkeypatch):
    from senet.training import _generalist

    monkeypatch.setattr(_generalist, "SAVE_SECONDS", 0)
    monkeypatch.setattr(_generalist, "ROUND", 2000)
    monkeypatch.setattr(_generalist, "TABLE_PIECES", 1)
    course = _generalist.Course(senet.Network.shipped(), 12_000, 0.002, b"1")

    def stop(done, total):
        if done > 4000:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        _generalist.train_generalist(course, tmp_path / "tables", tmp_path / "run", stop)
    assert 4000 < _train.Checkpoint(tmp_path / "run").done < course.positions
    resumed = _generalist.train_generalist(course, tmp_path / "tables", tmp_path / "run")
    assert (resumed == _generalist.train_generalist(course, tmp_path / "anew")).all()
    assert (resumed != _generalist.GeneralistLearner(course).weights()).any()


def test_a_mix_is_kept_back_at_every_size_and_a_set_never():
    random = Random(1)
    mixes = [_mixes.near_a_set(random, 3) for _ in range(100)]
    kept = [_mixes.is_kept_back(rules) for rules in mixes]
    assert kept == [_mixes.is_kept_back(senet.Rules(rules, pieces=3)) for rules in mixes]
    assert 4 < sum(kept) < 25
    assert not any(_mixes.is_kept_back(senet.Rules(name)) for name in senet.RULE_SETS)


@pytest.mark.parametrize("name", ["bell", "skyruk", "kendall-water"])
def test_the_search_agrees_with_a_tables_values_in_examples(name):
    table = senet.solve(senet.Rules(name, pieces=2))
    plan = _plan.Plan(table.rules, table, None, 3000, 0.001, b"1")
    network = senet.Network.shipped(table.rules)
    [exact] = plan.examples(network._weights(), [range(3000)])
    searched = _plan.play(network, table.rules, _plan.FADE, 1, 3000, 3000)
    truth = np.empty_like(searched.values)
    table._look_up(searched.boards, truth, searched.words)
    assert np.abs(searched.values - truth).mean() < 0.03 < exact.values.std()


def test_examples_have_the_tables_values(table):
    plan = _plan.Plan(RULES, table, None, 3000, 0.001, b"1")
    weights = senet.Network.shipped()._weights()
    for boards, _, values, marks in plan.examples(weights, [range(1000), range(1000, 3000)]):
        sides = [[np.flatnonzero(side >> np.arange(31) & 1) for side in b] for b in boards]
        exact = [table.evaluate(senet.Position(*both, rules=RULES)) for both in sides]
        assert values.tolist() == exact
        assert marks[0]
        assert not marks.all()


def test_a_table_of_fewer_pieces_takes_turns_with_the_search(table):
    plan = _plan.Plan(senet.Rules(RULES, pieces=5), table, None, 10**6, 0.001, b"1")
    weights, most = senet.Network.shipped()._weights(), []
    for shares in list(plan.rounds(0))[:3]:
        [examples] = plan.examples(weights, [shares[0][:1000]])
        most.append(max(int(side).bit_count() for side in examples.boards.flat))
    assert most == [2, 5, 2]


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


def test_a_missing_extra_is_named(monkeypatch, tmp_path, capsys):
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.delitem(sys.modules, "senet.training._learner", raising=False)
    assert main(["train", "--out", str(tmp_path / "a.net")]) == 2
    assert 'pip install -e ".[train]"' in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_the_command_checks_where_it_will_save_before_it_trains(tmp_path, capsys):
    assert main(["train", "--out", str(tmp_path / "none" / "a.net")]) == 2
    assert "folder is missing" in capsys.readouterr().err
