"""Many games that step together, as arrays."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from senet import _core
from senet._base.errors import BotError, wrong_type
from senet._base.machine import thread_count
from senet._base.pickling import Saved, check_saved, public
from senet._base.setup import RulesLike, Seed, Setup, check_setup
from senet._base.side import First, Side, SideLike
from senet._core import FEATURE_SIZE, Agent, Game, Position, Rules
from senet._play.arrays import BOOL, FLOAT32, INT64, as_where
from senet._play.bots import Bot, BotLike, as_bot, bot_error, name_of
from senet._play.state_rows import STATE_SIZE, UINT32, as_integers, as_states, refusal, spread

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

MAX_OPPONENTS = 10_000
MAX_RULE_SETS = 256
MAX_PAIRINGS = 100_000  # of an opponent and a rule set: the engine sets up a player for each


@public
class Step(NamedTuple):
    """What a step did to each game: to the one that was stepped, not one that replaced it."""

    reward: NDArray[np.float32]
    """+1, -1 or 0, for the side whose action this was. It is -1 whenever that side has lost."""
    terminated: NDArray[np.bool_]
    """The game has ended on the board: a side has won, or it is drawn by count."""
    truncated: NDArray[np.bool_]
    """The game has reached `max_plies`."""
    same_turn: NDArray[np.bool_]
    """The side whose action this was also chooses the next one, or has won.

    With no opponent, negate the next observation's value only where this is false. With one, every
    observation is the learner's, so never negate.
    """
    final_observation: NDArray[np.float32]
    """A row for each game that ended, in order. Its roll is zeros unless it was truncated."""


# From a tuple of its fields. It takes half the time of `Step._make`.
new_step: Callable[[tuple[Any, ...]], Step] = functools.partial(tuple.__new__, Step)


@public
class Afterstates(NamedTuple):
    """What each legal action leads to in one ply, in shape (n, pieces), padded with zeros.

    A pass by choice is an action too, so one piece under `water="choice"` makes the shape (n, 2).
    With a list of rule sets, the widest decides.
    """

    actions: NDArray[np.int64]
    """The legal actions, rising, then -1."""
    valid: NDArray[np.bool_]
    features: NDArray[np.float32]
    """Shape (n, pieces, 62), as the next thrower sees them."""
    same_turn: NDArray[np.bool_]
    """The next thrower is the mover."""
    terminated: NDArray[np.bool_]
    reward: NDArray[np.float32]
    """1 for a move that wins, -1 for one that ends the game as a loss by count, else 0."""


@public
class Batch(Saved):
    """`n` games, one in each lane, that step together in C. At most 2**24 lanes.

    seed: decides the throws of every game in every lane. None draws a fresh one.
    rules: a `Rules` or a set's name, or a list of at most 256, from which each game draws one.
    opponent: a bot, or a list from which each game draws one. A step then runs on until the
        learner is to move, and rewards and observations are the learner's.
    side: the learner's colour against an opponent. None draws it for each game.
    skip_forced: play at once every ply that has only one legal move.
    autoreset: replace each game as it ends. If not, it stays, and takes only action 0.
    threads: the most that share a call's work; by default, every core. They fill the arrays, and
        think for a level or a Network, as the opponent or in `agent.choose`. They start only where
        there is enough work to gain by it. The games are the same on any number.

    `first`, `position` and `max_plies` are `Game`'s. A game that would end before the caller's
    first move is dealt anew. A call that fails leaves every game as it was.
    """

    _saved_lanes: bytes
    _size: int
    _seed: bytes
    _setup: Setup | list[Setup]
    _options: tuple[bool, bool, Side | None]  # skip_forced, autoreset, side
    _opponent: Bot | tuple[Bot, ...] | None
    _threads: int | None

    def __init__(
        self,
        n: int,
        *,
        seed: Seed | None = None,
        rules: RulesLike | Sequence[RulesLike] = None,
        opponent: BotLike | Sequence[BotLike] | None = None,
        side: SideLike | None = None,
        skip_forced: bool = False,
        autoreset: bool = True,
        first: First = None,
        position: Position | None = None,
        max_plies: int = _core.DEFAULT_MAX_PLIES,
        threads: int | None = None,
    ) -> None:
        size = _core.check_whole(n, "the number of lanes", 1, _core.MAX_LANES)
        seed = _core.check_seed(seed)
        setup = _check_setups(rules, first, position, max_plies)
        options = (
            _core.check_flag(skip_forced, "skip_forced"),
            _core.check_flag(autoreset, "autoreset"),
            None if side is None else _core.check_side(side, "side"),
        )
        _check_pairings(setup, bots := _as_opponent(opponent))
        most_threads = thread_count(threads)
        self._lanes = _core.Lanes(size, setup, *options, _pool(bots), most_threads, seed, False)
        self._size, self._seed, self._setup = size, seed, setup
        self._options, self._opponent, self._threads = options, bots, threads

    def __len__(self) -> int:
        return self._size

    @property
    def seed(self) -> bytes:
        """The seed that was last given, or drawn."""
        return self._seed

    @property
    def rules(self) -> Rules | tuple[Rules, ...]:
        """The rules, or all of a list."""
        return self._rule_sets if isinstance(self._setup, list) else self._setup[0].rules

    @property
    def _rule_sets(self) -> tuple[Rules, ...]:
        setups = self._setup if isinstance(self._setup, list) else [self._setup]
        return tuple(setup[0].rules for setup in setups)

    @property
    def rules_index(self) -> NDArray[np.int64]:
        """Which of a list of rule sets each game has; 0 with no list."""
        return self._lanes.rules_index(None)

    @property
    def opponent_index(self) -> NDArray[np.int64]:
        """Which of a pool of opponents each game has; 0 with no pool."""
        return self._lanes.opponent_index(None)

    @property
    def opponent(self) -> Bot | tuple[Bot, ...] | None:
        """The opponent or the pool. A new one takes over at once, in the games under way too."""
        return self._opponent

    @opponent.setter
    def opponent(self, opponent: BotLike | Sequence[BotLike] | None) -> None:
        _check_pairings(self._setup, bots := _as_opponent(opponent))
        self._lanes.set_opponents(_pool(bots))
        self._opponent = bots

    @property
    def turn(self) -> NDArray[np.int64]:
        """The side to throw in each game: 0 for light, 1 for dark."""
        return self._lanes.turns(None)

    @property
    def roll(self) -> NDArray[np.int64]:
        """The roll in hand in each game; 0 in a game that has ended on the board."""
        return self._lanes.rolls(None)

    @property
    def is_over(self) -> NDArray[np.bool_]:
        """The games that have ended and wait for `reset`. With autoreset there are none."""
        return self._lanes.is_over(None)

    @property
    def plies(self) -> NDArray[np.int64]:
        """The plies that both sides have played in each game, since it began or was `set`."""
        return self._lanes.plies(None)

    @property
    def states(self) -> NDArray[np.uint32]:
        """Shape (n, 3): each game's position, as `senet.states` has it. It is a copy."""
        return self._lanes.states(None)

    def positions(self) -> list[Position]:
        """Each game's Position."""
        return self._lanes.positions()

    def features(self, out: NDArray[np.float32] | None = None) -> NDArray[np.float32]:
        """Shape (n, 62), as `senet.features`."""
        return self._lanes.features(out)

    def observe(self, out: NDArray[np.float32] | None = None) -> NDArray[np.float32]:
        """Shape (n, 67), as `senet.observe`."""
        return self._lanes.observe(out)

    def action_mask(self, out: NDArray[np.bool_] | None = None) -> NDArray[np.bool_]:
        """Shape (n, 31), as `senet.action_mask`."""
        return self._lanes.action_mask(out)

    def step(self, actions: ArrayLike, where: ArrayLike | None = None) -> Step:
        """Play an action in each game, or in those where the bool array `where` is true.

        One illegal action is an `IllegalMoveError` that names its lane, and then no game moves.
        """
        return new_step(self._lanes.step(actions, where, None))

    def reset(self, where: ArrayLike | None = None, seed: Seed | None = None) -> None:
        """Start the next game in each lane, or in those where `where` is true.

        With a seed, those lanes start over as in a new Batch with that seed.
        """
        self._reset(where, None if seed is None else _core.check_seed(seed), None)

    def _reset(
        self, where: ArrayLike | None, seed: Seed | list[int | None] | None, start: Position | None
    ) -> None:
        """As `reset`. These games alone begin at `start`, if there is one.

        With a list, each lane that has a seed starts over as the one lane of `Batch(1, seed=seed)`.
        """
        if isinstance(seed, list):
            seeds = tuple(None if each is None else _core.check_seed(each) for each in seed)
            self._lanes.reset(where, seeds, start)
        else:
            checked = None if seed is None else _core.check_seed(seed)
            self._lanes.reset(where, checked, start)
            self._seed = checked or self._seed

    def set(
        self, states: ArrayLike, rolls: ArrayLike | None = None, where: ArrayLike | None = None
    ) -> None:
        """Move each game, or those where `where` is true, to an unfinished state of `senet.states`.

        States and rolls are given for all the lanes, for the chosen ones, or once for all. With no
        rolls the games throw. Each keeps its rules and its opponent, and counts its plies from 0.
        A learner with no fixed `side` takes the side to throw. The games then run on as after a
        reset.
        """
        flags = None if where is None else as_where(where, self._size)
        packed = self._for_lanes(as_states(states), "states", (STATE_SIZE,), UINT32, flags)
        in_hand = None
        if rolls is not None:
            in_hand = self._for_lanes(as_integers(rolls, "rolls"), "rolls", (), INT64, flags)
        if (lane := self._lanes.set(packed, in_hand, flags)) < self._size:
            rules = self._rule_sets[self.rules_index[lane]]
            roll = None if in_hand is None else int(in_hand[lane])
            raise refusal(f"row {lane}", rules, packed[lane], roll)

    def _for_lanes(
        self,
        array: NDArray[Any],
        what: str,
        row: tuple[int, ...],
        dtype: np.dtype[Any],
        flags: NDArray[np.bool_] | None,
    ) -> NDArray[Any]:
        shape = (self._size, *row)
        if array.shape in (shape, row):
            return spread(array, shape, dtype)
        if flags is None or array.shape != (np.count_nonzero(flags), *row):
            raise ValueError(f"{what} must have shape {shape}, not {array.shape}")
        whole = np.zeros(shape, dtype)
        whole[flags] = array
        return whole

    def afterstates(self) -> Afterstates:
        """The position after each legal action, before any opponent or forced ply."""
        shape = (self._size, max(rules._most_moves for rules in self._rule_sets))
        actions, rows = np.empty(shape, INT64), np.empty((*shape, FEATURE_SIZE), FLOAT32)
        same_turn, terminated = np.empty(shape, BOOL), np.empty(shape, BOOL)
        reward = np.zeros(shape, FLOAT32)
        self._lanes.afterstates(actions, rows, same_turn, terminated, reward)
        return Afterstates(actions, actions >= 0, rows, same_turn, terminated, reward)

    def __repr__(self) -> str:
        against = ", ".join(map(name_of, _pool(self._opponent)[:5]))
        return f"<Batch of {self._size}: {self.rules!r}{against and ' against '}{against}>"

    def __getstate__(self) -> tuple[int, dict[str, Any]]:
        lanes = self._lanes.save(None).tobytes()
        version, attributes = super().__getstate__()
        return version, attributes | {"_lanes": lanes}

    def __setstate__(self, saved: tuple[int, dict[str, Any]]) -> None:
        check_saved(saved, "Batch", self._VERSION)
        version, attributes = saved[0], {"_threads": None} | saved[1]
        if any(
            isinstance(bot, Agent) and not _is_whole(bot) for bot in _pool(attributes["_opponent"])
        ):
            # The opponent leads back to this Batch, so it is being restored too, and ends last.
            rest = {name: value for name, value in attributes.items() if name != "_lanes"}
            super().__setstate__((version, rest | {"_saved_lanes": attributes["_lanes"]}))
            vars(self).pop("_lanes", None)
        else:
            super().__setstate__((version, attributes | {"_lanes": _restore(attributes)}))

    @functools.cached_property
    def _lanes(self) -> _core.Lanes:
        """Set at once, unless `__setstate__` had to leave it for later."""
        lanes = _restore(vars(self) | {"_lanes": self._saved_lanes})
        del self._saved_lanes
        return lanes


def _is_whole(agent: Agent) -> bool:
    try:
        return bool(Agent.seed.__get__(agent))
    except ValueError:
        return False


def _restore(saved: dict[str, Any]) -> _core.Lanes:
    skip_forced, autoreset, side = saved["_options"]
    pool, threads = _pool(saved["_opponent"]), thread_count(saved["_threads"])
    return _core.Lanes(
        saved["_size"],
        saved["_setup"],
        skip_forced,
        autoreset,
        side,
        pool,
        threads,
        saved["_lanes"],
        True,
    )


def _check_setups(
    rules: RulesLike | Sequence[RulesLike], first: First, position: Position | None, max_plies: int
) -> Setup | list[Setup]:
    if not isinstance(rules, Sequence) or isinstance(rules, str | bytes):
        return check_setup(rules, first, position, max_plies)
    if not 1 <= len(rules) <= MAX_RULE_SETS:
        raise ValueError(f"a list has 1 to {MAX_RULE_SETS} rule sets, not {len(rules)}")
    return [check_setup(each, first, position, max_plies) for each in rules]


def _check_pairings(setup: Setup | list[Setup], opponent: Bot | tuple[Bot, ...] | None) -> None:
    if isinstance(setup, list) and (count := len(setup) * len(_pool(opponent))) > MAX_PAIRINGS:
        raise ValueError(
            f"rule sets times opponents may come to at most {MAX_PAIRINGS:,}, not {count:,}"
        )


def _as_opponent(opponent: BotLike | Sequence[BotLike] | None) -> Bot | tuple[Bot, ...] | None:
    if opponent is None:
        return None
    if isinstance(opponent, str | bytes) or not isinstance(opponent, Sequence):
        return as_bot(opponent, "opponent")
    if not 1 <= len(opponent) <= MAX_OPPONENTS:
        raise ValueError(f"a pool has 1 to {MAX_OPPONENTS:,} opponents, not {len(opponent)}")
    return tuple(as_bot(bot, "an opponent") for bot in opponent)


def _pool(opponent: Bot | tuple[Bot, ...] | None) -> tuple[Bot, ...]:
    if isinstance(opponent, tuple):
        return opponent
    return () if opponent is None else (opponent,)


# The engine calls the rest.


def choose(agent: Agent, batch: Batch) -> NDArray[np.int64]:
    if not isinstance(batch, Batch):
        advice = "a Game or a Batch (for a position, call agent(position, roll))"
        raise wrong_type("the argument of choose", advice, batch)
    return batch._lanes.choose(agent)


def name_lane(error: BaseException, lane: int) -> BaseException:
    error.args = (f"lane {lane}: {error}",)
    return error


def note_lane(error: BaseException, lane: int) -> BaseException:
    """As `name_lane`, for a user's exception, whose arguments are not ours to change."""
    error.add_note(f"in lane {lane}")
    return error


def blame(
    error: BaseException, bot: Bot, position: Position, roll: int, lane: int | None
) -> BotError:
    where = " for many lanes at once, the first" if lane is None else f" in lane {lane}"
    game = Game(position=position, rolls=[roll])
    return bot_error(error, f"the opponent {name_of(bot)}", game, where)
