"""Finding the move in a model's reply. What is found is then read by the engine's own grammar."""

import bisect
import contextlib
import re
from typing import NamedTuple

from senet._base.errors import IllegalMoveError, wrong_type
from senet._core import Move, Position
from senet._records.narration import listed, spell
from senet.text._prompt import legal_moves

_HOUSE = r"(?:house |square )?\d{1,2}(?!\d|[.,]\d)"
_MARKS = r"[*_`]{0,4}"
_MOVE = re.compile(
    rf"(?<![\d.])(?:{_HOUSE}{_MARKS} ?(?:-{{1,2}}>?|[\u2010-\u2015\u2212\u2192>x]|=>|to) ?{_MARKS}"
    rf"(?:{_HOUSE}|off\b|(?:the )?water\b)|{_HOUSE} (?:off|into the water)\b)"
    rf"|\bbear(?:ing)? off (?:[a-z]{{2,5}} ){{0,3}}{_HOUSE}"
    # These count only where they are plainly the answer.
    rf"|(?P<bare>(?<![\d.]){_HOUSE}|\bpass\b)"
)
_FILLER = (
    r"(?:[\s*_`\"'\u201c\u201d\u2018\u2019\[({<$:=]"
    r"|\b(?:is|be|will|would|to|the|my|move|play|piece|on|at|from)\b)*$"
)
# Each of these ends where a move begins.
_LABEL = re.compile(
    rf"(?:\b(?:move|answer|action|choice)[*_`\"' ]{{0,4}}[:=]|<(?:move|answer)>|\\boxed){_FILLER}"
)
_DECISION = re.compile(
    r"(?:(?<!if )(?<!when )(?<!after )\b(?:i|we)(?:['\u2019](?:ll|d)| will| would| should)?"
    r" (?:play|choose|pick|select|move|go with|prefer)"
    rf"|\b(?:best|my|final|the) (?:move|answer|choice|option) (?:here )?is){_FILLER}"
)
_REJECTION = re.compile(rf"(?:\b(?:not|than|avoid|over|instead of|never)|n't){_FILLER}")
_EMPHASIS = re.compile(r"(?:\*\*|__|`|\[) ?(?:move:? )?$")
_LIST_ITEM = re.compile(r" ?(?:[-*\u2022]|\d{1,2}[.)]) ")
_SENTENCE_START = re.compile(r"\n|(?<=[.!?]) ")
_WORD = re.compile(r"[a-z\d]")
CONTEXT = 60  # characters before a move that tell what is said of it


class _Mention(NamedTuple):
    text: str
    before: str
    sentence: int
    is_bare: bool  # a house by itself, or "pass"
    is_alone: bool  # the whole of its sentence
    is_listed: bool  # it opens its line, or an item of a list


def parse(reply: str, position: Position, roll: int) -> Move:
    """The move that a reply chooses, however much it reasons before or after that.

    The last answer with a label such as "Move:" decides. Without one it is the last move that the
    reply says it plays, or that stands alone or in bold, and failing that the one that it ends on.

    A reply with no clear choice, or an illegal one, is an `IllegalMoveError`, which is a
    ValueError. Its message can go back to the model.
    """
    moves = legal_moves(position, roll)
    if not isinstance(reply, str):
        raise wrong_type("reply", "a str", reply)
    text = _tidied(reply)
    with contextlib.suppress(IllegalMoveError):
        if len(text) < CONTEXT:
            return position.move(roll, text)
    chosen = {mention.text for mention in _choices(_mentions(text), position)}
    if len({_meaning(each, position, roll) for each in chosen}) == 1:
        return position.move(roll, min(chosen))
    trouble = "names several moves, and chooses none" if chosen else "names no move"
    options = listed([spell(move) for move in moves], "or")
    raise IllegalMoveError(f"The reply {trouble}. With a {roll}, you may play {options}.")


def _tidied(reply: str) -> str:
    """In small letters, with single spaces, and without a model's private reasoning."""
    text = re.split(r"</think(?:ing)?>", reply.lower())[-1]
    text = re.split(r"<think(?:ing)?>", text)[0]  # it was cut off before its answer
    text = re.sub(r"\\(?:rightarrow|to)\b", "-", re.sub(r"\\(?:text|math)[a-z]{0,3}", "", text))
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.splitlines())))


def _mentions(text: str) -> list[_Mention]:
    lines = [0, *(found.end() for found in re.finditer("\n", text))]
    sentences = [0, *(found.end() for found in _SENTENCE_START.finditer(text)), len(text)]
    mentions = []
    for found in _MOVE.finditer(text):
        start, end = found.span()
        line, sentence = (bisect.bisect(starts, start) - 1 for starts in (lines, sentences))
        opens = not _WORD.search(text, max(sentences[sentence], start - CONTEXT), start)
        closes = not _WORD.search(text, end, min(sentences[sentence + 1], end + CONTEXT))
        is_item = bool(_LIST_ITEM.match(text, lines[line]))
        is_listed = is_item or (opens and sentences[sentence] == lines[line])
        before = text[max(0, start - CONTEXT) : start]
        is_alone = opens and closes and not is_item and "?" not in text[end : end + 3]
        where = sentence, bool(found["bare"]), is_alone, is_listed
        mentions.append(_Mention(_spelled(found[0]), before, *where))
    return mentions


def _spelled(words: str) -> str:
    """A mention as the engine's grammar has it."""
    parts = re.findall(r"\d+|off|water|pass", words)
    return "-".join(parts[::-1] if parts[0] == "off" else parts)


def _choices(mentions: list[_Mention], position: Position) -> list[_Mention]:
    """Those that could be the reply's answer."""
    if labelled := [each for each in mentions if _LABEL.search(each.before)]:
        return _with_alternatives(labelled[-1], mentions)
    houses = {str(house) for house in position.houses(position.turn)}
    named = [
        each
        for each in mentions
        if not each.is_bare
        and each.text.partition("-")[0] in houses
        and not _REJECTION.search(each.before)
    ]
    decided = [each for each in mentions if _DECISION.search(each.before)]
    alone = [each for each in mentions if each.is_alone]
    if len({each.text for each in alone}) == 1:
        decided = sorted(decided + alone, key=lambda each: each.sentence)
    stressed = [
        each
        for each in mentions
        if _EMPHASIS.search(each.before) and not _REJECTION.search(each.before)
    ]
    stressed = [each for each in stressed if not each.is_bare or each.text == "pass"]
    last = [each for each in named if each.sentence == named[-1].sentence]
    if last and last[-1].is_listed:  # the end of a list is no conclusion
        last = named
    if len({each.text for each in stressed}) > 1:
        stressed = [each for each in stressed if last and each.sentence >= last[0].sentence]
    if decided and not (len(stressed) == 1 and stressed[0].sentence > decided[-1].sentence):
        return _with_alternatives(decided[-1], mentions)
    return stressed or last


def _with_alternatives(answer: _Mention, mentions: list[_Mention]) -> list[_Mention]:
    """An answer such as "Move: 3-5 or 12-14" is two."""
    others = (each for each in mentions if each.sentence == answer.sentence and not each.is_bare)
    return [answer, *(each for each in others if each.before.endswith(" or "))]


def _meaning(text: str, position: Position, roll: int) -> Move | str:
    """One move may have several spellings."""
    try:
        return position.move(roll, text)
    except IllegalMoveError:
        return text
