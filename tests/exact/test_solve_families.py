"""Solving rules beyond the classic ones, and using their tables."""

import csv
import functools
import hashlib
import itertools
import json
import math
import pickle
import random
import struct

import pytest
from support import DATA
from support.model import any_fields

import senet
from senet import _core
from senet._cli import main
from senet._exact import layers

SETS = ["course", "shop", "jequier", "bell", "skyruk", "kendall-water"]
SLOW = pytest.mark.slow


@functools.cache
def solved(name, pieces=2):
    return senet.solve(senet.Rules(name, pieces=pieces), threads=1)


def any_rules(seed, pieces):
    return senet.Rules(**any_fields(random.Random(seed)) | {"pieces": pieces})


def any_position(rng, rules):
    """Often crowded at the end of the track, and often with a piece left far behind."""
    track = [h for h in range(1, 31) if h != 27 or rules.water not in ("rebirth", "start")]
    sizes = [rng.randint(1, rules.pieces) for _ in range(2)]
    houses = rng.sample([rng.randint(1, 5), *track[rng.randrange(5, 23) :]], sum(sizes))
    lost = [rng.randint(0, rules.pieces - n) * (rules.hit == "remove") for n in sizes]
    return senet.Position(houses[: sizes[0]], houses[sizes[0] :], rng.randrange(2), rules, lost)


@pytest.mark.parametrize("name", SETS)
def test_two_pieces_agree_with_the_reference_values(name):
    table = solved(name)
    with open(DATA / "families-values-2.csv") as file:
        rows = [row for row in csv.DictReader(file) if row["rules"] == name]
    assert len(rows) == 101
    for row in rows:
        position = senet.Position.parse(row["position"], table.rules)
        assert table.evaluate(position) == pytest.approx(float(row["value"]), abs=3e-4)


@pytest.mark.parametrize(
    ("seed", "pieces"),
    [
        *((seed, 1) for seed in range(12)),
        *((seed, 2) for seed in range(3)),
        *(pytest.param(seed, 2, marks=SLOW) for seed in range(3, 24)),
        pytest.param(0, 3, marks=SLOW),
    ],
)
def test_under_any_mix_no_value_is_further_from_its_best_moves_than_the_residual(seed, pieces):
    rules, rng = any_rules(seed, pieces), random.Random(seed)
    table = senet.solve(rules)
    perfect, gaps = senet.Agent(evaluator=table), []
    for _ in range(300 * pieces**2):
        position = any_position(rng, rules)
        backed_up = sum(odds * perfect.rank(position, roll)[0][1] for roll, odds in rules.rolls)
        gaps.append(abs(backed_up - table.evaluate(position)))
    assert 0 < max(gaps) <= table.residual + 1e-6
    assert table.residual < 2e-4


@SLOW
def test_a_side_that_can_pass_for_ever_has_a_draw_or_what_the_rescue_is_worth():
    """Dark cannot get by light's blockade, and light, in the water, may not bear off."""
    rules = senet.Rules(
        pieces=3, water="choice", blockade=2, clear_second_row=True, backward=False, hit="start"
    )
    table, errors = senet.solve(rules), []
    for house in 10, 11, 12, 13, 17, 18, 19, 20:
        for count in 1, 2, 3:
            dark = range(house - count, house)
            stalled = senet.Position([house, house + 1, 27], dark, senet.LIGHT, rules)
            if 15 not in dark:
                rescued = 1 - table.evaluate(stalled.after(stalled.legal_moves(2)[1]))
                errors.append(abs(table.evaluate(stalled) - max(0.5, rescued)))
    assert max(errors) < 2e-4
    no_rescue = senet.Position([15, 16, 27], [14], senet.LIGHT, rules)
    assert table.evaluate(no_rescue) == pytest.approx(0.5, abs=2e-5)


@pytest.mark.parametrize(
    ("light", "dark", "lost", "value"),
    [([], [5], (0, 1), 1), ([], [5], (1, 1), 0.5), ([], [5], (1, 0), 0), ([5], [], (1, 1), 0.5)],
)
def test_a_game_that_has_ended_by_count_has_lights_score(light, dark, lost, value):
    table = solved("bell")
    position = senet.Position(light, dark, rules=table.rules, captured=lost)
    found = table.evaluate(position)
    assert (found if position.turn == senet.LIGHT else 1 - found) == value


def test_the_end_of_a_larger_game_is_served_if_the_table_has_its_margin():
    table = solved("bell")
    larger = senet.Position([3], [1, 9], rules="bell", captured=(7, 6))
    smaller = senet.Position([3], [1, 9], rules=table.rules, captured=(1, 0))
    assert table.evaluate(larger) == table.evaluate(smaller)
    beyond = senet.Position([3], [1, 9], rules="bell", captured=(2, 6))
    for evaluate in table.evaluate, senet.Agent(evaluator=table).evaluate:
        with pytest.raises(ValueError, match="1 against 2 ahead by 4 in captures"):
            evaluate(beyond)


def test_many_boards_at_once_need_their_captures():
    table = solved("bell")
    positions = [senet.Position([27], [20], 0, table.rules, lost) for lost in ((1, 0), (0, 1))]
    values = senet.Agent(evaluator=table).values(senet.states.pack(positions), table.rules)
    assert values.tolist() == [table.evaluate(each) for each in positions]
    assert values[0] < 0.5 < values[1]


@pytest.mark.parametrize("name", ["course", "bell", "kendall-water"])
def test_perfect_play_scores_what_the_table_says_and_gives_nothing_away(name):
    table, games = solved(name), 2000
    perfect, start = senet.Agent(evaluator=table), senet.Position.start(table.rules)
    result = senet.match(perfect, perfect, position=start, games=games, seed=1)
    as_light = result.scores[::2].mean() / 2 + (1 - result.scores[1::2].mean()) / 2
    assert as_light == pytest.approx(table.evaluate(start), abs=2 / math.sqrt(games))
    assert senet.regret(perfect, table, games=40, seed=1).per_game == 0
    assert senet.regret("random", table, games=40, seed=1).per_game > 0.01


@pytest.mark.parametrize(
    "rules",
    [
        senet.Rules("bell", pieces=2),
        pytest.param(senet.Rules("bell", pieces=2, end_houses="return"), marks=SLOW),
        pytest.param(senet.Rules("course", pieces=3), marks=SLOW),
    ],
)
def test_kernels_and_threads_do_not_change_the_table(rules, monkeypatch):
    monkeypatch.setattr("senet._exact.solving.SHARED_WAVE_ROWS", 300)
    in_use, tables = _core.kernel(), set()
    try:
        for threads, kernel in zip(
            (1, 5, 2)[rules.pieces - 2 :], itertools.cycle(_core.KERNELS[::-1])
        ):
            _core.use_kernel(kernel)
            tables.add(pickle.dumps(senet.solve(rules, threads=threads)))
    finally:
        _core.use_kernel(in_use)
    assert len(tables) == 1


@pytest.mark.pinned
def test_every_machine_writes_the_same_table():
    assert hashlib.sha256(solved("bell")._images[2, 1]).hexdigest().startswith("5827418ea7ef8bd1")


def test_a_folder_is_as_documented_and_resumes(tmp_path):
    table = solved("bell")
    table.save(tmp_path)
    assert json.loads((tmp_path / "table.json").read_text())["version"] == 2
    data = (tmp_path / "2-1.layer").read_bytes()
    row, column = sum(math.comb(30 - house, i + 1) for i, house in enumerate([27, 24, 22])), 1
    for margin in 0, 1:
        (value,) = struct.unpack_from(
            "<H", data, 2 * ((margin * math.comb(30, 3) + row) * 3 + column)
        )
        position = senet.Position([22, 27], [24], 0, table.rules, (0, margin))
        assert value / 65535 == pytest.approx(table.evaluate(position), abs=1e-7)

    last = (tmp_path / "2-2.layer").read_bytes()
    (tmp_path / "2-2.layer").unlink()
    senet.solve(table.rules, path=tmp_path)
    assert (tmp_path / "2-2.layer").read_bytes() == last


def test_reads_the_saved_sample():
    table = senet.Table.load(DATA / "table-v2")
    assert table.rules == senet.Rules("bell", pieces=1)
    position = senet.Position([27], [24], rules=table.rules)
    assert table.evaluate(position) == pytest.approx(solved("bell").evaluate(position), abs=1e-4)


@pytest.mark.parametrize("name", SETS)
def test_the_positions_counted_are_those_that_the_files_hold(name):
    rules = senet.Rules(name, pieces=5)
    for layer in layers.all_layers(5):
        blocks = _core.image_size(rules, layer)[0]
        assert blocks == math.ceil((layers.position_count(rules, layer) + 32) / 2048)


def test_the_command_solves_a_set_and_refuses_what_does_not_fit(capsys, monkeypatch):
    assert main(["solve", "skyruk", "--pieces", "1"]) == 0
    assert "870 positions" in capsys.readouterr().out
    assert main(["solve", "bell"]) == 2
    assert "give the rules pieces=5 or fewer" in capsys.readouterr().err
    # The values alone would fit.
    monkeypatch.setattr("senet._exact.needs.free_memory", lambda: 1 << 30)
    with pytest.raises(MemoryError, match=r"only 1\.0 GiB is free"):
        senet.solve(senet.Rules("shop", pieces=4))
