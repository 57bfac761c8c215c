"""A bot that asks a language model for its moves."""

from __future__ import annotations

import collections
import contextlib
import os
import threading
from collections.abc import Callable
from concurrent import futures
from typing import Any

import numpy as np

from senet import _core
from senet._base.errors import IllegalMoveError, wrong_type
from senet._base.files import StrPath, check_path
from senet._base.machine import WAKE_SECONDS
from senet._base.pickling import Saved
from senet._core import Move, Position, Rules
from senet._play import plies
from senet._play.bots import RemoteBot, check_name, name_of
from senet.text._cache import cached_reply, name_in
from senet.text._identity import cache_name
from senet.text._parse import parse
from senet.text._prompt import legal_moves, prompt, second_prompt

MOST_RETRIES, MOST_CONCURRENT = 100, 1024
COUNTS = "choices", "calls", "retried", "illegal"


class Player(RemoteBot, Saved):
    """A bot made from `ask(prompt) -> reply`, for matches, tournaments and the exam.

    It plays a forced move without asking. If a reply chooses no legal move, it asks again with the
    reason. If the last reply is refused too, or if `ask` raises, that is the bot's fault, which
    `on_fault` deals with.

    retries: how many times it may ask again for one move.
    concurrency: the most calls of `ask` at once, each in a thread, in any one process.
    cache: a folder that keeps every reply as it arrives, so that no prompt is ever asked twice.
    name: what results call it, and what its replies are kept under. Models that share a cache
        need names, because one with no name takes over the replies that it finds.
    """

    __module__ = "senet.text"  # in pickles

    ask: Callable[[str], str]
    retries: int
    concurrency: int
    cache: str | None
    name: str | None
    choices: int
    """How many moves it has had to choose. Forced ones do not count."""
    calls: int
    """How often it has called `ask`. Replies from the cache do not count."""
    retried: int
    """How often it has asked again for a move."""
    illegal: int
    """How many replies chose no legal move."""
    _cache_name: str = ""  # for one with no `name`

    def __init__(
        self,
        ask: Callable[[str], str],
        retries: int = 2,
        concurrency: int = 8,
        cache: StrPath | None = None,
        *,
        name: str | None = None,
    ) -> None:
        if not callable(ask):
            raise wrong_type("ask", "a function from a prompt to a reply", ask)
        self.ask, self.name = ask, check_name(name)
        self.retries = _core.check_whole(retries, "retries", 0, MOST_RETRIES)
        self.concurrency = _core.check_whole(concurrency, "concurrency", 1, MOST_CONCURRENT)
        self.cache = None if cache is None else os.path.abspath(check_path(cache, "cache"))
        if self.cache:
            if os.path.isfile(self.cache):
                raise ValueError(f"cache must be a folder, but {self.cache} is a file")
            if name is None:
                self._cache_name = name_in(self.cache, cache_name(ask))
            os.makedirs(self.cache, exist_ok=True)
        self.choices = self.calls = self.retried = self.illegal = 0
        self._open(is_copy=False)

    def _open(self, is_copy: bool) -> None:
        """Make what belongs to this copy alone."""
        self._lock, self._seats = threading.Lock(), threading.Semaphore(self.concurrency)
        self._token = os.urandom(4).hex() if is_copy else ""

    def __getstate__(self) -> tuple[int, dict[str, Any]]:
        version, attributes = super().__getstate__()
        own = "_lock", "_seats", "_token"
        return version, {name: value for name, value in attributes.items() if name not in own}

    def __setstate__(self, saved: tuple[int, dict[str, Any]]) -> None:
        super().__setstate__(saved)
        self._open(is_copy=True)

    @property
    def __name__(self) -> str:
        return self.name or f"Player({name_of(self.ask)})"

    def __repr__(self) -> str:
        counts = ", ".join(f"{name} {getattr(self, name):,}" for name in COUNTS)
        return f"<{name_of(self)}: {counts}>"

    def _answer(self, rules: Rules, rows: bytearray, actions: bytearray) -> None:
        with contextlib.closing(_Connection(self, lambda: None)) as connection:
            connection._answer(rules, rows, actions)

    def _connection(self, poll: Callable[[], object]) -> RemoteBot:
        return _Connection(self, poll)

    def _hear(self, output: str) -> None:
        """Take the counts of copies in other processes. This one's own are counted already."""
        for token, *counts in map(str.split, output.splitlines()):
            if token != self._token and len(counts) == len(COUNTS):
                self._count(dict(zip(COUNTS, map(int, counts), strict=True)))

    def _count(self, counts: dict[str, int]) -> None:
        with self._lock:
            for name, count in counts.items():
                setattr(self, name, getattr(self, name) + count)


class _Connection(RemoteBot):
    """One caller's questions. Those after a fault come again, so it keeps their replies."""

    def __init__(self, player: Player, poll: Callable[[], object]) -> None:
        self._player, self._poll = player, poll
        self._pool = futures.ThreadPoolExecutor(player.concurrency, "senet")
        self._ahead: dict[tuple[Position, int], list[futures.Future[Move | str]]] = {}
        self._counts = collections.Counter[str]()
        self._is_closed = False

    def _answer(self, rules: Rules, rows: bytearray, actions: bytearray) -> None:
        asked = np.frombuffer(rows, plies.ROW)
        begun: collections.deque[tuple[tuple[Position, int], futures.Future[Move | str]]]
        begun = collections.deque()
        try:
            for done in range(len(asked)):
                # Enough to keep the threads busy behind a slow reply, and little to lose.
                for row in asked[done + len(begun) : done + 4 * self._player.concurrency]:
                    question = plies.position_of(row, rules), int(row["roll"])
                    begun.append((question, self._begin(question)))
                while not futures.wait([begun[0][1]], WAKE_SECONDS).done:
                    self._poll()
                if isinstance(move := begun.popleft()[1].result(), str):
                    raise IllegalMoveError(move)
                actions[done] = int(move)
        finally:
            for question, future in reversed(begun):
                if not future.cancel():
                    self._ahead.setdefault(question, []).append(future)

    def _begin(self, question: tuple[Position, int]) -> futures.Future[Move | str]:
        if len(moves := legal_moves(*question)) == 1:
            (forced := futures.Future[Move | str]()).set_result(moves[0])
            return forced
        if self._ahead.get(question):
            return self._ahead[question].pop()
        return self._pool.submit(self._choose, *question)

    def _choose(self, position: Position, roll: int) -> Move | str:
        """The move, or why the last reply was refused."""
        player, words, reason = self._player, prompt(position, roll), ""
        for attempt in range(player.retries + 1):
            self._count("retried" if attempt else "choices")
            if player.cache:
                name = player.name or player._cache_name
                reply = cached_reply(player.cache, name, words, self._call)
            else:
                reply = self._call(words)
            try:
                return parse(reply, position, roll)
            except IllegalMoveError as error:
                self._count("illegal")
                reason = str(error)
            words = second_prompt(words, reply, reason)
        return reason

    def _call(self, words: str) -> str:
        with self._player._seats:
            if self._is_closed:
                raise futures.CancelledError
            self._count("calls")
            reply = self._player.ask(words)
        if not isinstance(reply, str):
            raise wrong_type("what ask returns", "the reply's text, as a str", reply)
        return reply

    def _count(self, name: str) -> None:
        self._player._count({name: 1})
        with self._player._lock:
            self._counts[name] += 1

    def close(self) -> None:
        """Calls that are under way go on, so that what is paid for reaches the cache."""
        self._is_closed = True
        self._pool.shutdown(wait=False, cancel_futures=True)

    def _end(self) -> str:
        """A copy may be in another process, and sends its counts home as a line of output."""
        self.close()
        token, counts = self._player._token, (str(self._counts[name]) for name in COUNTS)
        return token and " ".join([token, *counts]) + "\n"
