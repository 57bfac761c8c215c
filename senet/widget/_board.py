"""The widget's Python half: it holds the live game, and runs the bots and the judge."""

import copy
import warnings
from collections.abc import Callable, Sequence
from numbers import Real
from os import PathLike
from secrets import token_hex
from typing import Any, TypeVar

import anywidget
import traitlets
from IPython.core.getipython import get_ipython

from senet._base.errors import brief, printable, wrong_type
from senet._base.files import StrPath
from senet._base.pickling import check_saved
from senet._base.setup import RulesLike, Seed
from senet._base.side import LIGHT, First, Side, SideLike
from senet._core import LEVELS, Game, check_flag, check_side
from senet._drawing.options import PAGE_THEMES, names_of, theme_of
from senet._play.bots import Bot, BotLike, as_bot
from senet._play.seats import HUMAN, Seats, opponent_text, read_save, write_save
from senet._play.session import Session, bot_name, default_names
from senet._records.record import read_file
from senet._web import assets, sources
from senet.widget._coach import coach_answer

T = TypeVar("T")

_SWITCHES = ("play_forced", "show_threats", "sound", "theme", "pace", "auto_throw", "warn_blunders")


class _YieldingDefault(str):
    """A default that gives way to what a saved game says."""


_USUAL_OPPONENT = _YieldingDefault("normal")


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
        names: the names of the light player and the dark player.
        play_forced: whether a move with no alternative is played without a click.
        auto_throw: whether the sticks are thrown without a click.
        warn_blunders: whether to ask before a move that gives away 3 points or more.
        show_threats: whether to mark the pieces that can be hit.
        sound: whether the sticks and the pieces make sounds.
        theme: `"light"`, `"dark"`, or `"auto"` to follow the notebook.
        pace: how many seconds to wait, from 0 to 60, before each automatic throw or move.

    The last seven are also attributes that may be set at any time.
    """

    __module__ = "senet.widget"

    _esm = sources.bundle("widget")
    _cell_events: Any = None
    # What the game was last read from. Its notes and its real sticks go into the page's Save.
    _source = b""
    _has_real_sticks = False
    _assets = traitlets.Unicode().tag(sync=True)
    _state = traitlets.Dict().tag(sync=True)

    play_forced = _Checked(check_flag, False).tag(sync=True)
    auto_throw = _Checked(check_flag, False).tag(sync=True)
    warn_blunders = _Checked(check_flag, False).tag(sync=True)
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
        auto_throw: bool = False,
        warn_blunders: bool = False,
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
            raise ValueError("a game has its own rules, first and seed, so leave them out")
        self._own_bot: Bot | None = None
        self._names = names_of(names, ("", ""))
        game, seats = self._open(game)
        if opponent is _USUAL_OPPONENT:
            opponent = _saved_opponent(seats, str(opponent))
        if side is None:
            side = seats.side if seats else LIGHT
        self._seat(game, opponent, check_side(side, "side"))
        super().__init__(
            _assets=assets.for_app(),
            play_forced=play_forced,
            auto_throw=auto_throw,
            warn_blunders=warn_blunders,
            show_threats=show_threats,
            sound=sound,
            theme=theme,
            pace=pace,
        )
        self._show()
        self.on_msg(self._answer)
        if shell := get_ipython():
            self._cell_events = shell.events
            self._cell_events.register("post_run_cell", self._after_cell)

    @property
    def game(self) -> Game:
        """The live game. Moves made on it show when the cell ends, or at `refresh()`."""
        return self._session.game

    @game.setter
    def game(self, game: Game | StrPath) -> None:
        self._go_on(*self._open(game))

    @property
    def opponent(self) -> BotLike | None:
        """Who has the other side. It may be changed in the middle of a game."""
        return self._opponent

    @opponent.setter
    def opponent(self, opponent: BotLike | None) -> None:
        self._seat(self.game, opponent, self._session.side)
        self._show()

    @property
    def error(self) -> BaseException | None:
        """The exception that the bot raised, while the game waits for its move; else None."""
        return self._error

    def refresh(self) -> None:
        """Show whatever was done to `game` from Python."""
        if self._text() != self._state["text"]:
            self._begin_ply()
            self._show()

    def close(self) -> None:
        if self._cell_events:
            self._cell_events.unregister("post_run_cell", self._after_cell)
            self._cell_events = None
        super().close()

    def __repr__(self) -> str:
        return f"<Board: {' against '.join(self._session.names)}, {self.game.position}>"

    def __reduce__(self) -> tuple[Any, ...]:
        switches = {
            name: getattr(self, name) for name in (*_SWITCHES, "_source", "_has_real_sticks")
        }
        seats = self._opponent, self._session.bot, self._session.side, self._names
        return Board, (), (1, self.game, self._is_thrown, seats, switches)

    def __setstate__(self, saved: Any) -> None:
        check_saved(saved, "Board", 1)
        _, game, is_thrown, (opponent, bot, side, self._names), switches = saved
        self._seat(game, opponent, side)
        self._session.bot, self._is_thrown = bot, is_thrown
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

    def _open(self, game: Game | StrPath) -> tuple[Game, Seats | None]:
        if isinstance(game, str | PathLike):
            return self._read(read_file(game))
        if not isinstance(game, Game):
            raise wrong_type("game", "a Game or the path of a saved one", game)
        self._source, self._has_real_sticks = b"", False
        return game, None

    def _read(self, contents: bytes) -> tuple[Game, Seats | None]:
        game, seats = read_save(contents)
        self._source, self._has_real_sticks = contents, bool(seats and seats.real_sticks)
        return game, seats

    def _go_on(self, game: Game, seats: Seats | None) -> None:
        opponent = _saved_opponent(seats, self._opponent)
        self._seat(game, opponent, seats.side if seats else self._session.side)
        self._show()

    def _seat(self, game: Game, opponent: BotLike | None, side: Side) -> None:
        bot = None if opponent is None else as_bot(opponent, "opponent")
        self._session = Session(game, bot, side, names_of(self._names, default_names(bot, side)))
        self._opponent = opponent
        if callable(opponent):
            self._own_bot = opponent
        self._begin_ply()

    def _begin_ply(self) -> None:
        # A game always has its next roll in hand; the page keeps it hidden until the throw.
        self._is_thrown = False
        self._error: BaseException | None = None
        self._choice: int | None = None

    def _text(self) -> str:
        seats = Seats(opponent_text(self._opponent), self._session.side, self._has_real_sticks)
        return write_save(self.game, seats, self._source).decode(errors="replace")

    def _show(self, stamp: str = "") -> None:
        """Send the browser the game. `stamp` is the one that it gave a change of its own."""
        opponents = {level: level.capitalize() for level in LEVELS}
        if self._own_bot is not None:
            opponents[opponent_text(self._own_bot)] = printable(bot_name(self._own_bot))
        self._state = {
            "stamp": stamp or token_hex(8),
            "text": self._text(),
            "isThrown": self._is_thrown,
            "names": [printable(name) for name in self._session.names],
            "opponents": [*opponents.items(), (HUMAN, "Another person")],
        }

    def _answer(self, _widget: object, request: dict[str, Any], _buffers: object) -> None:
        """The other half is senet/_web/src/hosts/widget.js."""
        self.refresh()
        stamp = self._state["stamp"]
        if request["action"] == "keep":
            if request["after"] == stamp:
                self._keep(request["text"], request["isThrown"])
                self._show(request["stamp"] if self._text() == request["text"] else "")
            return
        try:
            if request["action"] == "choose":
                answer: object = self._choose() if request["stamp"] == stamp else None
            else:
                answer = coach_answer(request)
        except (Exception, KeyboardInterrupt, SystemExit) as error:
            words = printable(f"{type(error).__name__}: {error}"[:300])
            self.send({"id": request["id"], "error": words})
        else:
            self.send({"id": request["id"], "answer": answer})

    def _keep(self, text: str, is_thrown: bool) -> None:
        """Take up the browser's game: in the live Game, unless it is another game."""
        game, seats = self._read(text.encode())
        assert seats is not None
        if not _bring_up_to(self.game, game):
            if seats.side != self._session.side:
                self._names = self._names[::-1]
            self._session.game = game
        was = opponent_text(self._opponent)
        if (seats.opponent, seats.side) != (was, self._session.side) or self.game is game:
            known = {opponent_text(self._own_bot): self._own_bot, was: self._opponent}
            is_known = seats.opponent in known
            opponent = known[seats.opponent] if is_known else seats.built_in_opponent()
            self._seat(self.game, opponent, seats.side)
        self._begin_ply()
        self._is_thrown = is_thrown

    def _choose(self) -> int:
        """The source of the bot's move. It is asked once, however many copies of the board ask."""
        bot, position, roll = self._session.bot, self.game.position, self.game.roll
        assert bot is not None
        assert roll is not None
        if self._choice is None:
            try:
                self._choice, self._error = position.move(roll, bot(position, roll)).source, None
            except BaseException as error:
                self._error = error
                raise
        return self._choice


def _bring_up_to(live: Game, wanted: Game) -> bool:
    """Undo, throw and play until `live` is as `wanted`. False, with no change, if it cannot."""
    if (live.start, live.seed) != (wanted.start, wanted.seed):
        return False
    for game in (live.copy(), live):
        try:
            while game.outcome == "resign" or game.history != wanted.history[: len(game.history)]:
                game.undo()
            while len(game.history) < len(wanted.history):
                move = wanted.history[len(game.history)]
                if game.roll is None:
                    game.set_roll(move.roll)
                game.play(move)
            if game.roll is None and wanted.roll is not None:
                game.set_roll(wanted.roll)
            if wanted.outcome == "resign" and wanted.winner is not None:
                game.resign(wanted.winner.other)
        except ValueError:
            return False
        # A game that skips forced plies may be ahead.
        if not game.to_record().startswith(wanted.to_record()):
            return False
    return True


def _saved_opponent(seats: Seats | None, otherwise: BotLike | None) -> BotLike | None:
    if seats and seats.is_built_in:
        return seats.built_in_opponent()
    if seats and not callable(otherwise):
        warnings.warn(
            f"This game was against {brief(seats.opponent)}. A saved game never chooses code to"
            " run, so set `board.opponent` to play against that bot again.",
            stacklevel=3,
        )
    return otherwise
