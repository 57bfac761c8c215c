"""Senet as a PettingZoo AEC environment: `senet.envs.pettingzoo.env()`."""

from __future__ import annotations

import hashlib
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from senet import _core
from senet._base.errors import IllegalMoveError, missing_extra
from senet._base.pickling import Saved
from senet._base.setup import RulesLike, Seed, check_setup
from senet._base.side import First
from senet._core import ACTION_COUNT, OBSERVATION_SIZE, Game, Position
from senet._play.arrays import action_mask
from senet.envs import _common
from senet.envs._common import Illegal

try:
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper
except ImportError as error:
    raise missing_extra(error, "senet.envs.pettingzoo", "pettingzoo") from error

if TYPE_CHECKING:
    from numpy.typing import NDArray

__all__ = ["env", "raw_env"]

_Observation: TypeAlias = "dict[str, NDArray[Any]]"

_AGENTS = ("player_0", "player_1")  # light and dark
_MAX_DEALS = 1000


def env(**options: Any) -> AECEnv[str, _Observation, Any]:
    """A `raw_env` with these options, wrapped so that it must be reset before it is used."""
    return OrderEnforcingWrapper(raw_env(**options))


class raw_env(Saved, _common.Forfeits, _common.ResetOptions, AECEnv[str, _Observation, Any]):
    """One game between "player_0" (light) and "player_1" (dark), who do not simply alternate.

    An observation has "observation", a row of `senet.observe` from that agent's side, and
    "action_mask" (int8). An agent that is not to move sees no roll, and has only action 0.

    illegal: an action outside the mask loses the game ("lose", and then that agent's info has
        "illegal_action" true), or is an error ("raise").

    The other options are `senet.Game`'s. A game that would end with no move to make is dealt anew.
    """

    metadata = {  # noqa: RUF012 (PettingZoo's own attribute)
        "name": "senet_v0",
        "render_modes": list(_common.RENDER_MODES),
        "render_fps": _common.RENDER_FPS,
        "is_parallelizable": False,
    }

    def __init__(
        self,
        *,
        rules: RulesLike = None,
        seed: Seed | None = None,
        first: First = None,
        position: Position | None = None,
        skip_forced: bool = False,
        max_plies: int = _core.DEFAULT_MAX_PLIES,
        illegal: Illegal = "lose",
        render_mode: str | None = None,
    ) -> None:
        self.render_mode = _common.check_render_mode(render_mode)
        self._set_illegal(illegal)
        check_setup(rules, first, position, max_plies)
        self._game_options: dict[str, Any] = {
            "rules": rules,
            "first": first,
            "position": position,
            "skip_forced": skip_forced,
            "max_plies": max_plies,
        }
        self.possible_agents = list(_AGENTS)
        self.action_spaces = {agent: spaces.Discrete(ACTION_COUNT) for agent in _AGENTS}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, (OBSERVATION_SIZE,), np.float32),
                action_mask=spaces.Box(0, 1, (ACTION_COUNT,), np.int8),
            )
            for agent in _AGENTS
        }
        self._deal(seed := _core.check_seed(seed))
        self._next_seed = seed  # the first reset starts this same game

    @property
    def game(self) -> Game:
        """The game under way, for its record, its replay or `agent.choose`. Do not play in it."""
        return self._game

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: Seed | None = None, options: dict[str, Any] | None = None) -> None:
        """Start the next game, or with a seed the game of `senet.Game(seed=seed)`.

        With `options={"position": p}`, this one game begins there.
        """
        is_probe = options == {"options": 1}  # what PettingZoo's api_test passes to every env
        start = self._start_in(None if is_probe else options, self._game.rules)
        self._deal(self._next_seed if seed is None else _core.check_seed(seed), start)
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> _Observation:
        side, game = _AGENTS.index(_common.check_word(agent, "agent", _AGENTS)), self._game
        roll, mask = game.roll, _common.ONLY_PASS
        if game.outcome == "ply_cap":
            roll = game._due_roll  # a learner bootstraps from this observation
        elif roll and side == game.turn:
            mask = action_mask([game.position], [roll])[0]
        row = _common.seen_by(side, game.position, roll)
        return {"observation": row, "action_mask": mask.astype(np.int8)}

    def step(self, action: Any) -> None:
        game, mover = self._game, self.agent_selection
        if game.is_over:
            if not self.agents:
                raise _common.game_is_over("call reset()")
            self._was_dead_step(action)
            return
        number = _common.check_action(action)
        try:
            game.play(number)
        except IllegalMoveError as error:
            self._allow_forfeit(error)
            game.resign()
        self._report(mover if game.outcome == "resign" else None)
        if self.render_mode == "human":
            self.render()

    def render(self) -> Any:
        return _common.draw(self.render_mode, self._game.position, self._game.roll)

    def close(self) -> None:
        """There is nothing to release."""

    def _deal(self, seed: bytes, start: Position | None = None) -> None:
        options = dict(self._game_options)
        if start:
            options.update(position=start, first=None)
        for _ in range(_MAX_DEALS):
            game = Game(seed=seed, **options)
            seed = hashlib.sha256(b"next game:" + seed).digest()
            if not game.is_over:
                self._game, self._next_seed, self.agents = game, seed, list(_AGENTS)
                self._report(forfeited=None)
                return
        raise ValueError(
            f"{_MAX_DEALS} games running ended before an agent had a move to make:"
            " check the position and max_plies"
        )

    def _report(self, forfeited: str | None) -> None:
        """Set PettingZoo's attributes from the game, in new dicts: users keep the old ones."""
        game = self._game
        self.agent_selection = _AGENTS[game.turn]
        self.rewards = dict.fromkeys(_AGENTS, 0.0)
        if game.winner is not None:
            self.rewards[_AGENTS[game.winner]], self.rewards[_AGENTS[game.winner.other]] = 1.0, -1.0
        self._cumulative_rewards = dict(self.rewards)  # there are none before the end
        self.terminations = dict.fromkeys(_AGENTS, game.is_over and game.outcome != "ply_cap")
        self.truncations = dict.fromkeys(_AGENTS, game.outcome == "ply_cap")
        self.infos = {agent: {"illegal_action": agent == forfeited} for agent in _AGENTS}
