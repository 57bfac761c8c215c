"""Solving: the values are right, and the same however they were computed."""

import csv
import hashlib
import itertools
import pickle
import random
import sys

import numpy as np
import psutil
import pytest
from support import CLASSIC_SETS, DATA

import senet
from senet import _core
from senet._cli import main
from senet._exact import layers, needs
from senet._exact.folder import Folder

HOUSES = [house for house in range(1, 31) if house != 27]
SLOW = pytest.mark.slow

# As much holding, drowning and waiting as the fields allow.
STUBBORN = senet.Rules(
    pieces=2, blockade=2, backward=False, overshoot="water", clear_first_row=True, safe=HOUSES
)


def random_rules(seed, pieces):
    rng = random.Random(seed)
    flags = "protection backward backward_from_26 clear_first_row end_blockade throw_after_pass"
    return senet.Rules(
        pieces=pieces,
        blockade=rng.choice([0, 2, 2, 3]),
        safe=rng.sample(HOUSES, rng.choice([0, 3, 12])),
        overshoot=rng.choice(["forbidden", "water"]),
        end_houses=rng.choice(["wait", "advance"]),
        exit_30=rng.choice(["exact", "any"]),
        **{flag: rng.random() < 0.5 for flag in flags.split()},
    )


def plain_value_iteration(rules):
    """Every position with light to throw, and its value in doubles, starting from one half."""
    sides = [s for n in range(rules.pieces) for s in itertools.combinations(HOUSES, n + 1)]
    boards = [(a, b) for a in sides for b in sides if not set(a) & set(b)]
    positions = [senet.Position(*board, rules=rules) for board in boards]
    count = len(boards)
    # Indexes into: the values, then one minus them, then a win.
    index = {position: i for i, position in enumerate(positions)}
    for i, (mine, theirs) in enumerate(boards):
        index[senet.Position(theirs, mine, senet.DARK, rules)] = count + i
    after = np.empty((rules.pieces, 5, count), np.intp)
    for roll in range(1, 6):
        options = [
            [index.get(position.after(move), 2 * count) for move in position.legal_moves(roll)]
            for position in positions
        ]
        for nth in range(rules.pieces):
            after[nth, roll - 1] = [each[nth % len(each)] for each in options]

    odds, values = np.array([odds for _, odds in rules.rolls]), np.full(count, 0.5)
    while True:
        best = np.concatenate([values, 1 - values, [1]])[after].max(axis=0)
        values, before = np.einsum("r,rp->p", odds, best), values
        if np.abs(values - before).max() < 1e-7:
            return positions, values


@pytest.mark.parametrize(
    "rules",
    [
        *(random_rules(seed, 1) for seed in range(6)),
        pytest.param(STUBBORN, marks=SLOW),
        *(pytest.param(random_rules(seed, 2), marks=SLOW) for seed in range(6)),
    ],
)
def test_agrees_with_plain_value_iteration_in_doubles(rules):
    table = senet.solve(rules)
    positions, expected = plain_value_iteration(rules)
    assert np.abs([table.evaluate(each) for each in positions] - expected).max() < 1e-4


@SLOW
@pytest.mark.parametrize("name", CLASSIC_SETS)
def test_three_pieces_agree_with_the_reference_values(name):
    rules = senet.Rules(name, pieces=3)
    table = senet.solve(rules)
    with open(DATA / "values-3.csv") as file:
        rows = [row for row in csv.DictReader(file) if row["rules"] == name]
    assert len(rows) == 25
    for row in rows:
        position = senet.Position.parse(row["position"], rules)
        assert table.evaluate(position) == pytest.approx(float(row["value"]), abs=2e-4)


@pytest.mark.parametrize("rules", [STUBBORN, pytest.param(random_rules(7, 3), marks=SLOW)])
def test_no_value_is_further_from_its_best_moves_than_the_residual(rules):
    table = senet.solve(rules)
    perfect, rng, gaps = senet.Agent(evaluator=table), random.Random(1), []
    for _ in range(3000):
        houses = rng.sample(HOUSES[rng.randrange(22) :], 2 * rules.pieces)
        light, dark = (houses[i::2][: rng.randint(1, rules.pieces)] for i in range(2))
        position = senet.Position(light, dark, rng.randrange(2), rules)
        backed_up = sum(odds * perfect.rank(position, roll)[0][1] for roll, odds in rules.rolls)
        gaps.append(abs(backed_up - table.evaluate(position)))
    assert 0 < max(gaps) <= table.residual + 1e-6
    assert table.residual < 1e-4


@pytest.mark.parametrize("pieces", [2, pytest.param(3, marks=SLOW)])
def test_every_kernel_and_any_number_of_threads_give_the_same_table(pieces):
    rules, in_use, tables = senet.Rules("strict", pieces=pieces), _core.kernel(), set()
    try:
        for threads, kernel in zip((1, 5, 2), itertools.cycle(_core.KERNELS)):
            _core.use_kernel(kernel)
            tables.add(pickle.dumps(senet.solve(rules, threads=threads)))
    finally:
        _core.use_kernel(in_use)
    assert len(tables) == 1


@pytest.mark.pinned
def test_every_machine_writes_the_same_table(tmp_path):
    senet.solve(senet.Rules("strict", pieces=2), path=tmp_path)
    digest = hashlib.sha256((tmp_path / "2-2.layer").read_bytes()).hexdigest()
    assert digest.startswith("46d058b12576e2f9")


def test_progress_rises_to_the_number_of_positions():
    reports = []
    senet.solve(senet.Rules(pieces=2), progress=lambda *report: reports.append(report))
    assert reports == sorted(reports)
    assert reports[-1] == (165_242, 165_242)


def test_refuses_more_than_five_pieces_at_once(tmp_path):
    with pytest.raises(ValueError, match=r"7 pieces a side make 7\d\d,\d{3},\d{3},\d{3} positions"):
        senet.solve("long", path=tmp_path / "long")
    assert not any(tmp_path.iterdir())


def test_refuses_what_does_not_fit_in_memory(tmp_path, monkeypatch):
    monkeypatch.setattr("senet._exact.needs.free_memory", lambda: 8 << 30)
    with pytest.raises(MemoryError, match=r"needs 16\.0 GiB.*only 8\.0 GiB.*With a path"):
        senet.solve("standard")
    with pytest.raises(MemoryError, match=r"needs 10\.1 GiB"):
        senet.solve("standard", path=tmp_path / "table")
    assert not any(tmp_path.iterdir())


@SLOW
@pytest.mark.skipif(sys.platform != "linux", reason="counts resident pages as Linux does")
def test_a_large_layer_holds_only_a_stretch_of_the_smaller_ones(tmp_path):
    rules = senet.Rules(pieces=4)
    folder = Folder.for_rules(tmp_path, rules)
    with folder.writing():
        for layer in layers.all_layers(4)[:-1]:
            image = layers.new_image(rules, layer)  # what is read does not depend on the values
            layers.seal(image, rules, layer)
            folder.add({layer: image}, 0)
    process, resident = psutil.Process(), []

    def watch(done, total):
        maps = process.memory_maps()
        resident.append(sum(each.rss for each in maps if each.path.startswith(str(tmp_path))))
        if total - done < 0.9 * layers.position_count(rules, (4, 4)):  # after about one sweep
            raise InterruptedError

    with pytest.raises(InterruptedError):
        senet.solve(rules, path=tmp_path, progress=watch)
    # The system may map 2 MiB at a time, at both ends of the stretch of each of two layers.
    assert 0 < max(resident) <= needs.input_bytes(rules, (4, 4)) + (8 << 20)


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ({"threads": 0}, ValueError),
        ({"threads": 1.5}, TypeError),
        ({"progress": "yes"}, TypeError),
        ({"path": 3}, TypeError),
        ({"path": ""}, ValueError),
    ],
)
def test_refuses_bad_arguments(arguments, error):
    with pytest.raises(error, match=next(iter(arguments))):
        senet.solve(senet.Rules(pieces=1), **arguments)


def test_the_command_says_what_it_needs_then_solves_and_does_not_solve_twice(tmp_path, capsys):
    command = ["solve", "kendall", "--pieces", "2", "--path", str(tmp_path / "table")]
    assert main([*command, "--dry-run"]) == 0
    assert "165,242 positions; needs" in capsys.readouterr().out
    assert not any(tmp_path.iterdir())

    assert main(command) == 0
    table = senet.Table.load(tmp_path / "table")
    assert table.rules == senet.Rules("kendall", pieces=2)
    start = f"{table.evaluate(senet.Position.start(table.rules)):.3%} as light"
    assert start in capsys.readouterr().out

    assert main(command) == 0
    assert "already solved" in capsys.readouterr().out


def test_the_command_refuses_in_one_line(capsys):
    assert main(["solve", "--rules", "long"]) == 2
    assert capsys.readouterr().err.startswith("senet solve: 7 pieces a side")
