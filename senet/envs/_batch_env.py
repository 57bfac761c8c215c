"""A Batch as Gymnasium and Stable-Baselines3 see it: resets when they say, and forfeits."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias, TypedDict

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded

from senet._base.errors import IllegalMoveError, unknown
from senet._base.pickling import Saved
from senet._base.setup import RulesLike, Seed
from senet._base.side import First, SideLike
from senet._core import ACTION_COUNT, OBSERVATION_SIZE, Position
from senet._play.arrays import BOOL, as_actions, outside_the_space
from senet._play.batch import Batch, Step, _as_opponent, new_step
from senet._play.bots import Bot, BotLike
from senet.envs import _common
from senet.envs._common import Frame, Illegal

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

Opponent: TypeAlias = BotLike | Sequence[BotLike] | None

SETTINGS = ("opponent", "illegal", "render_mode")  # what may change in a living env


class BatchOptions(TypedDict, total=False):
    seed: Seed | None
    rules: RulesLike | Sequence[RulesLike]
    side: SideLike | None
    skip_forced: bool
    first: First
    position: Position | None
    max_plies: int
    threads: int | None


def single_spaces() -> tuple[spaces.Space[Any], spaces.Space[Any]]:
    """The observation space and the action space of one game."""
    return spaces.Box(0, 1, (OBSERVATION_SIZE,), np.float32), spaces.Discrete(ACTION_COUNT)


class NoGameYet(ResetNeeded, AttributeError):
    """An AttributeError too, so that `hasattr(env, "position")` answers."""


class BatchEnv(Saved, _common.Forfeits, _common.ResetOptions):
    """The base of the environments that play on a Batch."""

    render_mode: str | None

    def _set_up(
        self,
        n: int,
        opponent: Opponent,
        illegal: Illegal,
        render_mode: str | None,
        options: BatchOptions,
        autoreset: bool = False,
    ) -> None:
        for name in options.keys() - BatchOptions.__annotations__.keys():
            known = ", ".join(["opponent", "illegal", "render_mode", *BatchOptions.__annotations__])
            raise TypeError(  # TorchRL looks for Python's own words
                f"{type(self).__name__} has no option {name!r}"
                f" (got an unexpected keyword argument {name!r}). It takes {known}"
            )
        self.render_mode = _common.check_render_mode(render_mode)
        self._set_illegal(illegal)
        # The opponent joins at the first reset: it may be a model that is made from this env.
        self._opponent = _as_opponent(opponent)
        self._batch = Batch(n, **options)
        self._batch_options, self._autoreset = options, autoreset
        self._started = False
        self._ended = np.zeros(n, np.bool_)  # the games that wait for a reset
        self._forfeited = False  # whether the Batch may take some of those to be in play

    @property
    def batch(self) -> Batch:
        """The games, for `positions()`, `afterstates()` or `agent.choose`. Do not step it."""
        if not self._started:
            raise NoGameYet("there is no game yet: call reset() first")
        return self._batch

    @property
    def opponent(self) -> Bot | tuple[Bot, ...] | None:
        """The opponent or the pool. A new one takes over at once, in the games under way too."""
        return self._opponent

    @opponent.setter
    def opponent(self, opponent: Opponent) -> None:
        bots = _as_opponent(opponent)
        if self._started:
            if (bots is None) != (self._opponent is None):
                raise ValueError("to change between self-play and an opponent, make a new env")
            self._batch.opponent = bots
        self._opponent = bots
        self._have_drawn()

    def _have_drawn(self) -> None:
        """Called when the games may have drawn other rules or opponents, but not by a step."""

    def _restart(
        self,
        seed: Seed | list[int | None] | None,
        where: ArrayLike | None = None,
        start: Position | None = None,
    ) -> None:
        """New games, all or some. A list has a seed for each lane, as if that were alone."""
        batch = self.batch if self._started or where is not None else None
        if batch is None:
            options: BatchOptions = {**self._batch_options}
            options["seed"] = self._batch.seed if isinstance(seed, list | None) else seed
            seed = seed if isinstance(seed, list) else options["seed"]
            size = len(self._batch)
            batch = Batch(size, opponent=self._opponent, autoreset=self._autoreset, **options)
        if self._started or start is not None or isinstance(seed, list):
            batch._reset(where, seed, start)
        self._batch, self._started = batch, True
        self._ended[slice(None) if where is None else np.asarray(where)] = False
        self._have_drawn()

    def _get_for_each_lane(self, name: str) -> list[Any]:
        """What an attribute would be in each game, if each were an environment of its own."""
        if name == "position":
            return list(self.batch.positions())
        if name == "roll":
            return [roll or None for roll in self.batch.roll.tolist()]
        if name == "rules":
            sets = self._batch._rule_sets
            return [sets[index] for index in self._batch.rules_index.tolist()]
        return [self._illegal if name == "illegal" else getattr(self, name)] * len(self._batch)

    def _draws(self) -> dict[str, NDArray[np.int64]]:
        """What each lane's present game has drawn, for `info`."""
        lanes = self.batch._lanes
        return {
            "rules_index": lanes.rules_index(None),
            "opponent_index": lanes.opponent_index(None),
        }

    def _set_for_all_lanes(self, name: str, value: Any) -> None:
        if name == "illegal":
            self._set_illegal(value)
        elif name == "render_mode":
            self.render_mode = _common.check_render_mode(value)
        elif name in (*BatchOptions.__annotations__, "autoreset_mode", "num_envs"):
            advice = 'reset(options={"position": ...})' if name == "position" else "a new env"
            raise ValueError(f"{name} cannot be changed once the env is made: use {advice}")
        elif name == "opponent" or self._is_a_subclasses_own(name):
            setattr(self, name, value)
        else:
            raise AttributeError(unknown("setting", name, SETTINGS))

    def _is_a_subclasses_own(self, name: str) -> bool:
        return hasattr(self, name) and not type(self).__module__.startswith("senet.")

    def _masks(self) -> NDArray[np.bool_]:
        masks = self.batch._lanes.action_mask(None)
        if self._forfeited:
            masks[self._ended] = _common.ONLY_PASS
        return masks

    def _advance(self, actions: ArrayLike) -> tuple[Step, NDArray[np.bool_]]:
        """Step the games that are in play, and say also in which the action was illegal.

        Without autoreset, a game that ends is replaced by the next call, which ignores its action.
        """
        lanes, ended = self.batch._lanes, self._ended
        try:
            if self._autoreset:
                step = new_step(lanes.step(actions, None, None))
            else:
                step = new_step(lanes.step(actions, None, ended))
                self._ended, self._forfeited = step.terminated | step.truncated, False
            return step, np.zeros(len(ended), BOOL)
        except IllegalMoveError as error:
            refusal = error
        return self._step_with_forfeits(as_actions(actions, len(ended)), refusal)

    def _step_with_forfeits(
        self, actions: NDArray[np.int64], error: IllegalMoveError
    ) -> tuple[Step, NDArray[np.bool_]]:
        batch, in_play = self._batch, ~self._ended
        for lane in np.flatnonzero(in_play & ((actions < 0) | (actions >= ACTION_COUNT))):
            raise outside_the_space(int(actions[lane]), f"lane {lane}: ")
        self._allow_forfeit(error)
        illegal = in_play & ~batch.action_mask()[np.arange(len(batch)), actions * in_play]
        final = batch.observe()
        replaced = illegal if self._autoreset else self._ended
        step = new_step(batch._lanes.step(actions, in_play & ~illegal, replaced))
        final[step.terminated | step.truncated] = step.final_observation
        step.reward[illegal], step.terminated[illegal] = -1, True
        ended = step.terminated | step.truncated
        if not self._autoreset:
            self._ended, self._forfeited = ended, True
        return step._replace(final_observation=final[ended]), illegal

    def _frames(self) -> list[Frame]:
        games = zip(self.batch.positions(), self.batch.roll.tolist(), strict=True)
        return [_common.draw(self.render_mode, position, roll) for position, roll in games]

    def _for_each_lane(self, method: str) -> list[Any]:
        """What a method would give in each game, if each were an environment of its own."""
        if method == "action_masks":
            return list(self._masks())
        if method == "render":
            return self._frames()
        raise AttributeError(
            f"the games of a {type(self).__name__} have the methods action_masks and render,"
            f" not {method!r}"
        )
