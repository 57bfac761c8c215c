import copy
import pickle
import random
import zlib

import numpy as np
import pytest
from support import copies, front_bot, front_policy, model, run_python

import senet
from senet import DARK, LIGHT, Agent, Batch, Position, Rules


def front(batch):
    return front_policy(None, batch.action_mask())


def trace(batch, steps):
    """A checksum of what some steps show."""
    checksum = 0
    for _ in range(steps):
        step = batch.step(front(batch))
        checksum = zlib.crc32(b"".join(a.tobytes() for a in (*step, batch.observe())), checksum)
    return checksum


@pytest.mark.pinned
def test_steps_follow_the_rules_under_random_mixes(each_kernel):
    rng = random.Random(10)
    for seed in range(12):
        rules = Rules(**model.random_fields(rng))
        batch, agent = Batch(70, seed=seed, rules=rules), Agent("random", seed=seed)
        for _ in range(150):
            before, rolls, actions = batch.positions(), batch.roll, agent.choose(batch)
            assert (batch.observe() == senet.observe(before, rolls)).all()
            assert (batch.features() == senet.features(before)).all()
            assert (batch.action_mask() == senet.action_mask(before, rolls)).all()
            assert batch.turn.tolist() == [position.turn for position in before]
            after = [p.after(p.move(r, a)) for p, r, a in zip(before, rolls, actions, strict=True)]
            step = batch.step(actions)
            won = [position for position in after if position.is_over]
            assert step.terminated.tolist() == step.reward.tolist() == [p.is_over for p in after]
            assert step.same_turn.tolist() == [
                p.turn == q.turn for p, q in zip(before, after, strict=True)
            ]
            assert np.array_equal(step.final_observation, senet.observe(won, [None] * len(won)))
            assert batch.positions() == [Position.start(rules) if p.is_over else p for p in after]


def test_dtypes_and_shapes():
    batch = Batch(3)
    assert len(batch) == 3
    assert {a.dtype for a in (batch.turn, batch.roll, Agent("easy").choose(batch))} == {
        np.dtype("int64")
    }
    assert batch.action_mask().dtype == np.bool_
    assert [(a.dtype.name, a.shape) for a in batch.step(front(batch).tolist())] == [
        ("float32", (3,)),
        *[("bool", (3,))] * 3,
        ("float32", (0, 67)),
    ]


def test_arrays_are_fresh_unless_out_is_given():
    batch = Batch(8, seed=1, max_plies=1)
    stored = [batch.observe(), batch.action_mask(), batch.roll, *batch.step(front(batch))]
    kept = copy.deepcopy(stored)
    trace(batch, 5)
    assert all(map(np.array_equal, stored, kept))
    assert all(array.flags.writeable for array in stored)
    buffer = np.zeros((4, 8, 67), np.float32)
    assert batch.observe(out=(row := buffer[2])) is row
    assert (buffer[2] == batch.observe()).all()
    assert not buffer[[1, 3]].any()


@pytest.mark.slow
def test_torch_takes_the_arrays_with_no_copy():
    torch = pytest.importorskip("torch")
    batch = Batch(8, max_plies=1)
    for array in (
        batch.observe(),
        batch.action_mask(),
        *batch.afterstates(),
        *batch.step(torch.from_numpy(front(batch))),
    ):
        assert torch.from_numpy(array).data_ptr() == array.ctypes.data


@pytest.mark.pinned
def test_the_throws_of_a_seed_never_change(each_kernel):
    assert Batch(12, seed="pinned").roll.tolist() == [2, 3, 3, 2, 2, 2, 3, 2, 3, 3, 3, 1]
    assert (
        trace(Batch(20, seed="pinned", opponent=["easy", "random"], first="throw"), 400)
        == 2_661_106_586
    )


def test_a_lanes_games_do_not_depend_on_the_others():
    small, large = Batch(3, seed=1, opponent="easy"), Batch(50, seed=1, opponent="easy")
    for _ in range(300):
        small.step(front(small))
        large.step(front(large))
        assert small.positions() == large.positions()[:3]


def test_neighbouring_seeds_lanes_and_games_share_no_throws():
    games = []
    for seed in range(4):
        batch = Batch(8, seed=seed, max_plies=30)
        rolls = np.array([(batch.roll, batch.step(front(batch)))[0] for _ in range(90)])
        games += [tuple(game) for lane in rolls.T for game in lane.reshape(3, 30)]
    stretches = [game[start : start + 20] for game in games for start in range(10)]
    assert len(set(stretches)) == len(stretches)


def test_rolls_have_the_sticks_odds_all_through_a_long_game():
    batch = Batch(400, seed=1, rules="long")
    rolls = np.array([(batch.roll, batch.step(front(batch)))[0] for _ in range(300)])
    assert np.bincount(rolls.ravel())[1:] / rolls.size == pytest.approx(
        list(model.DICE["sticks"].values()), abs=0.005
    )
    assert all(np.mean(rolls[lag:] == rolls[:-lag]) < 0.29 for lag in (1, 112, 128))


def test_the_ply_cap_is_a_truncation_that_keeps_the_roll():
    batch, plain = Batch(9, seed=1, max_plies=1), Batch(9, seed=1)
    step = batch.step(front(batch))
    plain.step(front(plain))
    assert (step.truncated.all(), step.terminated.any(), step.reward.any()) == (True, False, False)
    assert (step.final_observation == plain.observe()).all()


def test_where_picks_the_games_that_move():
    batch = Batch(6, seed=1)
    where = np.arange(6) % 2 == 0
    batch.step(np.where(where, front(batch), -7), where)
    assert [position != Position.start() for position in batch.positions()] == where.tolist()


def test_without_autoreset_a_finished_game_waits():
    batch = Batch(40, seed=1, position=Position([29], [1]), autoreset=False)
    won = batch.step(front(batch)).terminated
    assert 0 < won.sum() < 40
    assert (batch.is_over == won).all()
    assert (batch.roll[won] == 0).all()
    assert (batch.action_mask()[won] == np.eye(31, dtype=bool)[0]).all()
    with pytest.raises(senet.IllegalMoveError, match="game is over"):
        batch.step(np.where(won, 29, front(batch)))
    step = batch.step(Agent("hard").choose(batch))
    assert not step.terminated[won].any()
    assert not step.reward[won].any()
    batch.reset(batch.is_over)
    assert not batch.is_over.any()


def test_reset_goes_on_and_a_seed_starts_over():
    batch = Batch(30, seed=1, opponent="random")
    first = trace(batch, 20)
    batch.reset()
    assert trace(batch, 20) != first
    batch.reset(seed=1)
    assert trace(batch, 20) == first


def test_a_seed_for_some_lanes_leaves_the_others_alone():
    batch, same, other = Batch(4, seed=1), Batch(4, seed=1), Batch(4, seed=2)
    batch.reset([False, False, True, True], seed=2)
    for _ in range(500):
        for each in (batch, same, other):
            each.step(front(each))
    assert batch.positions() == same.positions()[:2] + other.positions()[2:]


def test_afterstates():
    batch = Batch(60, seed=1, rules=Rules(pieces=2))
    wins = 0
    for _ in range(90):
        states = batch.afterstates()
        assert states.features.shape == (60, 2, 62)
        assert (states.valid == (states.actions != -1)).all()
        assert not any(field[~states.valid].any() for field in states[1:])
        rows = [
            (p, m, p.after(m))
            for p, r in zip(batch.positions(), batch.roll, strict=True)
            for m in p.legal_moves(r)
        ]
        actions, _, features, same_turn, terminated, reward = (
            field[states.valid] for field in states
        )
        assert actions.tolist() == [int(move) for _, move, _ in rows]
        assert (features == senet.features(after for *_, after in rows)).all()
        assert same_turn.tolist() == [before.turn == after.turn for before, _, after in rows]
        assert terminated.tolist() == reward.tolist() == [after.is_over for *_, after in rows]
        wins += reward.sum()
        batch.step(front(batch))
    assert wins


@pytest.mark.parametrize("opponent", [None, "easy", front_bot])
@pytest.mark.parametrize("skip_forced", [False, True])
def test_the_reward_is_the_movers_however_many_plies_follow(opponent, skip_forced):
    batch = Batch(
        150,
        seed=1,
        rules=Rules(pieces=2),
        opponent=opponent,
        skip_forced=skip_forced,
        autoreset=False,
    )
    rewards = set()
    while not batch.is_over.all():
        mover, playing = batch.turn, ~batch.is_over
        assert not skip_forced or (batch.action_mask()[playing].sum(axis=1) > 1).all()
        step = batch.step(front(batch))
        ended = step.terminated
        assert (step.reward == ended * np.where(batch.turn == mover, 1, -1)).all()
        assert (step.same_turn == (batch.turn == mover)).all()
        assert np.array_equal(step.final_observation, batch.observe()[ended])
        if opponent:
            assert step.same_turn[~ended].all()
            assert ((step.final_observation[:, 60] == 1) == (step.reward[ended] == 1)).all()
        rewards |= set(step.reward[ended])
    assert rewards == ({1, -1} if opponent or skip_forced else {1})


def test_the_learners_colour():
    assert set(Batch(50, opponent="easy", side=DARK).turn) == {DARK}
    assert set(Batch(50, opponent="easy", side=LIGHT, first=DARK).turn) == {LIGHT}
    batch = Batch(2000, seed=1, opponent="easy")
    first = batch.turn
    batch.reset()
    assert (first.mean(), np.mean(first == batch.turn)) == pytest.approx((0.5, 0.5), abs=0.04)


def test_the_seed_reaches_the_opponent():
    assert trace(Batch(20, seed=1, opponent=Agent("random")), 50) == trace(
        Batch(20, seed=1, opponent=Agent("random")), 50
    )


def test_an_opponent_that_wins_before_the_learner_has_moved_deals_again():
    batch = Batch(200, seed=1, position=Position([29], [1]), opponent="normal", side=DARK)
    for _ in range(20):
        assert (batch.turn == DARK).all()
        assert not any(position.is_over for position in batch.positions())
        batch.step(front(batch))
    with pytest.raises(ValueError, match="before the learner had a move"):
        Batch(2, position=Position([30], [1], rules="long"), opponent="normal", side=DARK)


def test_each_game_draws_one_opponent_from_a_pool():
    def rear_bot(position, roll):
        return position.legal_moves(roll)[0]

    def ends(opponent):
        batch = Batch(100, seed=1, opponent=opponent)
        trace(batch, 15)
        return batch.positions()

    faced = [
        (ours == a, ours == b)
        for ours, a, b in zip(
            ends([front_bot, rear_bot]), ends(front_bot), ends(rear_bot), strict=True
        )
    ]
    assert set(faced) == {(True, False), (False, True)}


def test_the_opponent_can_be_set_later():
    batch = Batch(20, seed=1, side=DARK)
    batch.opponent = "normal"
    assert (repr(batch.opponent), set(batch.turn)) == ("Agent('normal')", {DARK})
    assert trace(batch, 30) == trace(Batch(20, seed=1, side=DARK, opponent="normal"), 30)
    batch.opponent = None
    assert not batch.step(front(batch)).same_turn.all()


def test_a_copy_carries_on():
    batch = Batch(
        25, seed=1, opponent=["easy", front_bot], skip_forced=True, first="throw", max_plies=170
    )
    trace(batch, 55)
    twins = [copy.copy(batch), *copies(batch)]
    assert {trace(twin, 60) for twin in twins} == {trace(batch, 60)}


@pytest.mark.measures
@pytest.mark.posix
def test_a_million_lanes_take_at_most_256_bytes_each():
    script = """if True:
        import resource, senet
        def peak(): return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
        before = peak()
        batch = senet.Batch(10**6, opponent="random")
        batch.step(senet.Agent("random").choose(batch))
        print((peak() - before) / 10**6)"""
    assert float(run_python("-c", script, check=True).stdout) <= 256


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (
            lambda b: b.step(np.where(np.arange(4) == 2, 29, front(b))),
            senet.IllegalMoveError,
            "^lane 2: There is no piece on 29",
        ),
        (lambda b: b.step(np.full(4, -1)), senet.IllegalMoveError, "^lane 0: -1 is not a move"),
        (lambda b: b.step(front(b) + 2**32), senet.IllegalMoveError, "^lane 0"),
        (lambda b: b.step(front(b)[:3]), ValueError, r"shape \(4,\), not \(3,\)"),
        (lambda b: b.step(front(b)[:, None]), ValueError, "shape"),
        (lambda b: b.step(front(b) * 1.0), TypeError, "integers, not float64"),
        (lambda b: b.step(front(b) > 0), TypeError, "integers, not bool"),
        (lambda b: b.step(None), TypeError, "not NoneType"),
        (lambda b: b.step(front(b), where=[0, 1, 2, 3]), TypeError, "where must be .* bools"),
        (lambda b: b.reset(where=[True]), ValueError, "shape"),
        (lambda b: b.reset(seed=1.5), TypeError, "seed"),
        (lambda b: b.observe(out=np.empty((4, 67))), TypeError, "dtype float32"),
        (lambda b: b.observe(out=np.empty((4, 62), "f4")), ValueError, "shape"),
        (lambda b: b.observe(out=np.empty((67, 4), "f4").T), ValueError, "contiguous"),
        (
            lambda b: b.action_mask(out=np.frombuffer(bytes(124), bool).reshape(4, 31)),
            ValueError,
            "writable",
        ),
        (lambda b: b.features(out=[]), TypeError, "NumPy array"),
        (lambda b: setattr(b, "opponent", []), ValueError, "a pool has 1 to"),
        (lambda b: setattr(b, "opponent", lambda *_: 1 / 0), senet.BotError, "in lane"),
        (lambda b: Batch(0), ValueError, "from 1 to 16777216"),
        (lambda b: Batch(10**12), ValueError, "from 1 to 16777216"),
        (lambda b: Batch(True), TypeError, "not bool"),
        (lambda b: Batch(1, side="throw"), ValueError, "side"),
        (lambda b: Batch(1, first="throw", max_plies=1), ValueError, "max_plies"),
    ],
)
def test_bad_input_changes_nothing(call, error, message):
    batch = Batch(4, seed=1, side=DARK)
    before = pickle.dumps(batch)
    with pytest.raises(error, match=message):
        call(batch)
    assert pickle.dumps(batch) == before


def test_a_large_batch_fills_its_arrays_to_the_last_lane():
    batch = Batch(9000, seed=1)
    for _ in range(9):
        batch.step(Agent("random").choose(batch))
    positions, rolls, after = batch.positions(), batch.roll, batch.afterstates()
    assert (batch.features() == senet.features(positions)).all()
    assert (batch.observe() == senet.observe(positions, rolls)).all()
    assert (batch.action_mask() == senet.action_mask(positions, rolls)).all()
    rear = [p.after(p.legal_moves(roll)[0]) for p, roll in zip(positions, rolls, strict=True)]
    assert (after.features[:, 0] == senet.features(rear)).all()
    assert (after.same_turn[:, 0] == ([p.turn for p in rear] == batch.turn)).all()
    assert (after.actions[:, 0] == batch.action_mask().argmax(axis=1)).all()
    assert pickle.loads(pickle.dumps(batch)).positions() == positions


@pytest.mark.parametrize(
    "change",
    [
        lambda base: base.setflags(write=False),
        lambda base: base.resize(base.size, refcheck=False),  # in place: only its shape changes
    ],
)
def test_what_is_done_to_the_base_of_one_array_does_not_reach_the_next(change):
    batch = Batch(8, seed=0)
    rolls = batch.roll
    change(rolls.base)
    assert np.array_equal(batch.roll, rolls)
    assert batch.roll.flags.writeable


def test_the_base_of_an_array_cannot_be_resized_under_the_batch():
    batch = Batch(8, seed=0)
    with pytest.raises(ValueError, match="cannot resize"):
        batch.action_mask().base.resize(1)


@pytest.mark.parametrize("lanes", [8, 300, 5000])
@pytest.mark.parametrize("hold", [lambda array: array, lambda array: array[::-1].T[:], memoryview])
def test_an_arrays_memory_is_used_again_only_once_nothing_refers_to_it(lanes, hold):
    batch, agent, rng = Batch(lanes, seed=0), Agent("random", seed=0), np.random.default_rng(0)
    held, addresses = [], []
    for _ in range(100):
        batch.step(agent.choose(batch))
        addresses.append(batch.action_mask().ctypes.data)
        view = hold(batch.action_mask())
        held = [*(each for each in held if rng.random() < 0.9), (view, np.array(view))]
        assert all(np.array_equal(view, copy) for view, copy in held)
    assert len(set(addresses)) < len(addresses)
