"""A game between a person and a bot, or two people: what the widget and the terminal share."""

from dataclasses import dataclass
from random import SystemRandom

from senet._base.side import Side
from senet._core import LEVELS, Agent, Game, Lookup, Move
from senet._play.bots import Bot, BotLike, name_of
from senet._records import narration


def bot_name(bot: BotLike) -> str:
    if isinstance(bot, Agent) and bot.level is None:
        return "Perfect play" if isinstance(bot.evaluator, Lookup) else "The bot"
    name = bot if isinstance(bot, str) else name_of(bot)
    return name.capitalize() if name in LEVELS else "The bot" if name == "<lambda>" else name


def default_names(opponent: BotLike | None, side: Side) -> tuple[str, str]:
    if opponent is None:
        return narration.SIDE_NAMES
    names = narration.YOU, bot_name(opponent)
    return names[side], names[side.other]


@dataclass
class Session:
    """The person has `side` and `bot` the other. With no bot, people have both."""

    game: Game
    bot: Bot | None
    side: Side
    names: tuple[str, str]

    def is_person(self, side: Side) -> bool:
        return self.bot is None or side == self.side

    def throw(self) -> int:
        """The roll in hand. A game whose scripted throws have run out gets a fresh one."""
        if self.game.roll is None:
            rolls, odds = zip(*self.game.rules.rolls, strict=True)
            self.game.set_roll(SystemRandom().choices(rolls, odds)[0])
        assert self.game.roll is not None
        return self.game.roll

    def play_bot(self) -> None:
        """Whatever the bot raises comes through, and leaves the game as it was."""
        assert self.bot is not None
        roll, moves = self.throw(), self.game.legal_moves
        self.game.play(moves[0] if len(moves) == 1 else self.bot(self.game.position, roll))

    def hint(self) -> list[tuple[Move, float]]:
        return Agent().rank(self.game.position, self.throw())

    def last_choice(self) -> int | None:
        """How many plies came before a person's latest real choice."""
        plies = narration.plies(self.game)
        earliest = 1 if self.game.opening_rolls else 0
        for count in reversed(range(earliest, len(plies))):
            before, move, _ = plies[count]
            if self.is_person(before.turn) and len(before.legal_moves(move.roll)) > 1:
                return count
        return None

    def can_undo(self) -> bool:
        return self.game.outcome == "resign" or self.last_choice() is not None

    def undo(self) -> None:
        """Take back a resignation, or else everything since a person's latest real choice."""
        if self.game.outcome == "resign":
            self.game.undo()
            return
        count = self.last_choice()
        if count is None:
            raise ValueError("There is no move to take back.")
        while len(self.game.history) > count:
            self.game.undo()
