"""Senet for OpenSpiel: import this module, then `pyspiel.load_game("python_senet")`."""

from __future__ import annotations

from typing import Any

import numpy as np

from senet import _core
from senet._base.errors import IllegalMoveError, brief, missing_extra
from senet._base.pickling import check_saved
from senet._base.setup import check_setup
from senet._core import ACTION_COUNT, OBSERVATION_SIZE, Move, Position, Rules
from senet._records.rules_text import read_rules
from senet.envs import _common

try:
    import pyspiel
    from open_spiel.python.observation import IIGObserverForPublicInfoGame
except ImportError as error:
    raise missing_extra(error, "senet.envs.openspiel", "openspiel") from error

__all__ = ["SenetGame", "SenetState"]

_VERSION = 1  # of pickles
_CHANCE, _TERMINAL = int(pyspiel.PlayerId.CHANCE), int(pyspiel.PlayerId.TERMINAL)

_DEFAULTS: dict[str, Any] = {
    "rules": "standard",
    "pieces": 0,
    "first": "",
    "position": "",
    "skip_forced": False,
    "max_plies": _core.DEFAULT_MAX_PLIES,
    "illegal": "lose",
}

_GAME_TYPE = pyspiel.GameType(
    short_name="python_senet",
    long_name="Python Senet",
    dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
    chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC,
    information=pyspiel.GameType.Information.PERFECT_INFORMATION,
    utility=pyspiel.GameType.Utility.ZERO_SUM,
    reward_model=pyspiel.GameType.RewardModel.TERMINAL,
    max_num_players=2,
    min_num_players=2,
    provides_information_state_string=True,
    provides_information_state_tensor=False,
    provides_observation_string=True,
    provides_observation_tensor=True,
    parameter_specification=_DEFAULTS,
)


class SenetGame(pyspiel.Game, _common.Forfeits):
    """Player 0 is light. A chance outcome is the roll less one; an action is a house, or 0 to pass.

    rules: a set's name, and any fields that differ: "kendall protection:0 safe:26+28".
    pieces: the number a side, or 0 for that of the rules.
    first: "light" or "dark". position: the text of a position to start from.
    skip_forced, max_plies: as in `senet.Game`. A game that reaches `max_plies` is drawn.
    illegal: an illegal action loses the game ("lose"), or is an error ("raise").
    """

    def __init__(self, params: dict[str, Any] | None = None) -> None:
        params = _DEFAULTS | (params or {})
        for name in params:
            _common.check_word(name, "parameter", list(_DEFAULTS))
        # "=" and "," belong to OpenSpiel's game strings, which serialized states hold.
        params["rules"] = params["rules"].replace("=", ":").replace(",", "+")
        rules = read_rules(" ".join(params["rules"].replace(":", "=").replace("+", ",").split()))
        if params["pieces"]:
            rules = Rules(rules, pieces=params["pieces"])
        position = Position.parse(params["position"], rules) if params["position"] else None
        self._start, by_throw, self._max_plies = check_setup(
            None if position and not params["pieces"] else rules,
            params["first"] or None,
            position,
            params["max_plies"],
        )
        if by_throw:
            raise ValueError(
                'first must be "light" or "dark": OpenSpiel needs a bound on the throws of a game,'
                " and the contest for the first move has none"
            )
        self._skip_forced = _core.check_flag(params["skip_forced"], "skip_forced")
        self._set_illegal(params["illegal"])
        info = pyspiel.GameInfo(
            num_distinct_actions=ACTION_COUNT,
            max_chance_outcomes=self._start.rules.rolls[-1][0],
            num_players=2,
            min_utility=-1.0,
            max_utility=1.0,
            utility_sum=0.0,
            max_game_length=self._max_plies,
        )
        super().__init__(_GAME_TYPE, info, params)

    def new_initial_state(self) -> SenetState:
        return SenetState(self)

    def max_chance_nodes_in_history(self) -> int:
        return self._max_plies

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> Any:
        if iig_obs_type is None or (iig_obs_type.public_info and not iig_obs_type.perfect_recall):
            return _Observer(params)
        return IIGObserverForPublicInfoGame(iig_obs_type, params)

    # OpenSpiel's own pickles would come back without the Python half.
    def __reduce__(self) -> tuple[Any, ...]:
        return _restore_game, (_VERSION, self.get_parameters())


class SenetState(pyspiel.State):
    """`position` and `roll` (None before the throw) are what a senet bot takes."""

    def __init__(self, game: SenetGame) -> None:
        super().__init__(game)
        self._now = _Now(game._start, game._max_plies)

    @property
    def position(self) -> Position:
        return self._now.position

    @property
    def roll(self) -> int | None:
        return self._now.roll

    @property
    def illegal_action(self) -> bool:
        """Whether the game was lost by an illegal action."""
        return self._now.forfeited

    def current_player(self) -> int:
        return self._now.player

    def is_terminal(self) -> bool:
        return self._now.player == _TERMINAL

    def returns(self) -> list[float]:
        winner = self.position.turn.other if self.illegal_action else self.position.winner
        return [0.0, 0.0] if winner is None else [1.0 - 2 * winner, 2 * winner - 1.0]

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return [(roll - 1, chance) for roll, chance in self.position.rules.rolls]

    def _legal_actions(self, player: int) -> list[int]:
        return [int(move) for move in self._now.moves]

    def _apply_action(self, action: int) -> None:
        now = self._now
        if now.player == _TERMINAL:
            raise _common.game_is_over("start from game.new_initial_state()")
        if now.roll is None:
            if action not in (outcomes := [roll - 1 for roll, _ in now.position.rules.rolls]):
                raise ValueError(
                    f"a chance outcome is the roll less one, here one of {outcomes}, not {action}"
                )
            now = _Now(now.position, now.plies_left, action + 1)
            forced = self.get_game()._skip_forced and now.position._forced_move(action + 1)
            self._now = now.after(forced) if forced else now
            return
        number = _common.check_action(action)
        try:
            self._now = now.after(now.position.move(now.roll, number))
        except IllegalMoveError as error:
            self.get_game()._allow_forfeit(error)
            self._now = _Now(now.position, now.plies_left, forfeited=True)

    def _action_to_string(self, player: int, action: int) -> str:
        if player == _CHANCE:
            return f"roll {action + 1}"
        if action == 0:
            return "pass"
        return next((str(m) for m in self._now.moves if int(m) == action), f"from {action}")

    def __str__(self) -> str:
        return str(_common.draw("ansi", self.position, self.roll))

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore_state, (_VERSION, self.get_game(), self.history())


class _Now:
    """All that a state knows. It never changes, so the clones that a search makes share it."""

    __slots__ = ("forfeited", "moves", "player", "plies_left", "position", "roll")

    def __init__(
        self, position: Position, plies_left: int, roll: int | None = None, forfeited: bool = False
    ) -> None:
        self.position, self.plies_left = position, plies_left
        self.roll, self.forfeited = roll, forfeited
        self.moves = position.legal_moves(roll) if roll else ()
        if forfeited or position.is_over or not plies_left:
            self.player = _TERMINAL
        else:
            self.player = int(position.turn) if roll else _CHANCE

    def after(self, move: Move) -> _Now:
        return _Now(self.position.after(move), self.plies_left - 1)

    def __deepcopy__(self, memo: object) -> _Now:
        return self

    # `state.serialize()` holds this.
    def __reduce__(self) -> tuple[Any, ...]:
        return _restore_now, (_VERSION, self.position, self.plies_left, self.roll, self.forfeited)


class _Observer:
    """A row of `senet.observe` from the player's side. It has the roll if that is the player's."""

    def __init__(self, params: Any) -> None:
        if params:
            raise ValueError(f"Senet's observations take no parameters, not {brief(params)}")
        self.tensor = np.zeros(OBSERVATION_SIZE, np.float32)
        self.dict = {"observation": self.tensor}

    def set_from(self, state: SenetState, player: int) -> None:
        self.tensor[:] = _common.seen_by(player, state.position, state.roll)

    def string_from(self, state: SenetState, player: int) -> str:
        has_roll = state.roll and player == state.position.turn
        return f"{state.position}" + (f" roll {state.roll}" if has_roll else "")


def _restore_game(*saved: Any) -> SenetGame:
    check_saved(saved, "SenetGame", _VERSION)
    return SenetGame(saved[1])


def _restore_state(*saved: Any) -> SenetState:
    check_saved(saved, "SenetState", _VERSION)
    _, game, history = saved
    state = SenetState(game)
    for action in history:
        state.apply_action(action)
    return state


def _restore_now(*saved: Any) -> _Now:
    check_saved(saved, "SenetState", _VERSION)
    return _Now(*saved[1:])


pyspiel.register_game(_GAME_TYPE, SenetGame)
