"""The rules in force, in a player's words, for the widget and the terminal."""

from senet._core import Position, Rules
from senet._records.narration import WATER, dice_name, listed

HOUSE_NAMES = {15: "Rebirth", 26: "Beauty", WATER: "The Water"}
HOUSE_NAMES |= {28: "Three Truths", 29: "Re-Atum", 30: "The last house"}

HITS = {
    "swap": ("Swaps", "swapped", "the two change places"),
    "start": ("Hits", "hit", "it starts again, on the lowest empty house"),
    "remove": ("Captures", "captured", "it is captured: it leaves the game"),
}

# Of a piece in the water.
FATES = {
    "rebirth": "goes back to Rebirth.",
    "start": "starts again, on the lowest empty house.",
    "choice": (
        "stays, and none of your others may move. A 4 bears it off. With any other roll, take "
        "it to Rebirth or pass and try again; you earn no extra throw. The water holds one "
        "piece, which cannot be hit."
    ),
    "throw": (
        "waits, and cannot be hit, while your others play on. A 1, 2 or 3 can take it to "
        "Rebirth, and a 4 bears it off. If the water is taken, a piece that falls goes "
        "straight to Rebirth."
    ),
}


def marked_houses(rules: Rules) -> tuple[int, ...]:
    """The named houses, without those that these rules treat as any other."""
    special = {*rules.safe, *rules.must_leave, WATER, 28, 29, 30}
    if _has_rebirth(rules):
        special.add(15)
    if rules.overshoot != "free" or rules.throw_on_26:
        special.add(26)
    return tuple(house for house in HOUSE_NAMES if house in special)


def house_name(house: int, rules: Rules) -> str:
    return "Dry land" if house == WATER and rules.water == "none" else HOUSE_NAMES[house]


def describe_rules(rules: Rules) -> list[tuple[str, str]]:
    """How to play under these rules: headings and paragraphs."""
    paragraphs = [
        ("The aim", _aim(rules)),
        (f"The {dice_name(rules)}", _throws(rules)),
        (HITS[rules.hit][0], _hits(rules)),
        ("Walls", _walls(rules)),
        ("Moving on", _must_leave(rules)),
        ("The last three houses", _last_houses(rules)),
        ("No way forward", _stuck(rules)),
    ]
    return [(heading, words) for heading, words in paragraphs if words]


def describe_houses(rules: Rules) -> dict[int, str]:
    """What each marked house does under these rules."""
    said = {15: _rebirth(rules), 26: _beauty(rules), WATER: _water(rules)}
    onward = " A smaller roll moves it on." if rules.end_houses in ("advance", "free") else ""
    for house in (28, 29, 30):
        said[house] = f"{_exit(house, rules)} bears the piece off.{onward if house < 30 else ''}"
    return {house: said[house] for house in marked_houses(rules)}


def _has_rebirth(rules: Rules) -> bool:
    return rules.water not in ("start", "none") or rules.end_houses == "return"


def _exit(house: int, rules: Rules) -> str:
    """The rolls that bear a lone piece off from `house`, as the engine plays them; or empty."""
    alone = Position([house], [1], rules=rules)
    rolls = [roll for roll, _ in rules.rolls if alone.legal_moves(roll)[-1].is_off]
    if len(rolls) == len(rules.rolls):
        return "Any roll"
    return f"A {rolls[0]}{' or more' if rolls[1:] else ''}" if rolls else ""


def _aim(rules: Rules) -> str:
    yours = "your piece" if rules.pieces == 1 else "all your pieces"
    words = f"Be the first to bear {yours} off the end of the S-shaped track."
    if rules.hit == "remove":
        words = (
            "Bear your pieces off the end of the S-shaped track, and capture the enemy's. The game "
            "ends when either side has none on the board. Whoever has lost fewer wins; equal "
            "losses draw."
        )
    if rules.clear_first_row or rules.clear_second_row:
        first, last = 1 if rules.clear_first_row else 11, 20 if rules.clear_second_row else 10
        words += f" None may leave while you have a piece on {first} to {last}."
    return words


def _throws(rules: Rules) -> str:
    words = f"Count the light faces; none counts as {rules.rolls[-1][0]}."
    if rules.dice == "d4":
        words = "It shows 1 to 4, each as often."
    words += " Move one piece forward by exactly that many houses, never onto your own."
    if rules.again:
        return f"{words} After a {listed(rules.again, 'or')} you throw again."
    return f"{words} No roll earns another throw."


def _hits(rules: Rules) -> str:
    _, done, effect = HITS[rules.hit]
    words = f"Land on an enemy piece and {effect}."
    if rules.protection:
        words += f" A piece with a friend on the next house, before or behind, cannot be {done}."
    if rules.safe:
        words += f" A piece on {listed(rules.safe, 'or')} is safe."
    return words


def _walls(rules: Rules) -> str:
    if not rules.blockade:
        return ""
    words = f"{rules.blockade} or more pieces in a row make a wall that the enemy cannot pass."
    if not rules.end_blockade:
        words += (
            f" Pieces on {28 if rules.water in ('rebirth', 'start') else 27} to 30 do not count."
        )
    return words


def _must_leave(rules: Rules) -> str:
    if not rules.must_leave:
        return ""
    houses = listed(rules.must_leave, "or")
    return f"If a piece of yours on {houses} can go forward, no piece elsewhere may move."


def _last_houses(rules: Rules) -> str:
    falls = (
        "falls back to 27, which must be empty" if rules.water == "none" else "falls in the water"
    )
    words = {
        "same": "",
        "victim": f"A piece that is hit on 28 to 30 {falls}.",
        "mover": f"Land on any piece on 28 to 30, even your own, and it stays: the mover {falls}.",
    }[rules.end_hit]
    if rules.end_houses == "return":
        words += (
            " A piece on 28 to 30 gets one chance: if your next throw leaves it there, it goes "
            "back to Rebirth."
        )
    return words.strip()


def _stuck(rules: Rules) -> str:
    words = "With no move forward you pass."
    if rules.backward:
        words = (
            "With no move forward you must go backward, from any house up to "
            f"{26 if rules.backward_from_26 else 25}"
            f"{'' if rules.backward_hits else ', onto an empty house'}. "
            "With no move either way you pass."
        )
    if rules.again and not rules.throw_after_pass:
        words += " A pass always ends your turn."
    return words


def _privileges(house: int, rules: Rules) -> str:
    """What sets a house apart when its own rule is not in force."""
    does = ["is safe"] * (house in rules.safe) + ["must move on"] * (house in rules.must_leave)
    return f"A piece here {listed(does)}." if does else ""


def _rebirth(rules: Rules) -> str:
    if not _has_rebirth(rules):
        return _privileges(15, rules)
    places = ["the water"] * (rules.water in ("rebirth", "throw"))
    places += ["28 to 30"] * (rules.end_houses == "return")
    words = ""
    if places:
        words = (
            f"A piece from {listed(places, 'or')} starts again here, or on the nearest empty "
            "house before it."
        )
    if rules.water == "choice":
        words += " A piece may leave the water for this house, if it is empty."
    return words.strip()


def _beauty(rules: Rules) -> str:
    falls = "lands on 27" if rules.water == "none" else "falls in the water"
    words = {
        "forbidden": "Every piece must stop here.",
        "water": f"Every piece must stop here; one that overshoots {falls}.",
        "stop": "Every piece must stop here; from 25 any roll does.",
        "free": f"No piece has to stop here. {_privileges(26, rules)}".strip(),
    }[rules.overshoot]
    if rules.throw_on_26:
        words += " Moving up to it earns another throw."
    if roll := _exit(26, rules):
        words += f" {roll} then bears {'the piece' if rules.overshoot == 'free' else 'it'} off."
    return words


def _water(rules: Rules) -> str:
    if rules.water == "none":
        return (
            f"There is no water. {_exit(WATER, rules)} bears the piece off. "
            "A smaller roll moves it on."
        )
    piece = "A 1 from 26 ends here, and the piece"
    if rules.overshoot == "free":
        piece = "A piece that lands here"
    return f"{piece} {FATES[rules.water]}"
