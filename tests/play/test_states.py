"""`senet.states`, and an Agent's values for them, against Position's own methods."""

import random

import numpy as np
import pytest
from support import copies, mixed_cases, model, position_of, progress_model

import senet
from senet import DARK, Agent, Position, Rules, states

START = states.start(4)


def plies_under(fields, count):
    """Random positions with a roll, and each of their legal moves."""
    rng, rules = random.Random(count), Rules(**fields)
    positions = [position_of(model.random_state(rng, fields), rules) for _ in range(count)]
    rolls = [rng.choice(rules.rolls)[0] for _ in positions]
    return [(p, r, m) for p, r in zip(positions, rolls, strict=True) for m in p.legal_moves(r)]


def test_the_layout():
    position = Position([2, 30], [7], DARK, "bell", captured=(3, 1))
    assert states.pack(position).tolist() == [1 << 2 | 1 << 30, 1 << 7, 1 | 3 << 4 | 1 << 8]
    assert states.pack([position]).dtype == np.uint32
    start = states.start(2, "long", first=DARK)
    assert states.unpack(start, "long") == [Position.start("long", DARK)] * 2


def test_every_function_agrees_with_positions(each_kernel):
    rewards = set()
    for fields, _, start in mixed_cases(100, seed=1):
        rules = start.rules
        positions, rolls, moves = zip(*plies_under(fields, 70), strict=True)
        s = states.pack(positions)
        assert states.unpack(s, rules) == list(positions)
        assert (states.features(s, rules) == senet.features(positions)).all()
        assert (states.observe(s, rolls, rules) == senet.observe(positions, rolls)).all()
        assert (states.action_mask(s, rolls, rules) == senet.action_mask(positions, rolls)).all()

        step = states.step(s, rolls, [*map(int, moves)], rules)
        pairs = [(p.turn, p.after(move)) for p, move in zip(positions, moves, strict=True)]
        assert (step.states == states.pack(after for _, after in pairs)).all()
        assert step.terminated.tolist() == [after.is_over for _, after in pairs]
        assert step.same_turn.tolist() == [after.turn == mover for mover, after in pairs]
        assert step.reward.tolist() == [
            {None: 0, mover: 1, mover.other: -1}[after.winner] for mover, after in pairs
        ]
        assert (s == states.pack(positions)).all()
        rewards.update(step.reward[step.terminated].tolist())
    assert rewards == {-1, 0, 1}


def test_it_refuses_exactly_the_rows_that_positions_refuse(each_kernel):
    rng, outcomes = random.Random(2), set()
    for fields, _, start in mixed_cases(150, seed=3):
        for position, roll, move in plies_under(fields, 3):
            row = [*states.pack(position).tolist(), roll, int(move)]
            column = rng.randrange(5)
            row[column] ^= 1 << rng.randrange([32, 32, 13, 4, 6][column])
            try:
                sides = [[h for h in range(32) if side >> h & 1] for side in row[:2]]
                lost = row[2] >> 4 & 15, row[2] >> 8
                given = Position(*sides, row[2] & 15, start.rules, lost)
                expected = given if given.is_over else given.after(given.move(*row[3:]))
            except ValueError:
                expected = None
            rows = np.array([[*states.pack(position), roll, int(move)]] * 16 + [row] * 16)
            if expected is None:
                with pytest.raises(ValueError, match=r"^row 16: "):
                    states.step(rows[:, :3], rows[:, 3], rows[:, 4], start.rules)
            elif not given.is_over:
                step = states.step(rows[:, :3], rows[:, 3], rows[:, 4], start.rules)
                assert states.unpack(step.states[16], start.rules) == expected
            outcomes.add((column, expected is None))
    assert len(outcomes) == 10


def test_a_finished_game_stays():
    s = states.pack([Position([], [5])] * 2)
    assert states.action_mask(s, [0, 3], "standard").nonzero()[1].tolist() == [0, 0]
    assert not states.observe(s, 0, "standard")[:, 62:].any()
    step = states.step(s, [0, 3], 0, "standard")
    assert (step.states == s).all()
    assert (step.reward.any(), step.terminated.all(), step.same_turn.all()) == (False, True, True)
    with pytest.raises(senet.IllegalMoveError, match=r"row 1: .*over"):
        states.step(s, 1, [0, 5], "standard")


@pytest.mark.parametrize("shape", [(), (0,), (2, 0), (2, 3), (5000, 2)])
def test_any_leading_shape(shape):
    s = states.start(shape)
    step = states.step(s, np.full(shape, 2, np.uint8), 10, "standard")
    assert [array.shape for array in step] == [(*shape, 3), shape, shape, shape]
    assert states.observe(s, 2, "standard").shape == (*shape, 67)
    assert (
        states.action_mask(s, 2, "standard").shape
        == Agent("normal").action_values(s, 2, "standard").shape
    )
    assert Agent("normal").values(s, "standard").shape == shape
    assert np.array_equal(states.pack(states.unpack(step.states, "standard")), step.states)
    for twin in copies(step):
        np.testing.assert_equal(twin, step)


def test_shapes_broadcast_and_any_layout_will_do():
    masks = states.action_mask(START[:, None], [[1, 2, 3]], "standard")
    assert (masks[3] == states.action_mask(START[0], [1, 2, 3], "standard")).all()
    s = states.step(START, 1, [2, 4, 6, 10], "standard").states
    for other in (np.asfortranarray(s), s.astype(">u4"), s.astype(np.int64), s.tolist()):
        assert (states.features(other, "standard") == states.features(s, "standard")).all()
    assert (states.features(s[::-2], "standard") == states.features(s, "standard")[::-2]).all()


@pytest.mark.parametrize(
    ("row", "rules", "message"),
    [
        ([4, 4, 0], "standard", "one house"),
        ([0, 0, 0], "standard", "empty"),
        ([1 << 27, 4, 0], "standard", "27"),
        ([5, 8, 0], "standard", "bit 0 or 31"),
        ([2**30 - 2**27 - 4, 2, 0], "standard", "pieces|houses"),
        ([4, 8, 2], "standard", "word"),
        ([4, 8, 1 << 16], "bell", "word"),
        ([4, 8, 16], "standard", "captured"),
        ([4, 8, 10 << 4], "bell", "captured|more pieces"),
        ([4, 8, -1], "standard", "uint32"),
        ([4, 2**32 + 8, 0], "standard", "uint32"),
    ],
)
def test_an_impossible_state_is_named(row, rules, message):
    s = np.array([[4, 8, 0]] * 5000 + [row])
    for call in (
        lambda: states.unpack(s, rules),
        lambda: states.features(s, rules),
        lambda: states.observe(s, 1, rules),
        lambda: states.step(s, 1, 2, rules),
        lambda: Agent("normal").values(s, rules),
        lambda: Agent("normal", depth=1).action_values(s, 1, rules, threads=2),
    ):
        with pytest.raises(ValueError, match=rf"^row 5000: .*({message})"):
            call()


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: states.observe(START, [1, 1, 0, 1], "standard"), ValueError, "^row 2: .*roll"),
        (lambda: states.observe(START, [1, 6, 1, 1], "standard"), ValueError, "^row 1: .*roll"),
        (lambda: states.observe(START, 5, "shop"), ValueError, "^row 0: .*roll"),
        (lambda: states.step(START, 2**32 + 1, 10, "standard"), ValueError, "^row 0: .*roll"),
        (
            lambda: states.step(START, 1, 2**32 + 10, "standard"),
            senet.IllegalMoveError,
            "^row 0: an action",
        ),
        (lambda: states.step(START, 1, 2**70, "standard"), ValueError, "actions cannot hold"),
        (
            lambda: states.step(START[None], 2, [[10, 10, 10, 2]], "standard"),
            ValueError,
            r"^row \(0, 3\): ",
        ),
        (lambda: states.step(START, [1, 1], 10, "standard"), ValueError, "do not go with"),
        (
            lambda: states.step(START, np.ones((4, 1), int), 10, "standard"),
            ValueError,
            "do not go with",
        ),
        (lambda: states.step(START, 1.0, 10, "standard"), TypeError, "rolls .*float64"),
        (lambda: states.step(START, None, 10, "standard"), TypeError, "rolls .*NoneType"),
        (lambda: states.step(START, 1, True, "standard"), TypeError, "actions .*bool"),
        (lambda: states.features(START[:, :2], "standard"), ValueError, r"\(\.\.\., 3\)"),
        (lambda: states.features([Position.start()], "standard"), TypeError, "pack"),
        (lambda: states.features(START, "kendal"), ValueError, "kendall"),
        (lambda: states.pack([1]), TypeError, "Position"),
        (lambda: states.pack("text"), TypeError, "Position"),
        (lambda: states.start(-1), ValueError, "n "),
        (lambda: Agent().values(START, "standard", threads=0), ValueError, "threads"),
    ],
)
def test_bad_input(call, error, message):
    with pytest.raises(error, match=message):
        call()


AGENTS = [
    *map(Agent, senet.LEVELS),
    Agent("expert", depth=0),
    Agent("normal", depth=1, time_limit=60),
    Agent(evaluator=progress_model, depth=1, pad=True),
    Agent(heuristic=lambda position: (sum(position.light) + position.turn) / 400),
]


@pytest.mark.parametrize("agent", AGENTS, ids=repr)
def test_values_are_those_of_evaluate_and_rank(agent):
    for fields, _, start in mixed_cases(9, seed=4, most_pieces=4):
        plies, rules = plies_under(fields, 4), start.rules
        positions = [position.after(move) for position, _, move in plies]
        positions.append(Position([], [3], rules=rules))
        s, rolls = states.pack(positions), [roll for _, roll, _ in plies] + [0]
        assert agent.values(s, rules).tolist() == [*map(agent.evaluate, positions)]
        expected = np.full((len(s), 31), np.nan, np.float32)
        for row, position, roll in zip(expected, positions, rolls, strict=True):
            for move, value in agent.rank(position, roll or 1) or [(0, agent.evaluate(position))]:
                row[int(move)] = value
        np.testing.assert_array_equal(agent.action_values(s, rolls, rules), expected)


def test_a_table_values_states_on_any_number_of_threads():
    table = senet.solve(Rules(pieces=1), progress=False)
    batch, agent = senet.Batch(20_000, seed=1, rules=table.rules), Agent(evaluator=table)
    for _ in range(10):
        batch.step(agent.choose(batch))
    seen = []
    values = agent.values(batch.states, table.rules, threads=3, progress=lambda *x: seen.append(x))
    assert values.tolist() == [*map(table.evaluate, batch.positions())]
    assert seen[-1] == (20_000, 20_000)
    with pytest.raises(ValueError, match="up to 1 pieces"):
        agent.values(START, "standard")


def test_a_models_failure_comes_out():
    with pytest.raises(ZeroDivisionError):
        Agent(evaluator=lambda rows: 1 / 0).values(START, "standard")
    with pytest.raises(ValueError, match="never NaN"):
        Agent(evaluator=lambda rows: rows[:, 0] * np.nan).action_values(START, 1, "standard")


@pytest.mark.parametrize("rules", [(), (None,)])
def test_no_rules_are_assumed(rules):
    agent = Agent("normal")
    for function, *rest in (
        *([each] for each in (states.unpack, states.features, agent.values)),
        *([each, 1] for each in (states.observe, states.action_mask, agent.action_values)),
        (states.step, 1, 10),
    ):
        with pytest.raises(TypeError, match="rules"):
            function(START, *rest, *rules)


def test_numbers_that_come_as_objects_are_numbers():
    rolls, actions = np.full(4, 1, object), np.full(4, 10, object)
    step = states.step(START.astype(object), rolls, actions, "standard")
    assert np.array_equal(step.states, states.step(START, 1, 10, "standard").states)


@pytest.mark.slow
def test_frames_with_any_backend(tmp_path):
    pandas = pytest.importorskip("pandas")
    plain = pandas.DataFrame(senet.match("easy", "easy", games=2, seed=1).to_arrays())
    plain.to_parquet(path := tmp_path / "plies.parquet")

    def observe(frame):
        return states.observe(frame[["light", "dark", "word"]], frame["roll"], "standard")

    for frame in plain.convert_dtypes(), pandas.read_parquet(path, dtype_backend="pyarrow"):
        assert np.array_equal(observe(frame), observe(plain))
        frame.loc[3, "dark"] = None
        with pytest.raises(TypeError, match="integers, not NAType"):
            observe(frame)
