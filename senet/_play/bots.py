"""Bots, and one game between two of them."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, ParamSpec, SupportsIndex, TypeAlias, TypeGuard

import numpy as np

from senet import _core
from senet._base.errors import (
    BotError,
    IllegalMoveError,
    RemoteError,
    brief,
    printable,
    printable_lines,
    wrong_type,
)
from senet._base.pickling import Saved, public
from senet._base.setup import RulesLike, Seed
from senet._base.side import First
from senet._core import ACTION_COUNT, OBSERVATION_SIZE, Agent, Game, Move, Position, Rules
from senet._play import plies, sampling
from senet._play.arrays import BOOL, FLOAT32, action_mask, observe, padded, policy_actions
from senet._play.plies import NO_ACTION
from senet._play.sampling import Words

if TYPE_CHECKING:
    from numpy.typing import NDArray

P = ParamSpec("P")

#: A bot gets a position and a roll, and gives a Move, an action or text.
Bot: TypeAlias = Callable[[Position, int], Move | SupportsIndex | str]
BotLike: TypeAlias = Bot | str
#: What values moves. True is the quickest one that is near perfect.
JudgeLike: TypeAlias = Agent | str | _core.Evaluator | bool

MAX_OUTPUT = 2**14  # characters that are kept of what a RemoteBot prints: the last ones


@public
class Policy(Saved):
    """A batched bot, made from `fn(observations, masks) -> actions`.

    `fn` gets rows as `observe` and `action_mask` make them, and gives a legal action for each, as
    an array or a tensor. Matches and a Batch's opponents call it for many games at once.

    pad: repeat rows so that `fn` always gets a power of two of them, for a compiled model.
    name: what results call it.
    sample: `fn` gives probabilities instead, in shape (n, 31). Those of the legal actions are
        scaled to add up to 1. A match, a game or a Batch draws from its own seed, and the exam
        takes the expectation.
    """

    fn: Callable[[NDArray[np.float32], NDArray[np.bool_]], Any]
    # Pickles may lack these.
    pad: bool = False
    name: str | None = None
    sample: bool = False

    def __init__(
        self,
        fn: Callable[[NDArray[np.float32], NDArray[np.bool_]], Any],
        *,
        pad: bool = False,
        name: str | None = None,
        sample: bool = False,
    ) -> None:
        if not callable(fn):
            raise wrong_type("fn", "a callable from (observations, masks) to actions", fn)
        self.fn, self.pad = fn, _core.check_flag(pad, "pad")
        self.name, self.sample = check_name(name), _core.check_flag(sample, "sample")

    def __call__(self, position: Position, roll: int) -> Move:
        return self._move(position, roll, None)

    def _move(self, position: Position, roll: int, words: Words | None) -> Move:
        actions = self._act(observe([position], [roll]), action_mask([position], [roll]), words)
        return position.move(roll, actions[0])

    def _act(
        self, rows: NDArray[np.float32], masks: NDArray[np.bool_], words: Words | None
    ) -> NDArray[np.int64]:
        """`words` decide the draws, one for each row. Without them the draws are fresh."""
        if self.sample:
            words = sampling.fresh_words(len(rows)) if words is None else words
            return sampling.draw(self._chances(rows, masks), words)
        return policy_actions(*self._ask(rows, masks))[: len(rows)]

    def _chances(self, rows: NDArray[np.float32], masks: NDArray[np.bool_]) -> NDArray[np.float64]:
        # `fn` gets a copy of the masks, which it may change.
        chances = sampling.as_probabilities(*self._ask(rows, masks.copy()))
        return sampling.among_legal(chances[: len(rows)], masks)

    def _ask(self, rows: NDArray[np.float32], masks: NDArray[np.bool_]) -> tuple[Any, int]:
        """What `fn` gives, and for how many rows."""
        if self.pad:
            rows, masks = padded(rows), padded(masks)
        count = len(rows)
        return self.fn(rows, masks), count

    def __repr__(self) -> str:
        parts = [name_of(self.fn), *["pad=True"] * self.pad, *["sample=True"] * self.sample]
        return f"Policy({', '.join([*parts, f'name={self.name!r}'] if self.name else parts)})"


def check_name(name: str | None) -> str | None:
    """The name that a user gives a bot."""
    if not isinstance(name, str | None):
        raise wrong_type("name", "a str", name)
    if name is not None and not name.strip():
        raise ValueError("name is empty")
    return name


def call_policy(
    policy: Policy, observations: bytearray, masks: bytearray, words: bytearray, is_seeded: int
) -> NDArray[np.int64]:
    """The engine's way to a Policy. The engine checks that the actions are legal."""
    rows = np.frombuffer(observations, FLOAT32).reshape(-1, OBSERVATION_SIZE)
    flags = np.frombuffer(masks, BOOL).reshape(-1, ACTION_COUNT)
    return policy._act(rows, flags, np.frombuffer(words, np.uint64) if is_seeded else None)


def is_sampler(bot: object) -> TypeGuard[Policy]:
    """Whether the bot draws from its probabilities: a subclass may have its own `__call__`."""
    return isinstance(bot, Policy) and bot.sample and type(bot).__call__ is Policy.__call__


def _with_seed(bot: Bot, seed: bytes) -> Bot:
    """The bot, with its draws from `seed` if it is a Policy that samples or may hold one."""
    if not (isinstance(bot, RemoteBot) or is_sampler(bot)):
        return bot
    words, move = sampling.seeded_words(seed), bot._move
    return lambda position, roll: move(position, roll, next(words))


class RemoteBot:
    """The base of a bot that runs elsewhere, and so is better asked for many moves at once."""

    @property
    def _moves(self) -> int:
        """How many a connection has made so far, if it counts them."""
        return 0

    def __call__(self, position: Position, roll: int) -> Move:
        return self._move(position, roll, None)

    def _move(self, position: Position, roll: int, words: Words | None) -> Move:
        """`words` decide the draw of a Policy or an Agent there, by the row's `game`."""
        rows, actions = bytearray(plies.row_of(position, roll)), bytearray([NO_ACTION])
        if words is not None:
            np.frombuffer(rows, plies.ROW)["game"] = max(1, int(words[0]) >> 32)  # 0 is unseeded
        self._answer(position.rules, rows, actions)
        return position.move(roll, actions[0])

    def _answer(self, rules: Rules, rows: bytearray, actions: bytearray) -> None:
        """Write an action for each of the rows (see `plies`), in order, or until it raises."""
        raise NotImplementedError

    def _assess(self, rules: Rules, rows: plies.Plies) -> tuple[str, NDArray[np.float64]] | None:
        """An Agent's "values" or a sampling Policy's "chances", by row and action; else None."""
        return None

    def _connection(self, poll: Callable[[], object]) -> RemoteBot:
        """A twin for one thread's use, which calls `poll` while it waits."""
        raise NotImplementedError

    def _end(self) -> str:
        """End a connection, and give what the bot printed in it."""
        raise NotImplementedError

    def _hear(self, output: str) -> None:
        """Take what the bot printed in its connections, which may have been on other machines."""

    @staticmethod
    def trimmed(output: str) -> str:
        return output[-MAX_OUTPUT:]


class Stopped(BaseException):
    """Carries the error of a poll or of the machine past the engine, which would blame a bot."""


@contextlib.contextmanager
def guarded(poll: Callable[P, object]) -> Iterator[Callable[P, None]]:
    """`poll` for the block, in which no `except Exception` can take its error for a bot's."""

    def guarded_poll(*args: P.args, **kwargs: P.kwargs) -> None:
        try:
            poll(*args, **kwargs)
        except (Exception, SystemExit) as error:
            raise Stopped(error) from None

    try:
        yield guarded_poll
    except Stopped as stopped:
        raise stopped.args[0] from None


@contextlib.contextmanager
def connected(
    bots: Sequence[Bot], poll: Callable[[], object] = lambda: None
) -> Iterator[tuple[list[Bot], list[str]]]:
    """The bots, each remote one connected for the block; and then what each printed."""
    with guarded(poll) as waiting:
        seats = [bot._connection(waiting) if isinstance(bot, RemoteBot) else bot for bot in bots]
        output = [""] * len(bots)
        try:
            yield seats, output
        finally:
            output[:] = [seat._end() if isinstance(seat, RemoteBot) else "" for seat in seats]


def ask_about(
    bot: Bot, name: str, rules: Rules, rows: plies.Plies, first: int, poll: Callable[[int], object]
) -> NDArray[np.uint8]:
    """A connected bot's action in each row, or a `BotError`.

    The questions are numbered from `first`, and an Agent's random choices follow from that.
    """
    actions = np.full(len(rows), NO_ACTION, np.uint8)
    with guarded(poll) as guarded_poll:
        try:
            _core.answer(bot, (rules, len(rows), rows), actions, first, False, guarded_poll)
        except (Exception, SystemExit) as error:
            game = game_at(rows[np.argmax(actions == NO_ACTION)], rules)
            raise bot_error(error, name, game) from error
    return actions


def game_at(row: np.void, rules: Rules) -> Game:
    """A game that waits for the move of this row of `plies`."""
    return Game(position=plies.position_of(row, rules), rolls=[int(row["roll"])])


def pass_on_output(bots: Iterable[Bot], output: Iterable[str]) -> None:
    for bot, text in zip(bots, output, strict=True):
        if isinstance(bot, RemoteBot):
            bot._hear(text)


@public
def play(
    light: BotLike,
    dark: BotLike,
    *,
    seed: Seed | None = None,
    rules: RulesLike = None,
    first: First = None,
    position: Position | None = None,
    max_plies: int = _core.DEFAULT_MAX_PLIES,
) -> Game:
    """Play one game between two bots, or levels by name, and return it finished.

    The seed decides the throws, and the random choices of an Agent or a Policy that samples. The
    other arguments are as for `Game`. A bot's exception or illegal move raises a `BotError`.
    """
    game = Game(rules, seed=seed, first=first, position=position, max_plies=max_plies)
    bots = [as_bot(light, "light"), as_bot(dark, "dark")]
    seeds = [b"%d:%b" % (side, (game.seed or b"")[:1024]) for side in range(2)]
    for side, bot in enumerate(bots):
        if is_agent(bot):
            bot._prepare(game.position)
            bots[side] = reseeded(bot, seeds[side])
    with connected(bots) as (seats, output):
        players = list(map(_with_seed, seats, seeds))
        while (roll := game.roll) is not None:
            try:
                game.play(players[game.turn](game.position, roll))
            except (Exception, SystemExit) as error:
                raise bot_error(error, name_of(bots[game.turn]), game) from error
    pass_on_output(bots, output)
    return game


def as_bot(bot: BotLike, what: str) -> Bot:
    if isinstance(bot, str):
        if any(mark in bot for mark in ":./\\"):
            raise ValueError(
                f"{brief(bot)} is not a level. For a file, or a level with a depth, pass"
                f" senet.load_bot({brief(bot)})"
            )
        return Agent(bot)
    if not callable(bot) or isinstance(bot, type):
        advice = "a level's name, an Agent or a callable (position, roll) -> move"
        if isinstance(bot, type):
            raise TypeError(f"{what} must be {advice}, not the class {bot.__name__}: call it")
        if isinstance(bot, _core.Evaluator):
            advice += " (senet.Agent(evaluator=...) makes one of a Table or a Network)"
        raise wrong_type(what, advice, bot)
    return bot


def as_judge(agent: JudgeLike | None, what: str = "judge") -> Agent:
    """What values moves: an Agent, a level, a Network or a Table. None is the strongest level."""
    if agent is True:
        return Agent("expert", depth=0)
    if agent is False:
        raise ValueError(f"{what} cannot be False here: leave it out to get the usual judge")
    if agent is None or isinstance(agent, str):
        return Agent(agent)
    if isinstance(agent, _core.Evaluator):
        return Agent(evaluator=agent)
    if not isinstance(agent, Agent):
        raise wrong_type(what, "True, an Agent, a level's name, a Network or a Table", agent)
    return agent


def is_agent(bot: object) -> TypeGuard[Agent]:
    """Whether the bot plays as an Agent does: a subclass may have its own `__call__`."""
    return isinstance(bot, Agent) and type(bot).__call__ is Agent.__call__


def stays_in_c(bot: object) -> TypeGuard[Agent]:
    return is_agent(bot) and (bot.level is not None or isinstance(bot.evaluator, _core.Evaluator))


def reseeded(agent: Agent, seed: bytes) -> Agent:
    """A plain Agent with the same settings but for the seed."""
    return Agent(
        agent.level,
        seed=seed,
        depth=agent.depth,
        evaluator=agent.evaluator,
        time_limit=agent.time_limit,
        heuristic=agent.heuristic,
        pad=agent.pad,
        bounds=agent.bounds,
        learn=agent.learn,
    )


def describe_agent(agent: Agent) -> str:
    kind = "evaluator" if agent.heuristic is None else "heuristic"
    parts = [repr(agent.level) if agent.level else f"{kind}={name_of(getattr(agent, kind))}"]
    usual_depth = Agent(agent.level, seed=0).depth if agent.level else 0
    if agent.depth != (None if agent.time_limit else usual_depth):
        parts.append(f"depth={agent.depth}")
    if agent.time_limit:
        parts.append(f"time_limit={agent.time_limit}")
    if agent.bounds:
        parts.append(f"bounds=({agent.bounds[0]:g}, {agent.bounds[1]:g})")
    if agent.pad:
        parts.append("pad=True")
    if not agent.learn:
        parts.append("learn=False")
    return f"{type(agent).__name__}({', '.join(parts)})"


def name_of(bot: object) -> str:
    """A short name for a bot or a model, in tables and messages."""
    return printable(_own_name(bot))


def _own_name(bot: object) -> str:
    if isinstance(bot, Agent):
        name = describe_agent(bot) if type(bot).__repr__ is Agent.__repr__ else repr(bot)
        return bot.level if bot.level and name == f"Agent({bot.level!r})" else name
    if isinstance(bot, Policy) and isinstance(bot.name, str):
        return bot.name
    if isinstance(bot, Policy | _core.Evaluator):
        return repr(bot)
    return str(getattr(bot, "__name__", type(bot).__name__))


def bot_error(error: BaseException, name: str, game: Game, where: str = "") -> BotError:
    """The error for a bot that failed, in a game that waits for its move."""
    deed = "made an illegal move" if isinstance(error, IllegalMoveError) else "failed"
    kind = "" if isinstance(error, RemoteError) else f"{type(error).__name__}: "
    blame = BotError(
        f"{printable(name)} {deed}{where}, as {game.turn} with a {game.roll}"
        f" in {brief(str(game.position))}. {kind}{printable_lines(str(error))}",
        game.to_record(),
    )
    blame.__cause__ = error
    return blame
