"""One game, as a conversation."""

import shlex

from senet._base.errors import IllegalMoveError, printable
from senet._core import Agent, Game, Move, Position, Rules
from senet._judging.explain import explain
from senet._judging.review import review_game
from senet._matches.faults import describe
from senet._play.seats import Seats
from senet._play.session import Session
from senet._records import narration, rulebook
from senet._terminal.saves import Save
from senet._terminal.screen import Screen

HELP = [
    ("12-15", "move a piece. You may also type 12, or 12 15, or to 15"),
    ("26 off", "bear a piece off"),
    ("pass", "stay in the water, and try again for a 4"),
    ("Enter", "play the only move"),
    ("hint", "show what each move is worth, and why"),
    ("undo", "take back your last choice"),
    ("history", "list every move so far"),
    ("review", "show each side's luck and errors so far"),
    ("board", "show the board again"),
    ("rules", "explain the rules and the marked houses"),
    ("save", "show where the game is saved"),
    ("resign", "give the game up"),
    ("quit", "stop for now; the game is saved"),
]
_SHORT = {"?": "help", "h": "hint", "u": "undo", "b": "board", "q": "quit", "exit": "quit"}


def _read_throw(typed: str, rules: Rules) -> int | None:
    rolls = {str(roll): roll for roll, _ in rules.rolls}
    if rules.dice != "d4":  # for a blank throw, people type 0 or its worth
        rolls["0"] = max(rolls.values())
    return rolls.get(typed)


def _refuse_throw(screen: Screen, rules: Rules) -> None:
    wanted = "what the die shows, 1" if rules.dice == "d4" else "the number of light faces, 0"
    screen.say(f"Type {wanted} to 4.", "bad")


def _note(position: Position, move: Move) -> str:
    """What sets a move on offer apart, in brackets."""
    ply = narration.Ply.of(position, move)
    fall = "fall" if position.rules.water == "none" else "water"
    notes = {
        "stay in the water": ply.is_chosen_pass,
        "swap": move.is_swap,
        "capture": move.is_hit and ply.refuge is None,
        f"hit, to {ply.refuge}": move.is_hit and not move.is_swap and ply.refuge is not None,
        fall: move.is_water,
    } | {f"{source} goes back": True for source, _ in ply.returns}
    said = [note for note, applies in notes.items() if applies]
    return f" ({'; '.join(said)})" if said else ""


def _ask_what_fell(screen: Screen, name: str, rules: Rules) -> str:
    whose = "Your throw" if name == narration.YOU else f"{printable(name)}'s throw"
    question = "what does the die show" if rules.dice == "d4" else "how many light faces"
    return screen.ask(f"{whose}: {question}? ").strip()


def opening_throws(screen: Screen, names: tuple[str, str], rules: Rules) -> list[int]:
    """The contest for the start, with real sticks."""
    screen.say("The first to throw a 1 starts.")
    rolls: list[int] = []
    while 1 not in rolls:
        typed = _ask_what_fell(screen, names[len(rolls) % 2], rules).lower()
        if _SHORT.get(typed, typed) == "quit":
            raise EOFError
        if roll := _read_throw(typed, rules):
            rolls.append(roll)
        else:
            _refuse_throw(screen, rules)
    return rolls


class Dialogue:
    def __init__(
        self, session: Session, seats: Seats, save: Save, screen: Screen, play_forced: bool
    ) -> None:
        self._session, self._seats, self._save, self._screen = session, seats, save, screen
        self._play_forced = play_forced
        self._told = len(session.game.history)
        self._saved_record = session.game.to_record()
        self._save_failed = False
        # With real sticks: the game before each thing typed, so that a throw too can be undone.
        self._earlier: list[Game] = []

    def run(self) -> int:
        """Play until the game or the input ends. Returns the exit status."""
        try:
            status = self._play()
        finally:
            self._autosave()
            self._say_where_saved()
        return status or (2 if self._save_failed else 0)

    def _play(self) -> int:
        screen, names = self._screen, self._session.names
        seated = f" Light: {names[0]}. Dark: {names[1]}." if self._session.bot is not None else ""
        screen.say(f"Senet.{seated} Type help for the commands.")
        if self._told <= 1 and (opening := narration.describe_opening(self._game, names)):
            screen.say(opening)
            self._told = 0
        try:
            self._catch_up()
            while not self._game.is_over:
                if not self._advance():
                    return 1
                self._catch_up()
        except EOFError:
            screen.say("")
            return 0
        except KeyboardInterrupt:
            screen.say("")
            return 130
        else:
            screen.board(self._game, names)
            screen.say(narration.describe_result(self._game, names), "good")
            return 0

    @property
    def _game(self) -> Game:
        return self._session.game

    def _advance(self) -> bool:
        """Take one step. False if the bot failed."""
        session, game = self._session, self._game
        if game.roll is None and self._seats.real_sticks:
            self._ask_for_throw()
            return True
        session.throw()
        only, *others = game.legal_moves
        if session.is_person(game.turn) and (others or not (only.is_pass or self._play_forced)):
            self._ask_for_move()
            return True
        self._screen.pause()
        if not others:
            game.play(only)
            return True
        try:
            session.play_bot()
        except (Exception, SystemExit) as error:
            name = session.names[game.turn]
            self._screen.say(f"{name} failed. {describe(error)[1]}", "bad")
            return False
        return True

    def _ask_for_throw(self) -> None:
        rules = self._game.rules
        while True:
            typed = _ask_what_fell(self._screen, self._session.names[self._game.turn], rules)
            if roll := _read_throw(typed, rules):
                self._earlier.append(self._game.copy())
                self._game.set_roll(roll)
                return
            if (is_changed := self._obey(typed)) is None:
                _refuse_throw(self._screen, rules)
            elif is_changed:
                return

    def _ask_for_move(self) -> None:
        game, screen = self._game, self._screen
        self._offer()
        while True:
            typed = screen.ask("Move> ").strip()
            if (is_changed := self._obey(typed)) is not None:
                if is_changed:
                    return
                continue
            only, *others = game.legal_moves
            try:
                move = game.position.move(only.roll, typed if typed or others else only)
            except IllegalMoveError as refusal:
                advice = " Type help for the commands." if refusal.reason == "bad_move" else ""
                screen.say(f"{refusal}{advice}" if typed else self._choices(), "bad")
                continue
            if self._seats.real_sticks:
                self._earlier.append(game.copy())
            game.play(move)
            return

    def _offer(self) -> None:
        self._screen.board(self._game, self._session.names, self._game.legal_moves)
        if self._game.roll:
            self._screen.say(self._choices())

    def _choices(self) -> str:
        game = self._game
        moves = sorted(game.legal_moves, key=lambda move: move.is_pass)
        spelt = [narration.spell(move) + _note(game.position, move) for move in moves]
        way = ""
        if moves[0].is_backward:
            way = " No way forward."
        elif moves[0].source in game.rules.must_leave:
            way = f" Move on from {narration.listed([move.source for move in moves], 'or')}."
        offer = (
            f"Play {narration.listed(spelt, 'or')}." if spelt[1:] else f"Enter plays {spelt[0]}."
        )
        return f"{self._session.names[game.turn]} threw {game.roll}.{way} {offer}"

    def _obey(self, typed: str) -> bool | None:
        """Carry out a command and tell whether the game changed; None if `typed` is no command."""
        command = typed.lower().strip(".!/:")
        game, screen = self._game, self._screen
        match _SHORT.get(command, command):
            case "quit":
                raise EOFError
            case "undo":
                return self._undo()
            case "resign":
                game.resign(game.turn if self._session.bot is None else self._session.side)
                return True
            case "help":
                screen.table(
                    [row for row in HELP if row[0] != "pass" or game.rules.water == "choice"]
                )
            case "save":
                screen.say(f"The game is saved after every move, to {self._save.path}")
            case "board" | "moves":
                self._offer()
            case "history":
                told = [
                    (f"{number}.", narration.describe_ply(ply, self._session.names))
                    for number, ply in enumerate(narration.plies(game), 1)
                ]
                screen.table(told or [("", "No move has been made.")])
            case "review":
                for line in repr(review_game(game, Agent(), False)).splitlines():
                    screen.say(line)
            case "rules":
                book = rulebook.paragraphs(game.rules)
                screen.table([(f"{h} {name}" if h else name, words) for h, name, words in book])
            case "hint" if game.roll is None:
                screen.say(f"Throw the {narration.dice_name(game.rules)} first.", "bad")
            case "hint":
                draws = ", with a draw as half" if game.rules.hit == "remove" else ""
                screen.say(f"The chance to win after each move{draws}, best first:")
                ranked = self._session.hint()
                screen.table([(narration.spell(move), f"{value:.1%}") for move, value in ranked])
                if ranked[1:]:
                    screen.say(str(explain(game.position, ranked[0][0])))
            case _:
                return None
        return False

    def _undo(self) -> bool:
        if self._earlier:
            self._session.game = self._earlier.pop()
        elif self._session.can_undo():
            self._session.undo()
        else:
            self._screen.say("There is no move to take back.", "bad")
            return False
        self._screen.say("Taken back.")
        return True

    def _catch_up(self) -> None:
        """Save the game, and tell the plies not yet told."""
        self._autosave()
        plies = narration.plies(self._game)
        for ply in plies[self._told :]:
            extra = " An extra throw." if ply.earns_throw else ""
            self._screen.say(
                narration.describe_ply(ply, self._session.names) + extra, str(ply.side)
            )
        self._told = len(plies)

    def _autosave(self) -> None:
        record, path = self._game.to_record(), self._save.path
        if record == self._saved_record:
            self._save_failed = False
            return
        try:
            self._save.write(self._game, self._seats)
        except OSError as error:
            if not self._save_failed:
                self._screen.say(f"The game cannot be saved: {error}", "bad")
            self._save_failed = True
            return
        self._saved_record, self._save_failed = record, False
        if self._save.path != path:
            self._screen.say(f"{path} has changed, so the game is now in {self._save.path}.", "bad")

    def _say_where_saved(self) -> None:
        if self._save_failed:
            self._screen.say("The game is not saved. Here is its record:", "bad")
            for line in self._game.to_record().splitlines():
                self._screen.say(line)
        elif self._save.path.exists():
            what, words = "go on", ["play", "--continue", str(self._save.path)]
            if self._game.is_over:
                what, words = "review", ["review", str(self._save.path)]
            elif not self._seats.is_built_in:
                words += ["--opponent", self._seats.opponent]
            self._screen.say(f"Saved. To {what}: senet {shlex.join(words)}", "quiet")
