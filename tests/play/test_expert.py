"""Playing with the level `expert`."""

import pickle

import pytest
from support import CLASSIC_SETS

import senet
from senet._judging import trust
from senet._play.bots import as_judge


def choices(rules="standard", games=1):
    for seed in range(games):
        game = senet.play("normal", "normal", seed=seed, rules=rules)
        position = game.start
        for move in game.history:
            yield position, move.roll
            position = position.after(move)


def test_it_is_the_default_level():
    agent = senet.Agent()
    assert (agent.level, agent.depth, repr(agent)) == ("expert", None, "Agent('expert')")
    assert senet.LEVELS[-1] == "expert"


def test_it_finds_the_published_openings():
    """The best first moves of kendall-open, as github.com/devinokeefe/senet gives them."""
    start = senet.Position.start("kendall-open", first=senet.DARK)
    assert [str(senet.Agent()(start, roll)) for roll in (1, 3, 5)] == ["1-2", "1-4", "1-6"]
    assert senet.Agent().evaluate(start) == pytest.approx(0.502504, abs=0.005)


@pytest.mark.parametrize("depth", [0, 1, 2])
def test_a_given_depth_is_a_plain_search_with_the_shipped_network(depth):
    expert = senet.Agent("expert", depth=depth)
    plain = senet.Agent(evaluator=senet.Network.shipped("strict"), depth=depth)
    for position, roll in list(choices("strict"))[::5]:
        assert expert.rank(position, roll) == plain.rank(position, roll)


def test_its_ranking_is_that_of_depth_2_whichever_move_it_plays():
    expert, full, others = senet.Agent(), senet.Agent("expert", depth=2), 0
    for position, roll in choices(games=4):
        ranking = expert.rank(position, roll)
        assert ranking == full.rank(position, roll)
        others += expert(position, roll) != ranking[0][0]
    assert others > 0


def test_a_move_that_it_plays_keeps_its_own_value():
    rules = senet.Rules(overshoot="water")
    position = senet.Position.parse(".....l..dd/dll......./dd.ll..... l 5", rules)
    expert = senet.Agent(learn=False)
    values = dict(expert.rank(position, 5))
    assert max(values.values()) - values[position.move(5, "12-17")] == pytest.approx(
        0.021, abs=1e-3
    )
    row = expert.action_values(senet.states.pack([position]), [5], rules)[0]
    assert {move: row[int(move)] for move in values} == values


@pytest.mark.parametrize("rules", [senet.Rules(pieces=2), senet.Rules("skyruk", pieces=2)], ids=str)
def test_its_search_wins_back_much_of_what_the_bare_network_gives_away(rules):
    table, bare = senet.solve(rules), senet.Agent("expert", depth=0)
    full, quick = (senet.regret(bot, table, games=300, seed=1) for bot in ("expert", bare))
    assert full.per_game < 0.7 * quick.per_game


def test_it_takes_a_win():
    position = senet.Position([26], [30], turn=senet.LIGHT)
    assert senet.Agent().rank(position, 5) == [(position.move(5, "26-off"), 1)]


def test_a_batch_gets_the_same_moves_as_single_games():
    batch, expert = senet.Batch(40, seed=1), senet.Agent()
    for _ in range(60):
        batch.step(senet.Agent("normal").choose(batch))
    alone = [int(expert(*turn)) for turn in zip(batch.positions(), batch.roll, strict=True)]
    assert expert.choose(batch).tolist() == alone


def test_copies_play_alike():
    for agent in senet.Agent(), senet.Agent("expert", depth=1):
        data = pickle.dumps(agent)
        assert len(data) < 1000
        start = senet.Position.start()
        assert pickle.loads(data).rank(start, 1) == agent.rank(start, 1)


def test_with_a_time_limit_it_deepens_every_move():
    start = senet.Position.start()
    timed = senet.Agent("expert", time_limit=60, depth=3)
    assert timed.rank(start, 1) == senet.Agent("expert", depth=3).rank(start, 1)


@pytest.mark.slow
@pytest.mark.parametrize("rules", senet.RULE_SETS)
def test_it_beats_hard(rules):
    quick = senet.Agent("expert", depth=0)
    result = senet.match(quick, senet.Agent("hard", depth=1), games=6000, seed=1, rules=rules)
    assert result.ci95[0] > 0.5


@pytest.mark.slow
@pytest.mark.parametrize("name", CLASSIC_SETS)
@pytest.mark.parametrize("pieces", [2, 3])
def test_it_gives_little_away_against_a_table(name, pieces):
    table = senet.solve(senet.Rules(name, pieces=pieces))
    assert senet.regret("expert", table, games=300, seed=1).per_game < 0.005


@pytest.mark.parametrize("name", senet.RULE_SETS)
def test_a_published_set_never_waits_with_its_pieces_or_fewer(name, empty_cache):
    network = senet.Network.learned(name)
    assert network.rules == senet.Rules(name)
    assert (
        network is senet.Network.shipped(name) is senet.Network.learned(senet.Rules(name, pieces=3))
    )
    senet.Agent()(senet.Position.start(senet.Rules(name, pieces=2)), 1)
    assert not empty_cache.exists()


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in senet.RULE_SETS if name not in CLASSIC_SETS])
def test_it_gives_away_less_than_hard_under_the_other_sets(name):
    table = senet.solve(senet.Rules(name, pieces=2))
    expert, hard = (senet.regret(bot, table, games=200, seed=1) for bot in ("expert", "hard"))
    assert expert.per_game < min(hard.per_game, 0.02)


@pytest.mark.slow
def test_it_does_not_sit_on_26_for_ever_against_a_bot_that_makes_no_headway(full_learning):
    rules = senet.Rules("kendall", protection=False, blockade=0, backward=False, overshoot="water")
    rules = senet.Rules(rules, safe=(15, 26, 28))
    assert senet.match("expert", "normal", games=20, seed=1, rules=rules).capped == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    "rules",
    [
        senet.Rules("strict", pieces=7),
        senet.Rules(overshoot="water"),
        senet.Rules("kendall-water", end_houses="advance", throw_after_pass=False, hit="start"),
    ],
    ids=str,
)
def test_it_does_not_stall_where_a_side_can_wait(rules, full_learning):
    for opponent in "expert", "normal":
        result = senet.match("expert", opponent, games=20, seed=1, rules=rules, max_plies=3000)
        assert result.capped == 0
    hard, judge = senet.Agent("hard", depth=2), senet.Network.learned(rules)
    result = senet.match("expert", hard, games=60, seed=1, rules=rules, judge=judge)
    assert result.adjusted_ci95[0] > 0.5


@pytest.mark.slow
def test_its_games_end_before_the_cap_where_they_are_long_standoffs(full_learning):
    rules = senet.Rules("kendall-cpan", overshoot="water", protection=False, blockade=0)
    assert senet.match("expert", "expert", games=20, seed=1, rules=rules).capped == 0


@pytest.mark.slow
def test_it_plays_on_from_an_even_standoff_in_which_its_network_would_stay(full_learning):
    rules = senet.Rules("strict", protection=False, blockade=0, safe=(15, 26, 28, 30), again=(1,))
    rules = senet.Rules(rules, backward_from_26=False, exit_30="any", backward_hits=False)
    rules = senet.Rules(rules, end_hit="mover", throw_on_26=True, clear_second_row=True)
    options = {"games": 20, "seed": 1, "rules": rules, "max_plies": 3000}
    hard, plain = senet.Agent("hard", depth=1), senet.Agent(evaluator=senet.Network.learned(rules))
    assert senet.match(plain, hard, **options).capped > 5
    for expert in senet.Agent("expert", depth=0), senet.Agent():
        assert senet.match(expert, hard, **options).capped == 0
        assert senet.match(expert, expert, **options).capped == 0


# Light, in the water, may not bear off, and dark cannot get by its blockade.
LOCKED = senet.Rules(
    pieces=3, water="choice", blockade=2, clear_second_row=True, backward=False, hit="start"
)


def deadlocks():
    for house in 10, 11, 12, 13, 17, 18, 19, 20:
        for count in 1, 2, 3:
            if 15 not in (dark := range(house - count, house)):
                yield senet.Position([house, house + 1, 27], dark, senet.LIGHT, LOCKED)


@pytest.mark.parametrize(
    "evaluator", [senet.Network.shipped, pytest.param(senet.solve, marks=pytest.mark.slow)]
)
def test_in_a_deadlock_the_side_ahead_leaves_the_water_and_the_side_behind_stays(evaluator):
    evaluator, seen = evaluator(LOCKED), set()
    for depth in 0, 1:
        agent = senet.Agent(evaluator=evaluator, depth=depth)
        for position in deadlocks():
            if any(
                not move.is_pass for move in position.after(position.move(2, "-")).legal_moves(1)
            ):
                continue
            stay, leave = (dict(agent.rank(position, 2))[move] for move in position.legal_moves(2))
            assert agent(position, 2).is_pass == (leave <= 0.5 and stay >= leave)
            seen.add(leave > 0.5)
    assert seen == {False, True}


def test_the_expert_leaves_a_deadlock_even_when_it_is_behind():
    rules = senet.Rules(LOCKED, pieces=4)
    expert, plain = senet.Agent(learn=False), senet.Agent(evaluator=senet.Network.shipped(rules))
    positions = [senet.Position(each.light, each.dark, senet.LIGHT, rules) for each in deadlocks()]
    passes = [each.after(each.move(2, "-")) for each in positions]
    locked = [
        position
        for position, after in zip(positions, passes, strict=True)
        if all(after.legal_moves(roll)[0].is_pass for roll in range(1, 6))
    ]
    assert any(plain(position, 2).is_pass for position in locked)
    assert not any(expert(position, 2).is_pass for position in locked)


HOUSE_RULES = senet.Rules(protection=False)


@pytest.mark.parametrize(
    ("judge", "rules", "error"),
    [
        ("expert", senet.Rules(pieces=3), trust.CLASSIC_SET_ERRORS[1]),
        (True, senet.Rules("shop"), trust.OTHER_SET_ERRORS[0]),
        ("expert", HOUSE_RULES, trust.LEARNED_ERRORS[1]),
        ("expert", senet.Rules(HOUSE_RULES, pieces=1), 0),
        (senet.Agent(learn=False), HOUSE_RULES, None),
        (senet.Network.shipped(), HOUSE_RULES, None),
        (senet.Network.shipped("shop"), senet.Rules("bell"), None),
    ],
)
def test_a_judge_is_trusted_as_far_as_it_knows_the_rules(judge, rules, error):
    found = trust.trust_in(as_judge(judge), rules)
    assert (found.error, "poorly" in found.doubt) == (error or 0, error is None)
