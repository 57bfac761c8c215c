"""Reading a record, ours or Game::Senet's, by replaying it. docs/records.md has the format."""

import contextlib
import io
import re
from collections.abc import Iterator
from typing import Any, NamedTuple, TypeVar

from senet import _core
from senet._base.errors import RecordError, brief, unknown, wrong_type
from senet._base.files import StrPath, check_path
from senet._core import Game, Position, Rules
from senet._records.rules_text import read_number, read_rules, read_variant
from senet._records.write import FORMAT, Faces, faces_text, result_text, throw_faces

G = TypeVar("G", bound=Game)

# Twice the longest record that a Game can write.
MAX_CHARACTERS = 64 * 2**20
MAX_TAG_CHARACTERS = 8 * 2**20

TAGS = ("senet", "variant", "rules", "first", "position", "max_plies", "seed", "rolls", "result")

# These match lines in lower case, with single spaces. Backtracking in TAG would be quadratic.
TAG = re.compile(r"\[ ?(?P<name>\w++) ?(?P<value>[^\]]*+)\]")
# A format's number is short, so that [Senet 2024] is a title.
HEADING = re.compile(r"\[ ?(senet ?[0-9]{1,2} ?|variant (kendall|skyruk)\b[^\]]*+)\]")
NEAR_RULES = re.compile(
    r"[\[({] ?(?P<name>[a-z_-]++)( set)?[ :=\"]++(?P<set>[a-z-]++)\"?( \w+ ?=.*)? ?[\])}]?"
)
# What the other tags look like, to tell them from titles.
TAG_VALUES = {
    "first": "l|d|light|dark|throw",
    "position": r"[ld./ ]{30}.*",
    "max_plies": "[0-9]+",
    "seed": "( ?[0-9a-f] ?[0-9a-f])++",
    "rolls": "[0-9, ]+",
    "result": "(light|dark|draw) (home|count|resign|ply_cap)",
}
PLY = re.compile(
    r"(?P<number>[0-9]{1,9}) ?\. ?(?P<side>l|d|light|dark) ?(?P<roll>[0-9])"
    r"(?: (?P<faces>[01]{4}))? ?: ?(?P<move>.{1,40})"
)


class Tag(NamedTuple):
    line: int
    value: str


class Ply(NamedTuple):
    line: int
    side: str
    roll: int
    faces: str | None
    move: str


def load(cls: type[G], path: StrPath, *, skip_forced: bool = False) -> G:
    # A title may be in any encoding. Anywhere else, a replaced byte makes its line an error.
    with open(check_path(path), encoding="utf-8-sig", errors="replace") as file:
        return from_record(cls, file.read(MAX_CHARACTERS + 1), skip_forced=skip_forced)


def from_record(cls: type[G], text: str, *, skip_forced: bool = False) -> G:
    if not isinstance(text, str):
        raise wrong_type("a record", "a str (Game.load reads a file)", text)
    skip_forced = _core.check_flag(skip_forced, "skip_forced")
    if len(text) > MAX_CHARACTERS:
        raise RecordError(f"a record may have at most {MAX_CHARACTERS:,} characters")

    tags, plies = _scan(text)
    arguments = _arguments(tags, plies)
    with _at(tags.get("first") or next(iter(tags.values()))):
        game = cls(**arguments)
    _replay(game, plies)
    if result := tags.get("result"):
        with _at(result):
            _finish(game, result.value)
    if skip_forced:
        game._skip_forced()
    return game


@contextlib.contextmanager
def _at(tag: Tag) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise RecordError(str(error), tag.line) from None


def _scan(text: str) -> tuple[dict[str, Tag], list[Ply]]:
    """Sort the lines into tags and plies. What stands above the first of them is a title."""
    tags: dict[str, Tag] = {}
    plies: list[Ply] = []
    heading = next((number for number, _, line in _lines(text) if HEADING.fullmatch(line)), 0)
    for number, raw, line in _lines(text):
        if number < heading:
            if tag := _tag_among_titles(line, number):
                _add_tag(tags, tag["name"], Tag(number, tag["value"].strip()))
        elif ply := PLY.fullmatch(line):
            if int(ply["number"]) != len(plies) + 1:
                raise RecordError(f"expected ply {len(plies) + 1}, not {ply['number']}", number)
            if len(plies) == _core.MAX_PLIES_LIMIT:
                raise RecordError(f"a game may have at most {len(plies):,} plies", number)
            plies.append(Ply(number, ply["side"][0], int(ply["roll"]), ply["faces"], ply["move"]))
        elif (tag := TAG.fullmatch(line)) and (tags or _begins_record(tag)):
            _add_tag(tags, tag["name"], Tag(number, tag["value"].strip()))
        elif tags or plies:
            expected = "a [tag], or a ply such as '1. l 2: 8-10'"
            raise RecordError(f"expected {expected}, not {brief(raw.strip())}", number)
    if "senet" not in tags and "variant" not in tags:
        first = min([tag.line for tag in tags.values()] + [ply.line for ply in plies], default=1)
        raise RecordError(f"a record is UTF-8 text that begins with [senet {FORMAT}]", first)
    return tags, plies


def _lines(text: str) -> Iterator[tuple[int, str, str]]:
    """Each line that says something: its number, as it was written, and tidied."""
    for number, raw in enumerate(io.StringIO(text.removeprefix("\ufeff"), newline=None), 1):
        if len(raw) > MAX_TAG_CHARACTERS:
            raise RecordError(f"a line may have at most {MAX_TAG_CHARACTERS:,} characters", number)
        if line := " ".join(raw.partition("#")[0].lower().split()):
            yield number, raw, line


def _tag_among_titles(line: str, number: int) -> re.Match[str] | None:
    """Above the heading, whatever is not a valid tag is a title, unless it nearly names rules."""
    if tag := TAG.fullmatch(line):
        name, value = tag["name"], tag["value"].strip()
        if name in ("rules", "variant") and value.partition(" ")[0] in _core.RULE_SETS:
            return tag
        if name in TAG_VALUES and re.fullmatch(TAG_VALUES[name], value):
            return tag
    near = NEAR_RULES.fullmatch(line[:200])
    if near and near["set"] in _core.RULE_SETS:
        import difflib

        if difflib.get_close_matches(near["name"], ("rules", "variant"), cutoff=0.7):
            advice = f"write [rules {near['set']}], or put # before a title"
            raise RecordError(f"{brief(line)} is nearly a tag: {advice}", number)
    return None


def _begins_record(tag: re.Match[str]) -> bool:
    """Whether this is a tag of ours, rather than a title in brackets."""
    return tag["name"] in TAGS and (tag["name"] != "senet" or tag["value"][:1].isdigit())


def _add_tag(tags: dict[str, Tag], name: str, tag: Tag) -> None:
    with _at(tag):
        if name not in TAGS:
            raise ValueError(unknown("tag", name, TAGS))
        if name in tags:
            raise ValueError(f"a second [{name}]: a record holds one game")
        if name == "senet" and (version := read_number(tag.value, "the format")) != FORMAT:
            advice = "is from a newer release: upgrade senet" if version else "does not exist"
            raise ValueError(f"format {version} {advice}")
        tags[name] = tag
        if "variant" in tags and ("rules" in tags or "senet" in tags):
            raise ValueError("[variant] is Game::Senet's, and does not go with [senet] or [rules]")


def _arguments(tags: dict[str, Tag], plies: list[Ply]) -> dict[str, Any]:
    """The arguments of the Game, each checked at its own line."""
    arguments: dict[str, Any] = {}
    for name in TAGS:
        if tag := tags.get(name):
            with _at(tag):
                arguments |= _read_tag(name, tag.value, arguments, tags)
    if "seed" not in arguments and "rolls" not in arguments:
        if arguments.get("first") == "throw" and plies and plies[0].side == "d":
            advice = "so the record needs [seed], or [rolls] with the contest's throws in front"
            raise RecordError(f"dark won the opening contest, {advice}", plies[0].line)
        # _check_ply names a bad roll.
        rolls = dict(Rules(arguments.get("rules")).rolls)
        arguments["rolls"] = [ply.roll if ply.roll in rolls else 1 for ply in plies]
    if "first" not in arguments and "position" not in arguments and plies:
        arguments["first"] = "dark" if plies[0].side == "d" else "light"
    return arguments


def _read_tag(name: str, value: str, known: dict[str, Any], tags: dict[str, Tag]) -> dict[str, Any]:
    match name:
        case "rules":
            return {"rules": read_rules(value)}
        case "variant":
            return {"rules": read_variant(value)}
        case "first":
            return {"first": {"l": "light", "d": "dark"}.get(value, value)}
        case "position":
            position = Position.parse(value, known.get("rules"))
            stated = tags.get("rules") or tags.get("variant")
            if stated and "pieces" in stated.value and position.rules != known["rules"]:
                raise ValueError("the position's number of pieces is not that of the rules")
            return {"position": position, "rules": position.rules}
        case "max_plies":
            return {
                name: _core.check_whole(read_number(value, name), name, 1, _core.MAX_PLIES_LIMIT)
            }
        case "seed":
            if not re.fullmatch(r"[0-9a-f ]+", value) or len(value.replace(" ", "")) % 2:
                raise ValueError(f"a seed is written as pairs of hex digits, not {brief(value)}")
            return {"seed": _core.check_seed(bytes.fromhex(value.replace(" ", "")))}
        case "rolls":
            words = value.replace(",", " ").split()
            rules = known.get("rules")
            return {
                "rolls": [_core.check_roll(read_number(word, "a roll"), rules) for word in words]
            }
    return {}


def _replay(game: Game, plies: list[Ply]) -> None:
    """Play the plies. After an opening contest the game has made the first by itself."""
    opened = bool(game.opening_rolls)
    for index, ply in enumerate(plies):
        try:
            if index == 0 and opened:
                _check_opening(game, ply)
            else:
                _check_throw(game, ply)
                game.play(ply.move)
        except ValueError as error:
            raise RecordError(str(error), ply.line) from None


def _check_ply(ply: Ply, rules: Rules, side: str, roll: int, faces: Faces | None) -> None:
    _core.check_roll(ply.roll, rules)
    if ply.side != side[0]:
        raise ValueError(f"it is {side}'s turn")
    if ply.roll != roll:
        raise ValueError(f"this throw is a roll of {roll}, not {ply.roll}")
    if ply.faces and faces and ply.faces != faces_text(faces):
        raise ValueError(f"the seed throws {faces_text(faces)} here, not {ply.faces}")
    if ply.faces:
        usual = rules._faces(roll)
        if usual is None:
            raise ValueError(f"these rules throw a die, which has no faces: leave out {ply.faces}")
        if ply.faces.count("1") != sum(usual):
            raise ValueError(f"the faces {ply.faces} are no roll of {roll}")
    if ply.move.isdigit():
        raise ValueError(f"the move {ply.move} has no target: is the line cut short?")


def _check_throw(game: Game, ply: Ply) -> None:
    if game.is_over:
        raise ValueError("the game is already over")
    if game.roll is None:
        raise ValueError("[rolls] has run out, and there is no [seed] for the later throws")
    _check_ply(ply, game.rules, str(game.turn), game.roll, game.faces)


def _check_opening(game: Game, ply: Ply) -> None:
    number, opening = len(game.opening_rolls) - 1, game.history[0]
    [faces] = throw_faces(game, [number])
    _check_ply(ply, game.rules, str(game.start.turn), opening.roll, faces)
    if game.start.move(opening.roll, ply.move) != opening:
        raise ValueError(f"after the opening contest the first move is {opening}")


def _finish(game: Game, result: str) -> None:
    results = [f"{side} {end}" for end in ("home", "count", "resign") for side in ("light", "dark")]
    results += ["draw count", "draw ply_cap"]
    if result not in results:
        raise ValueError(unknown("result", result, results))
    if result.endswith("resign") and not game.is_over:
        game.resign("dark" if result.startswith("light") else "light")
    if not game.is_over:
        raise ValueError(f"the result is {result!r}, but the game is not over")
    if result != result_text(game):
        raise ValueError(f"the result is {result!r}, but the moves give {result_text(game)!r}")
