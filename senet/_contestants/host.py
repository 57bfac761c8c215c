"""The process of a Python contestant.

A request is a line, with a count and the rules. That many plies stand in the shared memory, and
each action is written there as it is chosen, so the parent sees which ply hangs or crashes. The
reply is a line of JSON: null, or a fault's kind, message and traceback.
"""

import contextlib
import functools
import io
import json
import os
import sys

from senet import _core
from senet._contestants import loading, system
from senet._matches.faults import describe
from senet._play import plies
from senet._records.rules_text import read_rules

CAPACITY = 1024  # plies: their actions, and then their rows
SHARED_BYTES = CAPACITY * (1 + plies.ROW.itemsize)


def main(memory: str, path: str, name: str) -> None:
    shared = memoryview(system.open_shared_memory(memory, SHARED_BYTES))
    with open(os.dup(0)) as requests, open(os.dup(1), "w", buffering=1) as replies:
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(line_buffering=True, encoding="utf-8", errors="replace")
        sys.argv[:] = [path]
        rules_of = functools.cache(read_rules)
        try:
            bot = loading.bot_in(loading.run_file(path), name or None, os.path.basename(path))
            replies.write("null\n")
            for request in requests:
                number, _, rules = request.strip().partition(" ")
                count = int(number)
                rows = shared[CAPACITY : CAPACITY + count * plies.ROW.itemsize]
                _core.answer(bot, (rules_of(rules), count, rows), shared[:count], 0, True, None)
                _flush()
                replies.write("null\n")
        except BaseException as error:
            fault = describe(error)
            _flush()
            replies.write(f"{json.dumps(fault)}\n")


def _flush() -> None:
    with contextlib.suppress(Exception):  # the bot may have closed or replaced it
        sys.stdout.flush()
