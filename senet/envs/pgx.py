"""Senet in pure JAX, as a `pgx.Env`, for `jit`, `vmap` and `scan`: `senet.envs.pgx.Senet()`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeVar

import numpy as np

from senet import _core, states
from senet._base.errors import missing_extra
from senet._base.files import StrPath, write_atomically
from senet._base.pickling import check_saved
from senet._base.setup import RulesLike, check_setup
from senet._base.side import LIGHT, SideLike
from senet._core import ACTION_COUNT, FEATURE_SIZE, OBSERVATION_SIZE, Rules

try:
    import jax
    import jax.numpy as jnp
    import pgx
    from jax import Array, lax
    from pgx._src import struct
except ImportError as error:
    raise missing_extra(error, "senet.envs.pgx", "jax") from error

from senet.envs import _pgx_pictures
from senet.envs._jax_moves import (
    Masks,
    Options,
    Position,
    U,
    legal_options,
    only_if,
    position_after,
)

if TYPE_CHECKING:
    from jax.typing import ArrayLike

__all__ = ["Senet", "State"]

T = TypeVar("T")

_ID = "senet"
_VERSION = 1  # of pickles
_THROWS = 16  # the odds of every roll are in sixteenths
_PLACES = OBSERVATION_SIZE - FEATURE_SIZE
_COLUMNS = np.arange(OBSERVATION_SIZE)
_BITS = (1 << np.r_[1:31, 1:31, 0, 0, 1 : _PLACES + 1]).astype(U)  # the one that a column shows


@struct.dataclass  # as for Pgx's own games, which also registers it with Flax
class State(pgx.State):
    """A game, as `pgx.State`. Player 0 is light. The observation is a row of `senet.observe`."""

    current_player: Array
    observation: Array
    rewards: Array
    terminated: Array
    truncated: Array
    legal_action_mask: Array
    _step_count: Array
    _position: Position
    _roll: Array
    _options: Options
    _rules: Rules = struct.field(pytree_node=False)

    @property
    def env_id(self) -> str:
        return _ID

    @property
    def roll(self) -> Array:
        """The roll in hand; 0 before the throw, and once the game has ended on the board."""
        return self._roll.astype(jnp.int32)

    @property
    def packed(self) -> Array:
        """The position as `senet.states` has it: three uint32."""
        light, dark, _ = self._position.flipped_if(self._position.turn)
        return jnp.stack([light, dark, self._position.word], axis=-1)

    def to_svg(
        self, *, color_theme: Literal["light", "dark"] | None = None, scale: float | None = None
    ) -> str:
        """The board as `senet.svg.board` draws it; for a batch, all the boards in a grid."""
        return _pgx_pictures.grid(self.packed, self.roll, self._rules, color_theme, scale).svg

    def save_svg(self, filename: StrPath, **options: Any) -> None:
        """Write `to_svg(**options)` to a file."""
        write_atomically(filename, self.to_svg(**options).encode())


class Senet(pgx.Env):
    """Senet under any rules. An action is the house to move from, or 0 for a pass.

    `step(state, action, key)` plays a ply and throws for the next, so a player may move twice
    running. As in all of Pgx, an illegal action loses the game, and a finished game has every
    action and ignores it. A game that reaches `max_plies` is truncated.

    For a search with chance nodes, `step` comes in halves: `step_deterministic`, and then
    `step_stochastic` with an index into `rolls` and `odds`.
    """

    def __init__(
        self,
        rules: RulesLike = "standard",
        *,
        first: SideLike = LIGHT,
        max_plies: int = _core.DEFAULT_MAX_PLIES,
    ) -> None:
        self._first = _core.check_side(first, "first")
        start, _, self._max_plies = check_setup(rules, self._first, None, max_plies)
        self._rules, self._masks, self._start = start.rules, Masks(start.rules), states.pack(start)

    @property
    def id(self) -> str:
        return _ID

    @property
    def version(self) -> str:
        """It changes whenever the same keys and actions would give another game."""
        return "v0"

    @property
    def num_players(self) -> int:
        return 2

    @property
    def rules(self) -> Rules:
        return self._rules

    @property
    def rolls(self) -> Array:
        """The roll of each chance outcome."""
        return jnp.array([roll for roll, _ in self._rules.rolls], jnp.int32)

    @property
    def odds(self) -> Array:
        """The probability of each chance outcome."""
        return jnp.array([chance for _, chance in self._rules.rolls], jnp.float32)

    def init(self, key: Array) -> State:
        """The start of a game, with the first roll in hand."""
        return self._init(key)

    def step(self, state: State, action: ArrayLike, key: Array | None = None) -> State:
        """Play an action, and throw for the next ply with this key."""
        return self._step(state, action, key)

    def step_deterministic(self, state: State, action: ArrayLike) -> State:
        """Play an action, but do not throw: the state has the rewards, no roll and no action."""
        return self._play(state, action, U(0))

    def step_stochastic(self, state: State, outcome: ArrayLike) -> State:
        """Put the roll `rolls[outcome]` in hand. The rewards of the move before it are kept.

        Compiled code cannot refuse an outcome that is not there, and gives a state with no roll.
        """
        outcomes = range(len(self._rules.rolls))
        index = _one_of(outcomes, outcome, "outcome")
        roll = only_if((index >= 0) & (index < len(outcomes)), self.rolls[index].astype(U))
        is_frozen = (state.terminated | state.truncated) & (state._roll != 0)
        roll, ends = jnp.where(is_frozen, state._roll, roll), (state.terminated, state.truncated)
        return self._arrive(state._position, roll, state._step_count, state.rewards, *ends)

    def from_packed(self, packed: ArrayLike, roll: ArrayLike = 0) -> State:
        """The game at one of `senet.states`' states. Only uncompiled code checks the two."""
        if jnp.shape(packed) != (3,):
            raise ValueError(f"a state has shape (3,), not {jnp.shape(packed)}: use jax.vmap")
        if not isinstance(packed, jax.core.Tracer):
            states.unpack(np.asarray(packed), self._rules)  # which checks it
        light, dark, word = jnp.asarray(packed, U)
        position = Position(light, dark, word).flipped_if(word & 1)._replace(word=word)
        in_hand = _one_of([0, *dict(self._rules.rolls)], roll, "roll").astype(U)
        rewards = jnp.zeros(2, jnp.float32)
        return self._arrive(position, in_hand, jnp.int32(0), rewards, position.is_over, False)

    def legal_actions(self, state: State) -> Array:
        """The legal actions, rising, then -1, in a row as short as these rules allow."""
        left, actions = state._options.actions, []
        for _ in range(self._rules._most_moves):
            actions.append(31 - lax.clz(left & -left).astype(jnp.int32))
            left &= left - 1
        return jnp.stack(actions, axis=-1)

    def _init(self, key: Array) -> State:
        return self.from_packed(self._start, self._throw(key))

    def _step(self, state: State, action: ArrayLike, key: Array | None) -> State:
        if key is None:
            raise TypeError("a step throws the sticks, so it needs a key: step(state, action, key)")
        return self._play(state, action, self._throw(key))

    def _throw(self, key: Array) -> Array:
        throw, roll, below = jax.random.bits(key, dtype=U) % _THROWS, jnp.uint32(0), 0
        for each, chance in self._rules.rolls:
            roll = jnp.where(throw >= below, U(each), roll)
            below += round(chance * _THROWS)
        return jnp.asarray(roll)

    def _play(self, state: State, action: ArrayLike, next_roll: Any) -> State:
        if state._rules != self._rules:
            raise ValueError(f"the state has {state._rules!r}, and this env has {self._rules!r}")
        if state.terminated.shape:
            raise ValueError("this is a batch of states: use jax.vmap")
        action = _one_number(action, "action")
        chosen = only_if((action >= 0) & (action < ACTION_COUNT), U(1) << action.astype(U))
        in_play = ~(state.terminated | state.truncated)
        is_legal = (chosen & state._options.actions != 0) & (state._roll != 0)
        moves, forfeits = in_play & is_legal, in_play & ~is_legal

        before, piece = state._position, chosen & ~U(1)
        after = position_after(self._masks, before, piece, state._roll, state._options.go_forward)
        after = Position(*(jnp.where(moves, *pair) for pair in zip(after, before, strict=True)))
        is_won = moves & after.is_over
        if self._masks.hit_captures:
            is_won &= after.captured(0) != after.captured(1)
        # Whoever is to throw has won, or has forfeited.
        reward = is_won.astype(jnp.float32) - forfeits.astype(jnp.float32)
        return self._arrive(
            after,
            jnp.where(moves, next_roll, state._roll),
            state._step_count + in_play,
            jnp.where(jnp.arange(2, dtype=U) == after.turn, reward, 0 - reward),
            state.terminated | forfeits | after.is_over,
            state.truncated,
        )

    def _arrive(
        self,
        position: Position,
        roll: Array,
        plies: Array,
        rewards: Array,
        terminated: Array,
        truncated: ArrayLike,
    ) -> State:
        position, roll = _apart((position, only_if(~position.is_over, roll)))
        options = _apart(legal_options(self._masks, position, roll))
        options = options._replace(sources=only_if(~terminated & (roll != 0), options.sources))
        actions = jnp.where(terminated, ~U(0), only_if(roll, options.actions))
        return State(
            current_player=position.turn.astype(jnp.int32),
            observation=self._observation(position, roll),
            rewards=rewards,
            terminated=terminated,
            truncated=truncated | (~terminated & (plies >= self._max_plies)),
            legal_action_mask=actions >> jnp.arange(ACTION_COUNT, dtype=U) & 1 == 1,
            _step_count=plies,
            _position=position,
            _roll=roll,
            _options=options,
            _rules=self._rules,
        )

    def _observe(self, state: State, player_id: Array) -> Array:
        waits = jnp.asarray(player_id != state.current_player)
        return self._observation(state._position.flipped_if(waits), only_if(~waits, state._roll))

    def _observation(self, position: Position, roll: Array) -> Array:
        mine, theirs, _ = position
        place = only_if(roll, U(1) << jnp.minimum(roll, _PLACES))
        # Every column is worked out alike, as XLA vectorises that and not a concatenation.
        bits = jnp.where(_COLUMNS < 30, mine, jnp.where(_COLUMNS < 60, theirs, place))
        row = (bits & _BITS != 0).astype(jnp.float32)
        # A look-up, as XLA's division may round otherwise than the engine's.
        pieces = self._rules.pieces
        shares = jnp.asarray(np.arange(pieces, -1, -1, dtype=np.float32) / np.float32(pieces))
        for column, houses, side in (60, mine, position.turn), (61, theirs, position.turn ^ 1):
            share = shares[lax.population_count(houses) + position.captured(side)]
            row = jnp.where(column == _COLUMNS, share, row)
        return jnp.asarray(row)

    def __repr__(self) -> str:
        return f"<Senet for Pgx: {self._rules!r}>"

    def __getstate__(self) -> tuple[Any, ...]:
        return _VERSION, self._rules, self._first, self._max_plies

    def __setstate__(self, saved: tuple[Any, ...]) -> None:
        check_saved(saved, "Senet", _VERSION)
        Senet.__init__(self, saved[1], first=saved[2], max_plies=saved[3])


def _apart(arrays: T) -> T:
    """The same arrays, worked out once and stored.

    XLA would copy the move generator into every use of its results, which makes a search
    far slower. On a CPU it fuses across `optimization_barrier`, but never across a loop.
    """
    same: T = lax.fori_loop(0, 2, _invert, arrays)
    return same


def _invert(_: Array, arrays: Any) -> Any:
    return jax.tree.map(jnp.invert, arrays)


def _one_number(value: ArrayLike, what: str) -> Array:
    number = jnp.asarray(value)
    if not jnp.issubdtype(number.dtype, jnp.integer):
        raise TypeError(f"the {what} must be a whole number, not {number.dtype}")
    if number.shape:
        raise ValueError(
            f"the {what} must be one number, not of shape {number.shape}: use jax.vmap"
        )
    return number


def _one_of(allowed: Sequence[int], value: ArrayLike, what: str) -> Array:
    """One number, which is checked unless the code is being compiled."""
    number = _one_number(value, what)
    if not isinstance(number, jax.core.Tracer) and int(number) not in allowed:
        raise ValueError(f"the {what} must be one of {', '.join(map(str, allowed))}, not {number}")
    return number


_pgx_pictures.register(State)
