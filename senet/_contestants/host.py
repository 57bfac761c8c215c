"""The process of a Python contestant.

A request is a line, with a count and the rules. That many plies stand in the shared memory, and
each action is written there as it is chosen, so the parent sees which ply hangs or crashes. The
reply is a line of JSON: null, or a fault's kind, message and traceback. Lines that begin with `#`
may come before it: LEARNING, and those of `file_use`.
"""

import contextlib
import functools
import importlib
import io
import json
import os
import sys

from senet import _core
from senet._contestants import file_use, python_bots, system
from senet._matches.faults import describe
from senet._networks import cache
from senet._play import plies
from senet._play.bots import Bot
from senet._records.rules_text import read_rules

CAPACITY = 1024  # plies: their actions, and then their rows
SHARED_BYTES = CAPACITY * (1 + plies.ROW.itemsize)
# Comes again and again while the bot's `Agent("expert")` learns house rules, or waits for another
# process to. That happens once for all bots, so it is not counted against this one.
LEARNING = "#learning"


def main(memory: str, root: str, source: str, name: str) -> None:
    """`source` is the bot's file or module, and `root` the top folder of its submission."""
    shared = memoryview(system.open_shared_memory(memory, SHARED_BYTES))
    with (
        open(os.dup(0)) as requests,
        open(os.dup(1), "w", buffering=1) as replies,
        cache.in_task(lambda: replies.write(f"{LEARNING}\n")),
    ):
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(line_buffering=True, encoding="utf-8", errors="replace")

        def reply(error: BaseException | None = None) -> None:
            with contextlib.suppress(Exception):  # the bot may have closed or replaced it
                sys.stdout.flush()
            with watcher.paused():  # a traceback reads the sources
                fault = None if error is None else describe(error)
            replies.write(f"{json.dumps(fault)}\n")

        watcher, rules_of = file_use.Watcher(replies.fileno()), functools.cache(read_rules)
        try:
            bot = _load(root, source, name)
        except BaseException as error:
            reply(error)
            return
        reply()
        for request in requests:
            number, _, rules = request.strip().partition(" ")
            count = int(number)
            rows = shared[CAPACITY : CAPACITY + count * plies.ROW.itemsize]
            try:
                _core.answer(bot, (rules_of(rules), count, rows), shared[:count], 0, True, None)
            except BaseException as error:
                reply(error)
            else:
                reply()


def _load(root: str, source: str, name: str) -> Bot:
    sys.argv[:] = [source]
    sys.path.insert(0, root)
    if python_bots.is_python(source):
        module = python_bots.import_as_main(source)
    else:
        module = importlib.import_module(source)
    return python_bots.bot_in(module, name or None, os.path.basename(source))
