"""The move generator of csrc/engine/game/movegen.h again, in JAX, for one game.

It is the only second statement of the rules. It reads the masks that the engine compiles from the
fields, its names are that file's, and tests/envs/test_pgx.py holds the two together.
"""

from __future__ import annotations

from types import SimpleNamespace
from typing import Any, NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from senet import _core
from senet._core import Rules

U = np.uint32
NO_HOUSE, REBIRTH = U(1), U(1 << 15)
ALL_HOUSES, BEHIND_WATER, UP_TO_REBIRTH = U(2**31 - 2), U(2**27 - 1), U(2**16 - 1)


class Masks(SimpleNamespace):
    """The members of Rules in csrc/engine/game/rules.h. They are constants in compiled code."""

    def __init__(self, rules: Rules) -> None:
        for name, data in _core.rule_masks(rules).items():
            words = np.frombuffer(data, U)
            setattr(self, name, words if len(words) > 1 else words[0])


class Position(NamedTuple):
    """As the side to throw sees it. The word is a state's."""

    mine: Array
    theirs: Array
    word: Array

    @property
    def turn(self) -> Array:
        return self.word & 1

    @property
    def is_over(self) -> Array:
        return (self.mine == 0) | (self.theirs == 0)

    def captured(self, side: Any) -> Array:
        lost: Array = self.word >> (4 + 4 * side) & 15
        return lost

    def flipped_if(self, condition: Array) -> Position:
        exchange = only_if(condition, self.mine ^ self.theirs)
        return Position(
            self.mine ^ exchange, self.theirs ^ exchange, self.word ^ only_if(condition, U(1))
        )


class Options(NamedTuple):
    sources: Array  # with NO_HOUSE for a pass by choice; empty if the side must pass
    go_forward: Array

    @property
    def actions(self) -> Array:
        return self.sources | only_if(self.sources == 0, NO_HOUSE)


def either(condition: Any, yes: Any, no: Any) -> Array:
    return jnp.where(condition != 0, yes, no)


def only_if(condition: Any, houses: Any) -> Array:
    return either(condition, houses, U(0))


def rear_only(houses: Array) -> Array:
    return houses & -houses


def _by_roll(masks: Any, roll: Array) -> Array:
    found = jnp.zeros_like(roll)
    for each in np.flatnonzero(masks):
        found |= only_if(roll == U(each), masks[each])
    return found


def _open_exits(rules: Masks, mine: Array, roll: Array) -> Array:
    return only_if(mine & rules.exit_locks == 0, _by_roll(rules.exits, roll))


def _lowest_empty(occupied: Array) -> Array:
    return rear_only(~occupied & ALL_HOUSES)


def _rebirth(occupied: Array) -> Array:
    house = U(1 << 31) >> lax.clz(~occupied & UP_TO_REBIRTH)
    return either(house == NO_HOUSE, _lowest_empty(occupied), house)


def legal_options(rules: Masks, position: Position, roll: Array) -> Options:
    mine, theirs, _ = position
    occupied = mine | theirs
    protected = (theirs << 1 | theirs >> 1) & rules.protectable
    closed = mine | theirs & (protected | rules.safe)

    counted = theirs & rules.wall_houses
    starts = counted & counted >> 1 & counted >> rules.wall_reach
    walls = starts | starts << 1 | starts << rules.wall_reach
    shadow = only_if(roll > 1, walls >> 1 | walls >> (roll >> 1) | walls >> (roll - 1))
    shore = walls & BEHIND_WATER
    shore |= shore >> 1
    water_shadow = shore >> 1 | shore >> 3 | shore >> 4

    plugged, exits = occupied & rules.bars_falls, _open_exits(rules, mine, roll)
    sinks_someone = occupied & (rules.mover_falls | rules.victim_falls)
    closed_ahead = closed & ~rules.mover_falls | only_if(plugged, sinks_someone)
    closed_behind = closed | occupied & rules.no_back_hit
    walks = _by_roll(rules.walks, roll) & ~(closed_ahead >> roll)
    drowns = only_if(plugged == 0, _by_roll(rules.drowns, roll) & ~water_shadow)
    unblockable = rules.stops & ~(closed >> 1) | rules.trap & (exits | -(rules.rescues >> roll & 1))
    forward = mine & ((walks | exits) & ~shadow | drowns | unblockable)
    backward = mine & rules.retreats & ~(closed_behind | shadow | NO_HOUSE) << roll

    forward = either(forward & rules.must_leave, forward & rules.must_leave, forward)
    frozen = mine & rules.freezes
    rescue_or_pass = only_if(occupied & REBIRTH == 0, frozen | NO_HOUSE)
    forward = either(frozen, either(frozen & exits, frozen, rescue_or_pass), forward)
    return Options(forward | only_if(forward | frozen == 0, backward), forward != 0)


def position_after(
    rules: Masks, position: Position, piece: Array, roll: Array, go_forward: Array
) -> Position:
    """After a whole ply. `piece` is one of the legal sources, or none for a pass."""
    mine, theirs, word = position
    occupied = mine | theirs
    forward = only_if(go_forward, piece)
    drowns = _by_roll(rules.drowns, roll)
    walks = forward & ~(drowns | _by_roll(rules.exits, roll))
    aim = (walks & ~(rules.stops | rules.trap)) << roll | (walks & rules.stops) << 1
    aim |= (piece ^ forward) >> roll

    reborn, lowest = _rebirth(occupied), _lowest_empty(occupied ^ piece)
    holds_fallen = rules.holds_fallen & ~occupied
    sunk = either(holds_fallen, holds_fallen, lowest if rules.fall_restarts else reborn)
    falls = forward & drowns | aim & occupied & rules.mover_falls
    rescued = forward & rules.trap & ~_open_exits(rules, mine, roll)
    target = either(falls, sunk, aim | only_if(rescued, reborn))
    hit = aim & theirs & ~rules.mover_falls
    refuge = only_if(hit & rules.hit_swaps, piece) | only_if(hit & rules.hit_restarts, lowest)
    refuge |= only_if(hit & rules.victim_falls, sunk)

    overdue, was_frozen = mine & ~piece & rules.returning, mine & rules.freezes != 0
    mine, theirs = mine ^ piece ^ target, theirs ^ hit ^ refuge
    for _ in range(int(rules.returning).bit_count()):
        mine ^= rear_only(overdue) ^ only_if(overdue, _rebirth(mine | theirs))
        overdue &= overdue - 1
    word += only_if(hit & rules.hit_captures, U(1 << 8) >> 4 * position.turn)
    after = Position(mine, theirs, word)

    again = either(piece, rules.again[0], rules.again[1]) >> roll & 1
    again |= only_if(go_forward, target & rules.bonuses)
    is_losers_turn = jnp.bool_(False)
    if rules.hit_captures:
        is_losers_turn = (after.captured(0) > after.captured(1)) != (after.turn == 1)
    return after.flipped_if(jnp.where(after.is_over, is_losers_turn, (again == 0) | was_frozen))
