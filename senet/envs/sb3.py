"""Senet as a Stable-Baselines3 `VecEnv`, with the masks that MaskablePPO asks for."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from senet._base.errors import missing_extra
from senet._play.arrays import as_actions
from senet.envs._common import RENDER_FPS, Illegal

try:
    from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices
except ImportError as error:
    raise missing_extra(error, "senet.envs.sb3", "sb3") from error

from senet.envs._batch_env import BatchEnv, BatchOptions, Opponent, single_spaces

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

__all__ = ["SenetVecEnv"]

_USUAL_INFO: dict[str, Any] = {
    "TimeLimit.truncated": False,
    "illegal_action": False,
    "rules_index": 0,
    "opponent_index": 0,
}


class SenetVecEnv(BatchEnv, VecEnv):
    """`n` games that step together in C, with the options of `senet.envs.gymnasium.SenetEnv`.

    A game that ends is replaced at once, and its `info` has "terminal_observation". The
    "rules_index" and "opponent_index" in an `info` are those of the game that was stepped.
    """

    def __init__(
        self,
        n: int,
        *,
        opponent: Opponent = "normal",
        illegal: Illegal = "lose",
        render_mode: str | None = None,
        **options: Unpack[BatchOptions],
    ) -> None:
        self._set_up(n, opponent, illegal, render_mode, options, autoreset=True)
        self._actions: NDArray[np.int64] | None = None
        VecEnv.__init__(self, len(self._batch), *single_spaces())
        self.metadata: dict[str, Any] = {**self.metadata, "render_fps": RENDER_FPS}

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal actions, as bools of shape (n, 31)."""
        return self._masks()

    def reset(self) -> NDArray[np.float32]:
        """Start the next games, or after `seed(s)` those of `senet.Batch(n, seed=s)`.

        After `set_options({"position": p})`, or a list of those, these games begin there.
        """
        starts = [self._start_in(options, self._batch.rules) for options in self._options]
        self._restart(self._seeds[0], None, starts[0])
        for start in dict.fromkeys(each for each in starts if each != starts[0]):
            self._restart(self._seeds[0], [each == start for each in starts], start)
        self._reset_seeds()
        self._reset_options()
        self._actions = None
        return self._look()

    def step_async(self, actions: ArrayLike) -> None:
        self._actions = as_actions(actions, len(self.batch)).copy()

    def step_wait(
        self,
    ) -> tuple[NDArray[np.float32], NDArray[np.float32], NDArray[np.bool_], list[dict[str, Any]]]:
        actions, self._actions = self._actions, None
        if actions is None:
            raise RuntimeError("step_wait() needs a step_async(actions) before it")
        infos = self._usual_infos()
        step, illegal = self._advance(actions)
        ended = step.terminated | step.truncated
        if len(step.final_observation):
            for row, lane in enumerate(ended.nonzero()[0].tolist()):
                infos[lane].update(
                    {"TimeLimit.truncated": step.truncated.item(lane)},
                    illegal_action=illegal.item(lane),
                    terminal_observation=step.final_observation[row],
                )
        if self._opponent is None:
            for info, same_turn in zip(infos, step.same_turn.tolist(), strict=True):
                info["same_turn"] = same_turn
        return self._look(), step.reward, ended, infos

    def _usual_infos(self) -> list[dict[str, Any]]:
        """For a step in which no game ends. Copying a dict is far quicker than building one."""
        infos = list(map(dict.copy, [_USUAL_INFO] * self.num_envs))
        if isinstance(self._opponent, tuple) or isinstance(self._batch._setup, list):
            for name, indices in self._draws().items():
                for info, index in zip(infos, indices.tolist(), strict=True):
                    info[name] = index
        return infos

    def close(self) -> None:
        """There is nothing to release."""

    def render(self, mode: str | None = None) -> Any:
        """With "ansi", every board in one text; with "rgb_array", in one picture."""
        if self.render_mode == "ansi" and mode in (None, "ansi"):
            return "\n\n".join(map(str, self._frames()))
        return super().render(mode)

    def get_images(self) -> list[Any]:
        if self.render_mode != "rgb_array":
            raise ValueError('pictures need render_mode="rgb_array"')
        return self._frames()

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        values = self._get_for_each_lane(attr_name)
        return [values[i] for i in self._lanes_at(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        """Set "opponent", "illegal" or "render_mode" for all the games."""
        if len(set(self._lanes_at(indices))) != self.num_envs:
            raise ValueError(
                f"the games share {attr_name!r}, so it cannot be set for only some of them."
                " For a mix of opponents, set a list"
            )
        self._set_for_all_lanes(attr_name, value)

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        if args or kwargs:
            raise TypeError(f"env_method({method_name!r}) takes no arguments for the method")
        results = self._for_each_lane(method_name)
        return results if indices is None else [results[i] for i in self._lanes_at(indices)]

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        return [False] * len(self._lanes_at(indices))

    def _lanes_at(self, indices: VecEnvIndices) -> list[int]:
        lanes = range(self.num_envs)
        return [lanes[i] for i in self._get_indices(indices)]

    def _look(self) -> NDArray[np.float32]:
        if self.render_mode == "human":
            self._frames()
        return self._batch.observe()
