"""Any order of calls on a Game or a Batch agrees with the plain model."""

import pickle

import numpy as np
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from support import mixed_cases, model, state_of, texts

import senet
from senet import Batch, Game

LANES = 4
CASES = st.integers(0, 10**6).map(lambda seed: next(mixed_cases(1, seed, most_pieces=3)))
FLAGS = st.lists(st.booleans(), min_size=LANES, max_size=LANES)


class GameMachine(RuleBasedStateMachine):
    @initialize(case=CASES)
    def start(self, case):
        self.fields, state, position = case
        self.game = Game(position=position, rolls=[], max_plies=12)
        self.states, self.rolls, self.resigned = [state], [], False

    @property
    def over(self):
        return self.resigned or not all(self.states[-1][:2]) or len(self.states) > 12

    @property
    def moves(self):
        if self.over or len(self.rolls) < len(self.states):
            return {}
        return model.moves(self.fields, self.states[-1], self.rolls[len(self.states) - 1])

    @rule(place=st.integers(0, 4), pick=st.integers(0, 6))
    def throw_and_play(self, place, pick):
        if self.over:
            return
        if not self.moves:
            rolls = list(model.odds(self.fields))
            self.game.set_roll(roll := rolls[place % len(rolls)])
            self.rolls.append(roll)
        text, state = list(self.moves.items())[pick % len(self.moves)]
        self.game.play(text)
        self.states.append(state)

    @rule()
    def play_badly(self):
        with pytest.raises(senet.IllegalMoveError):
            self.game.play(31)

    @precondition(lambda self: self.resigned or len(self.states) > 1)
    @rule()
    def undo(self):
        self.game.undo()
        if not self.resigned:
            self.states.pop()
        self.resigned = False

    @precondition(lambda self: not self.over)
    @rule()
    def resign(self):
        self.game.resign()
        self.resigned = True

    @rule(
        way=st.sampled_from(
            [
                Game.copy,
                lambda g: pickle.loads(pickle.dumps(g)),
                lambda g: Game.from_record(g.to_record()),
            ]
        )
    )
    def replace(self, way):
        self.game = way(self.game)

    @invariant()
    def agrees(self):
        assert (state_of(self.game.position), self.game.is_over) == (self.states[-1], self.over)
        assert texts(self.game.legal_moves) == list(self.moves)


class BatchMachine(RuleBasedStateMachine):
    @initialize(case=CASES, autoreset=st.booleans())
    def start(self, case, autoreset):
        self.fields, self.first, position = case
        self.batch = Batch(LANES, seed=1, position=position, autoreset=autoreset, max_plies=9)
        self.states, self.plies, self.autoreset = [self.first] * LANES, [0] * LANES, autoreset

    def over(self, lane):
        return not all(self.states[lane][:2]) or self.plies[lane] == 9

    @rule(where=FLAGS, pick=st.integers(0, 6))
    def step(self, where, pick):
        actions, ended = [0] * LANES, [False] * LANES
        for lane, roll in enumerate(self.batch.roll.tolist()):
            if where[lane] and not self.over(lane):
                moves = list(model.moves(self.fields, self.states[lane], roll).items())
                text, self.states[lane] = moves[pick % len(moves)]
                actions[lane] = int(text.partition("-")[0] or 0)
                self.plies[lane] += 1
                ended[lane] = self.over(lane)
        step = self.batch.step(actions, where)
        assert (step.terminated ^ step.truncated).tolist() == ended
        assert len(step.final_observation) == sum(ended)
        if self.autoreset:
            self.restart(ended)

    def restart(self, where):
        for lane in np.flatnonzero(where):
            self.states[lane], self.plies[lane] = self.first, 0

    @rule(lane=st.integers(0, LANES - 1))
    def step_badly(self, lane):
        actions = self.batch.action_mask().argmax(axis=1)
        actions[lane] = 31
        with pytest.raises(senet.IllegalMoveError, match=f"lane {lane}"):
            self.batch.step(actions)

    @rule(where=FLAGS, seed=st.sampled_from([None, 2]))
    def reset(self, where, seed):
        self.batch.reset(where, seed)
        self.restart(where)

    @rule()
    def replace(self):
        rows, self.batch = self.batch.observe(), pickle.loads(pickle.dumps(self.batch))
        assert (self.batch.observe() == rows).all()

    @invariant()
    def agrees(self):
        assert [state_of(position) for position in self.batch.positions()] == self.states
        assert self.batch.is_over.tolist() == [self.over(lane) for lane in range(LANES)]


TestGame, TestBatch = GameMachine.TestCase, BatchMachine.TestCase
TestGame.settings = TestBatch.settings = settings(max_examples=25, stateful_step_count=40)
