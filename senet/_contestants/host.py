"""The process of a Python contestant.

A request is a line, with a verb, a count and the rules. That many plies stand in the shared memory.
For TIMED and UNTIMED, each action is written there as it is chosen, so the parent sees which ply
hangs or crashes. For ASSESS, a figure for each action is. The reply is a line of JSON: null, or a
fault's kind, message and traceback. Lines that begin with `#` may come before it: LEARNING, those
of ASSESSMENTS, and those of `file_use`.
"""

import contextlib
import functools
import importlib
import io
import json
import os
import sys

import numpy as np

from senet._contestants import answers, file_use, python_bots, system
from senet._core import ACTION_COUNT
from senet._matches.faults import describe
from senet._networks import cache
from senet._play import plies
from senet._play.bots import Bot
from senet._records.rules_text import read_rules

TIMED, UNTIMED, ASSESS = "timed", "untimed", "assess"
CAPACITY, MOST_ASSESSED = 1024, 256  # plies in a request
# The shared memory has the plies' actions, then their rows, and then the assessments as float64.
ASSESSMENTS_START = CAPACITY * (1 + plies.ROW.itemsize)
SHARED_BYTES = ASSESSMENTS_START + MOST_ASSESSED * ACTION_COUNT * 8
# One of these comes after loading, if the bot can assess moves.
ASSESSMENTS: dict[str, answers.Assessment] = {"#values": "values", "#chances": "chances"}
# Comes again and again while the bot's `Agent("expert")` learns house rules, or waits for another
# process to. That happens once for all bots, so it is not counted against this one.
LEARNING = "#learning"


def main(memory: str, root: str, is_shared: str, source: str, name: str) -> None:
    """`source` is the bot's file or module, and `root` the top folder of its submission.

    is_shared: "True" or "False", as `Launch.is_folder_shared` has it.
    """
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
            bot = _load(root, is_shared == "True", source, name)
        except BaseException as error:
            reply(error)
            return
        if assessment := answers.assessment_of(bot):
            replies.write(f"#{assessment}\n")
        reply()
        for request in requests:
            verb, count, rules = request.strip().split(" ", 2)
            rows = np.frombuffer(shared, plies.ROW, int(count), CAPACITY)
            try:
                if verb == ASSESS:
                    table = answers.assess(bot, rules_of(rules), rows).tobytes()
                    shared[ASSESSMENTS_START : ASSESSMENTS_START + len(table)] = table
                else:
                    answers.choose(bot, rules_of(rules), rows, shared[: len(rows)], verb == TIMED)
            except BaseException as error:
                reply(error)
            else:
                reply()


def _load(root: str, is_shared: bool, source: str, name: str) -> Bot:
    sys.argv[:] = [source]
    sys.path.insert(len(sys.path) if is_shared else 0, root)
    if python_bots.is_python(source):
        module = python_bots.import_as_main(source)
    else:
        module = importlib.import_module(source)
    return python_bots.bot_in(module, name or None, os.path.basename(source))
