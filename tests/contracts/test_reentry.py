"""An object stays sound when a callback or another thread uses it in the middle of a call."""

import contextlib
import gc
import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import front_policy, progress_model

import senet
from senet import Agent, Batch, Game, Position


def test_an_argument_may_change_the_game_while_it_is_read():
    game = Game(rolls=[2])

    class Meddler:
        def __index__(self):
            game.__init__("long", rolls=[2])
            return 14

    assert str(game.play(Meddler())) == "14-16"


def test_a_roll_is_refused_if_reading_it_changes_the_dice():
    game = Game(senet.Rules(dice="sticks6"), rolls=[])

    class Meddler:
        def __index__(self):
            game.__init__("standard", rolls=[])
            return 6

    with pytest.raises(ValueError, match="dice changed"):
        game.set_roll(Meddler())
    assert game.roll is None


def test_an_evaluator_may_use_or_remake_its_own_agent():
    def meddler(rows):
        agent.__init__("random")
        agent(Position.start(), 1)
        gc.collect()
        return progress_model(rows)

    expected = Agent(evaluator=progress_model, depth=1).rank(Position.start(), 1)
    agent = Agent(evaluator=lambda rows: meddler(rows), depth=1)
    assert agent.rank(Position.start(), 1) == expected


def test_eight_threads_on_shared_objects():
    agent, game, batch = Agent("hard", depth=2), Game(seed=1), Batch(100, seed=1, opponent="easy")
    expected = [agent.rank(Position.start(), roll) for roll in range(1, 6)]

    def work(number):
        for turn in range(150):
            assert agent.rank(Position.start(), turn % 5 + 1) == expected[turn % 5]
            with contextlib.suppress(ValueError):
                game.undo() if (number + turn) % 3 == 0 else game.play(agent.choose(game))
            assert len(pickle.loads(pickle.dumps(game)).fork().history) <= 1200
            with contextlib.suppress(RuntimeError, senet.IllegalMoveError):
                batch.step(front_policy(None, batch.action_mask()))

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, range(8)))
    assert Game.from_record(game.to_record()).position == game.position
    assert (batch.action_mask() == senet.action_mask(batch.positions(), batch.roll)).all()
