"""Senet for Gymnasium: `gym.make("senet.envs.gymnasium:Senet-v0")`, or `gym.make_vec`."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias, Unpack

import numpy as np

from senet._base.errors import IllegalMoveError, brief, missing_extra, wrong_type
from senet._core import ACTION_COUNT, OBSERVATION_SIZE, Position
from senet._play.arrays import FLOAT32
from senet.envs import _common
from senet.envs._common import Illegal

try:
    import gymnasium as gym
    from gymnasium.vector import AutoresetMode, VectorEnv
    from gymnasium.vector.utils import batch_space
except ImportError as error:
    raise missing_extra(error, "senet.envs.gymnasium", "gymnasium") from error

from senet.envs._batch_env import SETTINGS, BatchEnv, BatchOptions, Opponent, single_spaces

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

__all__ = ["SenetEnv", "SenetVectorEnv"]

_Rows: TypeAlias = "NDArray[np.float32]"
_Flags: TypeAlias = "NDArray[np.bool_]"
_Info: TypeAlias = dict[str, Any]

_DISABLED = AutoresetMode.DISABLED  # a look-up in an Enum is slow
_INT8 = np.dtype(np.int8)  # the only dtype of mask that a space's `sample` takes
_PLAIN = (np.int64, int)  # the engine checks the range of these
_empty = np.empty  # a look-up in NumPy's module is slow too
_METADATA: dict[str, Any] = {
    "render_modes": list(_common.RENDER_MODES),
    "render_fps": _common.RENDER_FPS,
}


class SenetEnv(BatchEnv, gym.Env[_Rows, Any]):
    """One game against an opponent. An action is the house to move from, or 0 for a pass.

    opponent: a bot, or a list from which each game draws one. With None the caller moves for both
        sides, the reward is the mover's, and `info["same_turn"]` says whether it throws again.
    illegal: an action outside the mask loses the game ("lose"), or is an error ("raise").

    The other options are `senet.Batch`'s. An observation is a row of `senet.observe`, and the
    reward is +1, -1 or 0 at the end. `info` has "action_mask" (int8), "illegal_action", and
    the game's "rules_index" and "opponent_index".
    """

    metadata = _METADATA

    def __init__(
        self,
        *,
        opponent: Opponent = "normal",
        illegal: Illegal = "lose",
        render_mode: str | None = None,
        **options: Unpack[BatchOptions],
    ) -> None:
        self._set_up(1, opponent, illegal, render_mode, options)
        self.observation_space, self.action_space = single_spaces()
        self._in_play = False

    @property
    def position(self) -> Position:
        return self.batch.positions()[0]

    @property
    def roll(self) -> int | None:
        """The roll in hand; None once the game has ended on the board."""
        return int(self.batch.roll[0]) or None

    def action_masks(self) -> _Flags:
        """The legal actions, as 31 bools. A finished game has only 0."""
        return self._masks().reshape(ACTION_COUNT)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[_Rows, _Info]:
        """Start the next game, or with a seed the first game of that seed.

        With `options={"position": p}`, this one game begins there.
        """
        self._restart(seed := _check_seed(seed), None, self._start_in(options, self._batch.rules))
        super().reset(seed=seed)
        self._in_play = True
        return self._look()

    def step(self, action: Any) -> tuple[_Rows, float, bool, bool, _Info]:
        # Each call or attribute of self costs a few per cent of a step, so this has few of them.
        if not self._in_play:
            self.batch  # noqa: B018 (it raises if there has been no reset)
            raise _common.game_is_over("call reset()")
        if type(action) not in _PLAIN:
            action = _common.check_action(action)
        observation, mask = _empty(OBSERVATION_SIZE, FLOAT32), _empty(ACTION_COUNT, _INT8)
        try:
            reward, terminated, truncated, same_turn = self._batch._lanes.step_alone(
                action, observation, mask
            )
        except IllegalMoveError as error:
            refusal = error
        else:
            info = self._usual_info.copy()
            info["action_mask"] = mask
            if "same_turn" in info:
                info["same_turn"] = same_turn
            if terminated or truncated:
                self._in_play = False
            if self.render_mode == "human":
                self.render()
            return observation, reward, terminated, truncated, info
        _common.check_action(action)  # one outside the space is an error, not a loss
        self._allow_forfeit(refusal)
        self._in_play, self._ended[0], self._forfeited = False, True, True
        observation, info = self._look()
        info.update(action_mask=self.action_masks().astype(_INT8), illegal_action=True)
        return observation, -1.0, True, False, info

    def render(self) -> Any:
        return _common.draw(self.render_mode, self.position, self.roll)

    def set_wrapper_attr(self, name: str, value: Any, *, force: bool = True) -> bool:
        """As Gymnasium's, but one of this env's options is applied or refused."""
        if name not in (*SETTINGS, *BatchOptions.__annotations__):
            return super().set_wrapper_attr(name, value, force=force)
        self._set_for_all_lanes(name, value)
        return True

    @functools.cached_property
    def _usual_info(self) -> _Info:
        """Kept for a game, as asking the Batch would take longer than a step."""
        info: _Info = {"action_mask": None, "illegal_action": False}
        for name, indices in self._draws().items():
            info[name] = indices.item()
        if self._opponent is None:
            info["same_turn"] = True
        return info

    def _have_drawn(self) -> None:
        vars(self).pop("_usual_info", None)

    def _look(self) -> tuple[_Rows, _Info]:
        observation, mask = self._batch.observe()[0], self._batch.action_mask()[0].view(_INT8)
        if self.render_mode == "human":
            self.render()
        return observation, self._usual_info | {"action_mask": mask}


class SenetVectorEnv(BatchEnv, VectorEnv[_Rows, Any, Any]):
    """`num_envs` games that step together in C. The options are `SenetEnv`'s, and:

    autoreset_mode: an `AutoresetMode` or its value. NEXT_STEP (the default) starts a new game in
        the step after an end, and ignores that action. SAME_STEP starts it at once, and gives
        `info["final_obs"]`. DISABLED leaves it to `reset(options={"reset_mask": ended})`.
    """

    metadata = _METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        *,
        opponent: Opponent = "normal",
        illegal: Illegal = "lose",
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        **options: Unpack[BatchOptions],
    ) -> None:
        if not isinstance(autoreset_mode, AutoresetMode):
            _common.check_word(autoreset_mode, "autoreset_mode", [m.value for m in AutoresetMode])
        mode = AutoresetMode(autoreset_mode)
        at_once = mode is AutoresetMode.SAME_STEP
        self._set_up(num_envs, opponent, illegal, render_mode, options, at_once)
        self.num_envs = len(self._batch)
        self.metadata = self.metadata | {"autoreset_mode": mode}
        self.single_observation_space, self.single_action_space = single_spaces()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    @property
    def autoreset_mode(self) -> AutoresetMode:
        mode: AutoresetMode = self.metadata["autoreset_mode"]
        return mode

    def action_masks(self) -> _Flags:
        """The legal actions, as bools of shape (num_envs, 31). A finished game has only 0."""
        return self._masks()

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[_Rows, _Info]:
        """Start new games: all, or those where `options["reset_mask"]` is true.

        One seed serves every lane, as in `senet.Batch`. With a list, each lane plays the games
        that a single env would with its seed, and one with None goes on to its next game.
        With `options["position"]`, these games begin there.
        """
        start = self._start_in(options, self._batch.rules, "reset_mask")
        where = (options or {}).get("reset_mask")
        if isinstance(seed, Sequence | np.ndarray) and not isinstance(seed, str | bytes):
            if len(seed) != self.num_envs:
                raise ValueError(f"a list of seeds must have {self.num_envs} numbers")
            self._restart([_check_seed(number) for number in seed], where, start)
        else:
            self._restart(number := _check_seed(seed), where, start)
            super().reset(seed=number)
        return self._look(np.zeros(self.num_envs, np.bool_), np.ones(self.num_envs, np.bool_))

    def step(self, actions: ArrayLike) -> tuple[_Rows, _Rows, _Flags, _Flags, _Info]:
        if self.metadata["autoreset_mode"] is _DISABLED and np.count_nonzero(self._ended):
            advice = 'call reset(options={"reset_mask": terminated | truncated})'
            raise _common.game_is_over(advice, f"lane {self._ended.argmax()}: ")
        stepped = self._draws() if self._autoreset else {}
        step, illegal = self._advance(actions)
        observations, info = self._look(illegal, step.same_turn)
        if self._autoreset and len(step.final_observation):
            ended = info["_final_obs"] = info["_final_info"] = step.terminated | step.truncated
            final = info["final_obs"] = np.empty(self.num_envs, object)
            masks = np.zeros((self.num_envs, ACTION_COUNT), _INT8)
            for row, lane in enumerate(ended.nonzero()[0].tolist()):
                final[lane], masks[lane, 0] = step.final_observation[row], 1
            info["final_info"] = self._info(masks, illegal, step.same_turn, stepped, ended)
        return observations, step.reward, step.terminated, step.truncated, info

    def render(self) -> tuple[Any, ...]:
        return tuple(self._frames())

    def call(self, name: str) -> tuple[Any, ...]:
        """As `SyncVectorEnv.call`: a method's result or an attribute, for each game."""
        if callable(getattr(type(self), name, None)):
            return tuple(self._for_each_lane(name))
        is_space = name in ("observation_space", "action_space")
        return tuple(self._get_for_each_lane(f"single_{name}" if is_space else name))

    get_attr = call

    def set_attr(self, name: str, value: Any) -> None:
        """Set "opponent", "illegal" or "render_mode" for all games. A list of bots is a pool."""
        self._set_for_all_lanes(name, value)

    def _look(self, illegal: _Flags, same_turn: _Flags) -> tuple[_Rows, _Info]:
        if self.render_mode == "human":
            self.render()
        everywhere = _all_true(self.num_envs).copy()
        info = self._info(self._masks().view(_INT8), illegal, same_turn, self._draws(), everywhere)
        return self._batch.observe(), info

    def _info(
        self, masks: NDArray[Any], illegal: _Flags, same_turn: _Flags, draws: _Info, has: _Flags
    ) -> _Info:
        """An `info` in Gymnasium's form, where "_key" tells which lanes have the key."""
        info = {"action_mask": masks, "illegal_action": illegal, **draws}
        info["_action_mask"] = info["_illegal_action"] = has
        info["_rules_index"] = info["_opponent_index"] = has
        if self._opponent is None:
            info["same_turn"], info["_same_turn"] = same_turn, has
        return info


@functools.lru_cache(maxsize=8)
def _all_true(count: int) -> _Flags:
    """To be copied, which is quicker than `np.ones`."""
    return np.ones(count, np.bool_)


def _check_seed(seed: Any) -> int | None:
    """Gymnasium's own generator takes only a plain int, and not a negative one."""
    if seed is None:
        return None
    if isinstance(seed, np.random.SeedSequence):
        return int(seed.generate_state(1, np.uint64)[0])
    if isinstance(seed, bool) or not isinstance(seed, int | np.integer):
        raise wrong_type("Gymnasium's seed", "a whole number", seed)
    if seed < 0:
        raise ValueError(f"Gymnasium's seed must be 0 or more, not {brief(seed)}")
    return int(seed)


gym.register(
    "Senet-v0",
    entry_point=f"{__name__}:SenetEnv",
    vector_entry_point=f"{__name__}:SenetVectorEnv",
    # The env enforces the order itself, and the tests run Gymnasium's checks. A wrapper would
    # only slow a step and hide `action_masks`.
    order_enforce=False,
    disable_env_checker=True,
)
