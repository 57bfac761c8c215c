"""A user's model as the search's evaluator, and as a Policy."""

import numpy as np
import pytest
from support import front_bot, front_policy, model, position_of, progress_model, random_cases

import senet
from senet import Agent, Batch, BotError, Game, Policy, Position, match


def test_the_search_over_a_model_equals_plain_expectimax():
    agent = Agent(evaluator=progress_model, depth=2)
    for fields, state, position in random_cases(8, seed=11, most_pieces=3):

        def leaf(state, rules=position.rules):
            return progress_model(senet.features([position_of(state, rules)]))[0]

        ranked = {str(move): value for move, value in agent.rank(position, 2)}
        assert ranked == pytest.approx(model.move_values(fields, state, 2, 2, leaf), abs=1e-6)


def test_a_model_gets_whole_batches_and_never_a_finished_game():
    calls = []

    def spy(rows):
        calls.append(rows)
        return progress_model(rows)[:, None]

    agent = Agent(evaluator=spy, depth=2)
    agent(Position.start(), 1)
    assert [(rows.dtype, len(rows) > 200) for rows in calls] == [(np.float32, True)]
    agent(Position([26, 30], [29]), 1)
    assert all(
        rows[:, :30].any(axis=1).all() and rows[:, 30:60].any(axis=1).all() for rows in calls
    )
    calls.clear()
    match(Agent(evaluator=spy), "random", games=300, seed=1)
    assert len(calls) < 1000


@pytest.mark.parametrize("bot", [Agent("hard", depth=1), Agent(evaluator=progress_model, depth=1)])
def test_choosing_for_a_batch_is_choosing_for_each_game(bot):
    batch = Batch(1500, seed=1)
    for _ in range(40):
        batch.step(Agent("random").choose(batch))
    each = [int(bot(*ask)) for ask in zip(batch.positions(), batch.roll, strict=True)]
    assert bot.choose(batch).tolist() == each


def test_a_policy_is_a_bot_that_is_asked_for_many_games_at_once():
    sizes = []

    def spy(observations, masks):
        assert (observations.shape[1:], masks.dtype) == ((67,), np.bool_)
        sizes.append(len(masks))
        return front_policy(observations, masks).astype(np.int32)

    expected = match(front_bot, "easy", games=200, seed=1)
    assert (match(Policy(spy), "easy", games=200, seed=1).scores == expected.scores).all()
    assert max(sizes) >= 100
    assert Policy(spy)(Position.start(), 3) == front_bot(Position.start(), 3)
    ours, plain = (Batch(30, seed=1, opponent=bot, side="dark") for bot in (Policy(spy), front_bot))
    assert ours.positions() == plain.positions()


def test_models_in_a_tournament():
    bots = {"policy": Policy(front_policy), "model": Agent(evaluator=progress_model), "n": "normal"}
    assert next(iter(senet.tournament(bots, games=200, seed=1).elo)) == "n"


@pytest.mark.slow
def test_a_torch_module_may_give_tensors_on_its_graph():
    torch = pytest.importorskip("torch")
    layer = torch.nn.Linear(62, 1)
    agent = Agent(evaluator=lambda rows: layer(torch.from_numpy(rows)).sigmoid())
    expected = layer(torch.from_numpy(senet.features([Position.start()]))).sigmoid().item()
    assert agent.evaluate(Position.start()) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("values", "error", "message"),
    [
        (lambda n: np.full(n, np.nan), ValueError, "gave -?nan for '"),
        (lambda n: np.full(n, -0.25), ValueError, "from 0 to 1.* gave -0.25"),
        (lambda n: np.zeros(n + 1), ValueError, "shape"),
        (lambda n: np.zeros((n, 2)), ValueError, "shape"),
        (lambda n: ["half"] * n, TypeError, "numbers"),
        (lambda n: None, TypeError, "NoneType"),
        (lambda n: 1 / 0, ZeroDivisionError, "zero"),
    ],
)
def test_a_bad_evaluator(values, error, message):
    agent = Agent(evaluator=lambda rows: values(len(rows)), depth=1)
    with pytest.raises(error, match=message):
        agent(Position.start(), 1)
    with pytest.raises(error, match=message):
        agent.choose(Batch(9, seed=1))
    with pytest.raises(BotError, match=message) as caught:
        match(agent, "easy", games=9)
    assert isinstance(caught.value.__cause__, error)


def test_an_agent_is_no_evaluator():
    with pytest.raises(TypeError, match="features to values, not Agent"):
        Agent(evaluator=Agent("hard"))


def test_a_nan_is_traced_to_its_lane_and_its_game():
    def dislikes_15(rows):
        return np.where(rows[:, 14] > 0, np.nan, 0.5)

    agent, batch = Agent(evaluator=dislikes_15), Batch(64, seed=2)
    lane = batch.roll.tolist().index(5)
    assert lane > 0
    with pytest.raises(ValueError, match=f"^lane {lane}: "):
        agent.choose(batch)
    with pytest.raises(BotError, match=r"in game \d+") as caught:
        match(agent, "easy", games=64, seed=1)
    with pytest.raises(ValueError, match="nan"):
        agent.choose(Game.from_record(caught.value.record))


def breaks_on_call(number, failure):
    def policy(observations, masks):
        policy.calls += 1
        return failure(masks) if policy.calls == number else front_policy(observations, masks)

    policy.calls = -(10**9)
    return policy


@pytest.mark.parametrize(
    ("failure", "cause", "message"),
    [
        (lambda batch, masks: 1 / 0, ZeroDivisionError, "many lanes"),
        (lambda batch, masks: np.full(len(masks), 27), senet.IllegalMoveError, r"in lane \d+"),
        (lambda batch, masks: masks.argmax(axis=1) * 1.0, TypeError, "integers"),
        (lambda batch, masks: batch.reset(), RuntimeError, "already in use"),
        (lambda batch, masks: batch.observe(), RuntimeError, "already in use"),
        (lambda batch, masks: setattr(batch, "opponent", None), RuntimeError, "already in use"),
    ],
)
def test_an_opponent_that_fails_midway_leaves_every_game_unchanged(failure, cause, message):
    policy = breaks_on_call(2, lambda masks: failure(batch, masks))
    batch, twin = (
        Batch(200, seed=1, opponent=Policy(policy)),
        Batch(200, seed=1, opponent=front_bot),
    )
    for number in range(200):
        actions = front_policy(None, batch.action_mask())
        if number % 20 == 0:
            policy.calls = 0
            with pytest.raises(BotError, match=message) as caught:
                batch.step(actions)
            assert isinstance(caught.value.__cause__, cause)
        assert all(map(np.array_equal, batch.step(actions), twin.step(actions)))
        assert (batch.observe() == twin.observe()).all()


def wary(model, column):
    """A model that raises if any row has a 1 in this column."""

    def call(rows, *masks):
        if rows[:, column].any():
            raise KeyError("wary")
        return model(rows, *masks)

    return call


@pytest.mark.parametrize(
    "bot", [Policy(wary(front_policy, 66)), Agent(evaluator=wary(progress_model, 14))]
)
def test_an_exception_for_a_whole_batch_says_so(bot):
    with pytest.raises(BotError, match="for many games at once"):
        match(bot, "easy", games=64, seed=2)
    with pytest.raises(BotError, match="for many lanes at once"):
        Batch(64, seed=2, opponent=bot, side="dark")


@pytest.mark.parametrize("make", [Policy, lambda fn: Agent(evaluator=fn)])
@pytest.mark.parametrize("failure", [lambda rows: 1 / 0, lambda rows: np.full(len(rows), np.nan)])
def test_a_model_that_has_failed_is_not_called_again(make, failure):
    calls = []

    def fails(rows, *masks):
        calls.append(len(rows))
        return failure(rows)

    with pytest.raises(BotError):
        match(make(fails), "easy", games=64, seed=2)
    assert len(calls) == 1


def test_a_policy_that_calls_match_with_itself_comes_to_an_end():
    policy = Policy(lambda observations, masks: match(policy, "easy", games=8, seed=1))
    with pytest.raises(BotError, match="RecursionError"):
        match(policy, "easy", games=8, seed=1)


def test_an_evaluators_exception_for_one_lane_gets_a_note_of_it():
    with pytest.raises(KeyError) as caught:
        Agent(evaluator=lambda rows: {}["wary"]).choose(
            Batch(1, seed=2, position=Position([1, 9], [30]))
        )
    assert (caught.value.args, caught.value.__notes__) == (("wary",), ["in lane 0"])


def test_a_policy_that_gives_more_than_its_actions_is_told_so():
    policy = senet.Policy(lambda observations, masks: (masks.argmax(axis=1), None))
    with pytest.raises(senet.BotError, match="return the actions alone"):
        senet.match(policy, "easy", games=2)


def test_an_opponent_that_fails_on_the_first_deal_names_its_lane():
    def fails_on_5(position, roll):
        return 99 if roll == 5 else position.legal_moves(roll)[0]

    lane = Batch(64, seed=1).roll.tolist().index(5)
    assert lane > 0
    with pytest.raises(BotError, match=f"in lane {lane},"):
        Batch(64, seed=1, side=senet.DARK, opponent=fails_on_5)


def test_a_policy_may_give_a_column_as_torch_multinomial_does():
    flat, column = (
        senet.Policy(lambda _, masks, keep=keep: masks.argmax(axis=1, keepdims=keep))
        for keep in (False, True)
    )
    flat, column = (senet.match(bot, "easy", games=9, seed=1) for bot in (flat, column))
    assert column.game(8).history == flat.game(8).history
