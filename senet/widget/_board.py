"""The widget's Python half: it holds the game, and answers what the browser asks."""

import copy
import warnings
from collections.abc import Callable, Sequence
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

import anywidget
import traitlets
from IPython.core.getipython import get_ipython

from senet._base.errors import IllegalMoveError, brief, printable, wrong_type
from senet._base.files import StrPath, check_path
from senet._base.pickling import check_saved
from senet._base.setup import RulesLike, Seed
from senet._base.side import LIGHT, First, Side, SideLike
from senet._core import LEVELS, Game, Move, Rules, check_flag, check_side
from senet._drawing import palette, web
from senet._drawing.options import PAGE_THEMES, names_of, theme_of
from senet._drawing.scene import Scene
from senet._play.bots import Bot, BotLike, as_bot
from senet._records import narration
from senet._views.seats import Seats, opponent_text, read_seats, with_seats
from senet._views.sitting import Sitting, bot_name, default_names
from senet.widget import _panels, _view

T = TypeVar("T")

_SWITCHES = ("play_forced", "show_threats", "sound", "theme", "pace")
_OWN_BOT, _TWO_PEOPLE = "own bot", "two people"


class _Unless(str):
    """A default that gives way to what a saved game says."""


_USUAL_OPPONENT = _Unless("normal")


class _Checked(traitlets.TraitType[T, T]):
    """A trait that refuses a bad value as the rest of senet does, not with a TraitError."""

    def __init__(self, check: Callable[[Any, str], T], default: T) -> None:
        super().__init__(default)
        self._check = check

    def validate(self, _board: object, value: object) -> T:
        return self._check(value, self.name or "")


def _check_seconds(seconds: object, what: str) -> float:
    if isinstance(seconds, bool) or not isinstance(seconds, Real):
        raise wrong_type(what, "a number of seconds", seconds)
    if seconds < 0 or not seconds <= 60:
        raise ValueError(f"{what} must be from 0 to 60 seconds, not {brief(seconds)}")
    return float(seconds)


class Board(anywidget.AnyWidget):
    """A whole game of Senet in a notebook, by mouse, touch or keyboard.

    Args:
        opponent: a level's name, any bot, or `None` for two people.
        game: a `Game` to play on, or the path of a saved one. Otherwise `rules`, `first` and
            `seed` start one, as they do for `Game`.
        side: the person's side against a bot; by default light. A saved game brings its own side
            and opponent, unless they are given.
        names: the light player's and the dark player's.
        play_forced: a move with no alternative plays itself.
        show_threats: mark the pieces that can be hit.
        sound: let the sticks and pieces be heard.
        theme: `"light"`, `"dark"`, or `"auto"` to follow the notebook.
        pace: the seconds for which a throw or move that plays itself is shown.

    The last five are also attributes that may be set at any time.
    """

    __module__ = "senet.widget"

    _esm = web.script("widget-sound", "widget-panels", "widget")
    _cell_events: Any = None
    _page = traitlets.Dict().tag(sync=True)
    _table = traitlets.Dict().tag(sync=True)
    _view = traitlets.Dict().tag(sync=True)

    play_forced = _Checked(check_flag, False).tag(sync=True)
    show_threats = _Checked(check_flag, False).tag(sync=True)
    sound = _Checked(check_flag, False).tag(sync=True)
    theme = _Checked(lambda theme, _: theme_of(theme, PAGE_THEMES), "auto").tag(sync=True)
    pace = _Checked(_check_seconds, 0.8).tag(sync=True)

    def __init__(
        self,
        opponent: BotLike | None = _USUAL_OPPONENT,
        *,
        game: Game | StrPath | None = None,
        side: SideLike | None = None,
        rules: RulesLike = None,
        first: First = None,
        seed: Seed | None = None,
        names: Sequence[str] | None = None,
        play_forced: bool = False,
        show_threats: bool = False,
        sound: bool = False,
        theme: str = "auto",
        pace: float = 0.8,
    ) -> None:
        if isinstance(opponent, Game):
            raise TypeError("the first argument is the opponent; for a game, write Board(game=...)")
        if game is None:
            game = Game(rules, seed=seed, first=first)
        elif (rules, first, seed) != (None, None, None):
            raise ValueError("a game brings its own rules, first and seed: leave them out")
        self._own_bot: Bot | None = None
        self._names = names_of(names, ("", ""))
        game, seats = _open(game)
        if opponent is _USUAL_OPPONENT:
            opponent = _saved_opponent(seats, str(opponent))
        if side is None:
            side = seats.side if seats else LIGHT
        self._seat(game, opponent, check_side(side, "side"))
        super().__init__(
            _page={"css": web.style_sheet("widget"), "markup": web.markup("widget")},
            play_forced=play_forced,
            show_threats=show_threats,
            sound=sound,
            theme=theme,
            pace=pace,
        )
        self._show()
        self.on_msg(self._answer)
        self.observe(lambda _: self._show(), ["play_forced", "show_threats"])
        if shell := get_ipython():
            self._cell_events = shell.events
            self._cell_events.register("post_run_cell", self._after_cell)

    @property
    def game(self) -> Game:
        """The live game. Moves made on it show when the cell ends, or at `refresh()`."""
        return self._sitting.game

    @game.setter
    def game(self, game: Game | StrPath) -> None:
        self._go_on(*_open(game))

    @property
    def opponent(self) -> BotLike | None:
        """Who has the other side. It may be changed in the middle of a game."""
        return self._opponent

    @opponent.setter
    def opponent(self, opponent: BotLike | None) -> None:
        self._seat(self.game, opponent, self._sitting.side)
        self._show()

    @property
    def error(self) -> BaseException | None:
        """What the bot raised, while the game waits for its move."""
        return self._error

    def refresh(self) -> None:
        """Show whatever was done to `game` from Python."""
        if self._state() != self._shown_state:
            self._begin_ply()
            self._show()

    def close(self) -> None:
        if self._cell_events:
            self._cell_events.unregister("post_run_cell", self._after_cell)
            self._cell_events = None
        super().close()

    def __repr__(self) -> str:
        return f"<Board: {' against '.join(self._sitting.names)}, {self.game.position}>"

    def __reduce__(self) -> tuple[Any, ...]:
        switches = {name: getattr(self, name) for name in _SWITCHES}
        seats = self._opponent, self._sitting.bot, self._sitting.side, self._names
        return Board, (), (1, self.game, self._is_thrown, seats, switches)

    def __setstate__(self, saved: Any) -> None:
        check_saved(saved, "Board", 1)
        _, game, is_thrown, (opponent, bot, side, self._names), switches = saved
        self._seat(game, opponent, side)
        self._sitting.bot, self._is_thrown = bot, is_thrown
        for name, value in switches.items():
            setattr(self, name, value)
        self._show()

    def __copy__(self) -> "Board":
        twin = Board()
        twin.__setstate__(self.__reduce__()[2])
        return twin

    def __deepcopy__(self, memo: dict[int, Any]) -> "Board":
        twin = Board()
        twin.__setstate__(copy.deepcopy(self.__reduce__()[2], memo))
        return twin

    def _after_cell(self, _result: object) -> None:
        self.refresh()

    def _go_on(self, game: Game, seats: Seats | None) -> None:
        opponent = _saved_opponent(seats, self._opponent)
        self._seat(game, opponent, seats.side if seats else self._sitting.side)
        self._show()

    def _seat(self, game: Game, opponent: BotLike | None, side: Side) -> None:
        bot = None if opponent is None else as_bot(opponent, "opponent")
        self._sitting = Sitting(game, bot, side, names_of(self._names, default_names(bot, side)))
        self._opponent = opponent
        if callable(opponent):
            self._own_bot = opponent
        self._begin_ply()

    def _begin_ply(self) -> None:
        # A game always has its next roll in hand; the page keeps it hidden until the throw.
        self._is_thrown = False
        self._ranking: list[tuple[Move, float]] = []
        self._error: BaseException | None = None

    def _state(self) -> tuple[object, ...]:
        return self.game.history, self.game.roll, self.game.outcome

    def _phase(self) -> str:
        if self.game.is_over:
            return "over"
        return "stuck" if self._error else "move" if self._is_thrown else "throw"

    def _is_automatic(self) -> bool:
        """Whether the next step waits for no click."""
        phase = self._phase()
        if phase in ("over", "stuck"):
            return False
        is_forced = phase == "move" and len(self.game.legal_moves) == 1
        return not self._sitting.is_person(self.game.turn) or (is_forced and self.play_forced)

    def _answer(self, _widget: object, request: dict[str, Any], _buffers: object) -> None:
        # A request names the view that it was made on, so the twin of a double click is void.
        self.refresh()
        if request["serial"] != self._view["serial"]:
            return
        try:
            self._act(request["action"], request.get("value"))
        except IllegalMoveError as refusal:
            self._show(notice=("barred", str(refusal)))
        except ValueError as refusal:
            self._show(notice=("trouble", str(refusal)))

    def _act(self, action: str, value: Any) -> None:
        phase, sitting = self._phase(), self._sitting
        match action:
            case "step" if phase == "throw":
                sitting.throw()
                self._is_thrown = True
                self._show("throw")
            case "step" if phase != "over" and not sitting.is_person(self.game.turn):
                self._play_bot()
            case "step" if phase == "move" and len(self.game.legal_moves) == 1:
                self._play(self.game.legal_moves[0])
            case "house" if phase == "stuck" or (
                phase == "move" and sitting.is_person(self.game.turn)
            ):
                self._play(value)
            case "house" if phase == "throw" and sitting.is_person(self.game.turn):
                self._show(
                    notice=("barred", f"Throw the {narration.dice_name(self.game.rules)} first.")
                )
            case "hint" if phase == "move":
                self._ranking = sitting.hint()
                self._show(notice=("hint", _view.advice(self.game.position, *self._ranking[0])))
            case "undo":
                sitting.undo()
                self._begin_ply()
                self._is_thrown = self.game.roll is not None
                self._show(notice=("hint", "Taken back. The throws stay as they fell."))
            case "new":
                self._start(**value)
            case "open":
                self._go_on(Game.from_record(value), read_seats(value.removeprefix("\ufeff")))
            case "save":
                seats = Seats(opponent_text(self._opponent), sitting.side)
                self.send({"record": with_seats(self.game, seats), "for": value})
            case "review" if phase == "over":
                self.send({"review": _panels.review_panel(sitting), "for": value})

    def _play(self, move: Move | int) -> None:
        self.game.play(move)
        self._begin_ply()
        self._show("move")

    def _play_bot(self) -> None:
        try:
            self._sitting.play_bot()
        except (Exception, KeyboardInterrupt, SystemExit) as error:
            self._error = error
            self._show()
        else:
            self._begin_ply()
            self._show("move")

    def _start(self, opponent: str, side: int, first: First, rules: dict[str, Any]) -> None:
        game = Game(Rules(**rules), first=first)
        if side != self._sitting.side:
            self._names = self._names[::-1]
        chosen = {_OWN_BOT: self._own_bot, _TWO_PEOPLE: None}.get(opponent, opponent)
        self._seat(game, chosen, Side(side))
        self._show()

    def _show(self, event: str = "", notice: tuple[str, str] | None = None) -> None:
        """Send the browser a new view. `event` is what to animate: a throw or a move."""
        game, sitting, phase = self.game, self._sitting, self._phase()
        plies = narration.plies(game)
        may_choose = phase == "stuck" or (phase == "move" and sitting.is_person(game.turn))
        scene = Scene(
            game.position,
            names=sitting.names,
            last_move=plies[-1].move if plies and not self._ranking else None,
            before=plies[-1].before if plies else None,
            legal_moves=game.legal_moves if may_choose else (),
            threats=tuple(Side) if self.show_threats else (),
            ranking=self._ranking,
        )
        if self._is_thrown and game.roll:
            scene.roll, scene.faces = game.roll, game.faces
        if self._error:
            failure = f"{type(self._error).__name__}: {self._error}"[:300]
            notice = notice or ("trouble", f"{sitting.names[game.turn]} failed. {failure}")
        self._shown_state = self._state()
        with self.hold_sync():
            self._table = self._describe_table()
            self._view = {
                "serial": self._view.get("serial", 0) + 1,
                "svg": scene.svg(palette.PAGE),
                "phase": phase,
                "isAutomatic": self._is_automatic(),
                "mayChoose": may_choose,
                "mayUndo": sitting.can_undo(),
                "moves": _view.choices(game.position, scene.legal_moves),
                "mayPass": any(move.is_pass for move in scene.legal_moves),
                "areas": _view.areas(game.turn),
                "status": printable(_view.status(sitting, phase)),
                "log": _view.log(sitting, plies),
                "notice": notice and [notice[0], printable(notice[1])],
                "event": _view.sound(plies[-1]) if event == "move" else event,
                "motions": scene.motions() if event == "move" else [],
            }

    def _describe_table(self) -> dict[str, Any]:
        """What stays the same from move to move, and so is sent once a game."""
        game = self.game
        opponents = [[level, level.capitalize()] for level in LEVELS]
        if self._own_bot is not None:
            opponents.append([_OWN_BOT, printable(bot_name(self._own_bot))])
        return {
            **_panels.rule_choices(game.rules),
            **_panels.rule_book(game.rules),
            "opponents": [*opponents, [_TWO_PEOPLE, "Another person"]],
            "opponent": _OWN_BOT if callable(self._opponent) else self._opponent or _TWO_PEOPLE,
            "side": int(self._sitting.side),
            "first": "throw" if game.opening_rolls else str(game.start.turn),
        }


def _open(game: Game | StrPath) -> tuple[Game, Seats | None]:
    if isinstance(game, str | PathLike):
        loaded = Game.load(game)
        return loaded, read_seats(Path(check_path(game)).read_text("utf-8-sig", "replace"))
    if not isinstance(game, Game):
        raise wrong_type("game", "a Game or the path of a saved one", game)
    return game, None


def _saved_opponent(seats: Seats | None, otherwise: BotLike | None) -> BotLike | None:
    if seats and seats.is_built_in:
        return seats.built_in_opponent()
    if seats and not callable(otherwise):
        advice = "a file never chooses code to run, so set `board.opponent`"
        warnings.warn(f"this game was against {brief(seats.opponent)}: {advice}", stacklevel=3)
    return otherwise
