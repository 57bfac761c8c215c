"""What is no longer used is freed."""

import contextlib
import gc
import pickle
import sys

import numpy as np
import pytest
from support import front_bot, progress_model

import senet
from senet import Agent, Batch, Game, Position, Rules
from senet._play.seats import Seats, read_save, write_save
from senet._records.rulebook import paragraphs


def test_a_batch_in_a_cycle_with_its_opponent_is_collected():
    class Owner:
        def __call__(self, position, roll):
            return front_bot(position, roll)

    owner = Owner()
    owner.batch = Batch(2, opponent=owner)
    del owner
    gc.collect()
    assert not any(isinstance(thing, Owner) for thing in gc.get_objects())


@pytest.mark.slow
def test_a_million_calls_leak_nothing():
    start, agent, batch = (
        Position.start(),
        Agent(evaluator=progress_model),
        Batch(2, opponent=front_bot),
    )

    def some_calls():
        game = Game(Rules("long", pieces=3), first="throw", rolls=[2], seed=1)
        for _ in range(8):
            game.play(game.legal_moves[0])
        pickle.loads(pickle.dumps((game.fork(), game.history, game.position, agent)))
        with contextlib.suppress(senet.IllegalMoveError):
            game.play("1-30")
        start.threats(0), start.diagram(), repr(start), agent.rank(start, 1), game.faces
        batch.step(agent.choose(batch)), batch.afterstates(), batch.positions()
        with contextlib.suppress(senet.BotError):
            senet.match(len, "easy", games=1)
        return 40

    def memory(calls):
        while calls > 0:
            calls -= some_calls()
        gc.collect()
        return np.array([sys.getallocatedblocks() * 16, resident_bytes()])

    before = memory(50_000)
    assert ((memory(1_000_000) - before) < [50_000, 1_000_000]).all()


def resident_bytes():
    with open("/proc/self/statm") as file:
        return int(file.read().split()[1]) * 4096


@pytest.mark.slow
def test_text_leaks_nothing():
    game = senet.play("easy", "easy", seed=1, first="throw", max_plies=5)
    saved = write_save(game, Seats()) + b"# a note"

    def memory(rounds):
        for _ in range(rounds):
            write_save(*read_save(saved), saved), game.rules.describe(), paragraphs(game.rules)
            for damage in ((b"senet 1", b"senet 2"), (b"2.", b"9."), (b"=light", b"=left")):
                with contextlib.suppress(senet.RecordError):
                    read_save(saved.replace(*damage))
        return resident_bytes()

    before = memory(1_000)
    assert memory(20_000) - before < 1_000_000
