"""What a user adds to a class is called, and survives a copy."""

import pytest
from support import DATA, copies, front_bot, front_policy, progress_model

import senet
from senet import Agent, Batch, Game


class SlottedPolicy(senet.Policy):
    __slots__ = ("note",)


class SlottedBatch(Batch):
    __slots__ = ("note",)


class SlottedAgent(Agent):
    __slots__ = ("note",)


class SlottedGame(Game):
    __slots__ = ("note",)


class SlottedNetwork(senet.Network):
    __slots__ = ("note",)


class SlottedTable(senet.Table):
    __slots__ = ("note",)


@pytest.mark.parametrize(
    "make",
    [
        lambda: SlottedPolicy(front_policy),
        lambda: SlottedBatch(2),
        SlottedAgent,
        SlottedGame,
        lambda: SlottedNetwork.load(DATA / "network-v1.net"),
        lambda: SlottedTable.load(DATA / "table-v1"),
    ],
)
def test_slots_survive_a_copy(make):
    original = make()
    original.note = [1]
    assert {(type(twin), *twin.note) for twin in copies(original)} == {(type(original), 1)}


class Trainer:
    def __init__(self):
        self.agent = Agent(evaluator=self.value)
        self.batch = Batch(4, seed=1, opponent=self.agent)

    def value(self, rows):
        return progress_model(rows)

    def play_on(self):
        for _ in range(20):
            self.batch.step(self.agent.choose(self.batch))
        return self.batch.positions()


def test_an_agent_whose_evaluator_leads_back_to_it():
    expected = Trainer().play_on()
    for agent in copies(Trainer().agent):
        trainer = agent.evaluator.__self__
        assert (trainer.agent is agent, trainer.play_on()) == (True, expected)


def test_choose_asks_a_subclasss_own_call():
    class Front(Agent):
        def __call__(self, position, roll):
            assert not position.is_over
            return str(front_bot(position, roll))

    game, batch = Game(rolls=[1]), Batch(40, seed=1, autoreset=False, rules=senet.Rules(pieces=2))
    assert Front("hard").choose(game) == game.legal_moves[-1] != Agent("hard").choose(game)
    while not batch.is_over.all():
        actions = Front("hard").choose(batch)
        assert (actions == front_policy(None, batch.action_mask())).all()
        batch.step(actions)
