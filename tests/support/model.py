"""The rules of docs/rules.md and docs/rule-sets.md in slow, plain Python.

It is the independent check on the engine, and shares nothing with the package. Rules are a dict of
every field. A state is (light's houses, dark's houses, the side to throw, the pieces that light and
dark have lost).
"""

OFF = 31
END = {28, 29, 30}
STICKS = {1: 4 / 16, 2: 6 / 16, 3: 4 / 16, 4: 1 / 16}
DICE = {
    "sticks": STICKS | {5: 1 / 16},
    "sticks6": STICKS | {6: 1 / 16},
    "d4": dict.fromkeys(STICKS, 1 / 4),
}
CLASSIC = {
    "dice": "sticks", "again": [1, 4, 5], "hit": "swap", "backward_hits": True, "end_hit": "same",
    "water": "rebirth", "must_leave": [], "throw_on_26": False, "clear_second_row": False,
}  # fmt: skip


def odds(rules):
    return DICE[rules["dice"]]


def random_fields(rng, most_pieces=7):
    """Classic rules."""
    dry = [house for house in range(1, 31) if house != 27]
    safe = [[], [28, 29], [15, 26, 28, 29, 30], rng.sample(dry, rng.randint(1, 12))]
    flags = "protection backward backward_from_26 clear_first_row end_blockade throw_after_pass"
    return (
        CLASSIC
        | {name: rng.random() < 0.6 for name in flags.split()}
        | {
            "pieces": rng.randint(1, most_pieces),
            "blockade": rng.choice([0, 2, 3]),
            "safe": rng.choice(safe),
            "overshoot": rng.choice(["forbidden", "water"]),
            "end_houses": rng.choice(["wait", "advance"]),
            "exit_30": rng.choice(["exact", "any"]),
        }
    )


def any_fields(rng, most_pieces=10):
    """Rules of any family."""
    rules = random_fields(rng, most_pieces) | {
        "dice": rng.choice(list(DICE)),
        "overshoot": rng.choice(["forbidden", "water", "stop", "free"]),
        "end_houses": rng.choice(["wait", "advance", "return", "free"]),
        "hit": rng.choice(["swap", "start", "remove"]),
        "end_hit": rng.choice(["same", "victim", "mover"]),
        "water": rng.choice(["rebirth", "start", "none", "choice", "throw"]),
        "must_leave": rng.choice([[], [], [26], [15, 25, 28, 29]]),
        "backward_hits": rng.random() < 0.6,
        "throw_on_26": rng.random() < 0.4,
        "clear_second_row": rng.random() < 0.3,
    }
    rules["again"] = [roll for roll in odds(rules) if rng.random() < 0.5]
    for field in ("safe", "must_leave"):
        if rules["water"] == "none" and rng.random() < 0.3:
            rules[field] = [*rules[field], 27]
    return rules


def random_state(rng, rules):
    """Often crowded into part of the track, where pairs, walls and the last houses matter."""
    pieces = rules["pieces"]
    track = [h for h in range(1, 31) if h != 27 or rules["water"] not in ("rebirth", "start")]
    counts = rng.randint(1, pieces), rng.randint(1, pieces)
    length = rng.choice([len(track), sum(counts) + 1, sum(counts) + 4])
    first = rng.choice([0, len(track) - length, rng.randint(0, len(track) - length)])
    houses = rng.sample(track[first : first + length], sum(counts))
    if sum(counts) > 16 and rng.random() < 0.5:  # with no room on 1-15
        houses = [*range(1, 16), *rng.sample(track[-9:], sum(counts) - 15)]
        rng.shuffle(houses)
    if rng.random() < 0.2:
        houses.sort(reverse=rng.random() < 0.5)
    lost = tuple(rng.randint(0, pieces - n) if rules["hit"] == "remove" else 0 for n in counts)
    return frozenset(houses[: counts[0]]), frozenset(houses[counts[0] :]), rng.randrange(2), lost


def blockades(rules, side):
    counted = {house for house in side if rules["end_blockade"] or house < 27}
    found = set()
    for first in counted:
        run = set(range(first, first + rules["blockade"]))
        if run <= counted:
            found |= run
    return found


def protected(rules, side):
    return {h for h in side if rules["protection"] and (h - 1 in side or h + 1 in side)}


def lowest_empty(occupied):
    return min(set(range(1, 31)) - occupied)


def rebirth_house(occupied):
    return max(set(range(1, 16)) - occupied, default=None) or lowest_empty(occupied)


def after_fall(rules, occupied):
    """Where a piece that falls goes, or None if that bars the move."""
    if rules["water"] == "start":
        return lowest_empty(occupied)
    if rules["water"] != "rebirth" and 27 not in occupied:
        return 27
    return rebirth_house(occupied) if rules["water"] in ("rebirth", "throw") else None


def forward_destination(rules, house, roll):
    target = house + roll
    if house <= 25 and target > 26 and rules["overshoot"] != "free":
        if rules["overshoot"] == "stop" and house == 25:
            return 26
        return 27 if rules["overshoot"] == "water" else None
    if target == 31 or (house == 30 and rules["exit_30"] == "any"):
        return OFF
    if target > 31:
        return OFF if rules["end_houses"] == "free" else None
    return target if house < 28 or rules["end_houses"] in ("advance", "free") else None


def locked_row(rules, mine):
    if rules["clear_first_row"] and min(mine) <= 10:
        return "first_row"
    return "second_row" if rules["clear_second_row"] and mine & set(range(11, 21)) else None


def is_swimming(rules, house):
    return house == 27 and rules["water"] in ("choice", "throw")


def swim(rules, mine, theirs, roll):
    """As `attempt`, for a piece that waits in the water."""
    if roll == 4 and not locked_row(rules, mine):
        return OFF, None
    if rules["water"] == "choice":
        return "house_taken" if 15 in mine | theirs else (15, None)
    if roll < 4:
        return rebirth_house(mine | theirs), None
    return locked_row(rules, mine) if roll == 4 else "no_exit"


def attempt(rules, mine, theirs, house, aim):
    """The reason that bars a move which the track allows; or where the piece ends, with where
    an enemy that it hits goes: a house, "captured", or None if there is no hit."""
    occupied = mine | theirs
    if aim == OFF and locked_row(rules, mine):
        return locked_row(rules, mine)
    if any(min(house, aim) < wall < max(house, aim) for wall in blockades(rules, theirs)):
        return "blockade"
    sunk = after_fall(rules, occupied)
    overshoots = house < 26 and rules["overshoot"] == "water"
    drowns = aim == 27 and (rules["water"] != "none" or overshoots)
    if drowns or (aim in END & occupied and rules["end_hit"] == "mover"):
        return (sunk, None) if sunk else "house_taken"
    if aim in mine:
        return "own_piece"
    if aim not in theirs:
        return aim, None
    if aim in rules["safe"]:
        return "safe_house"
    if aim in protected(rules, theirs):
        return "protected"
    if aim < house and not rules["backward_hits"]:
        return "house_taken"
    if aim in END and rules["end_hit"] == "victim":
        return (aim, sunk) if sunk else "house_taken"
    refuges = {"swap": house, "start": lowest_empty(occupied - {house}), "remove": "captured"}
    return aim, refuges[rules["hit"]]


def forward(rules, mine, theirs, house, roll):
    if is_swimming(rules, house):
        return swim(rules, mine, theirs, roll)
    if aim := forward_destination(rules, house, roll):
        return attempt(rules, mine, theirs, house, aim)
    return "must_land_26" if house < 26 else "no_exit"


def backward(rules, mine, theirs, house, roll):
    if not (rules["backward"] and roll < house <= (26 if rules["backward_from_26"] else 25)):
        return "no_backward"
    return attempt(rules, mine, theirs, house, house - roll)


def is_frozen(rules, mine):
    return rules["water"] == "choice" and 27 in mine


def possible(way, rules, mine, theirs, roll):
    tries = {house: way(rules, mine, theirs, house, roll) for house in sorted(mine)}
    return {house: end for house, end in tries.items() if not isinstance(end, str)}


def destinations(rules, mine, theirs, roll):
    """{origin: what `attempt` gives} of the legal moves, and whether they go forward."""
    ahead = possible(forward, rules, mine, theirs, roll)
    if is_frozen(rules, mine):
        return {h: end for h, end in ahead.items() if h == 27}, True
    if not ahead:
        return possible(backward, rules, mine, theirs, roll), False
    return {h: end for h, end in ahead.items() if h in rules["must_leave"]} or ahead, True


def winner(rules, state):
    """Of a finished game; None for a draw."""
    light, _, _, lost = state
    if rules["hit"] != "remove":
        return 1 if light else 0
    return None if lost[0] == lost[1] else lost.index(min(lost))


def is_over(state):
    return not all(state[:2])


def after_ply(rules, state, house, target, refuge, again):
    turn, lost = state[2], list(state[3])
    mine, theirs = (state[turn] - {house} | {target}) - {OFF, None}, state[1 - turn]
    if refuge:
        theirs = (theirs - {target} | {refuge}) - {"captured"}
        lost[1 - turn] += refuge == "captured"
    if rules["end_houses"] == "return":
        for late in sorted(state[turn] & END - {house}):
            mine = mine - {late} | {rebirth_house(mine | theirs)}
    sides = (theirs, mine) if turn else (mine, theirs)
    after = (*sides, turn if again else 1 - turn, tuple(lost))
    return (*sides, winner(rules, after) or 0, after[3]) if is_over(after) else after


def moves(rules, state, roll):
    """{the move's text: the next state}, in order."""
    mine, theirs = state[state[2]], state[1 - state[2]]
    frozen = is_frozen(rules, mine)
    again = roll in rules["again"] and not frozen
    legal, ahead = destinations(rules, mine, theirs, roll)
    found = {}
    if not legal or (frozen and legal[27][0] != OFF):
        found["-"] = after_ply(rules, state, None, None, None, again and rules["throw_after_pass"])
    for house, (target, refuge) in legal.items():
        bonus = ahead and target == 26 and rules["throw_on_26"]
        text = f"{house}-{'off' if target == OFF else target}"
        found[text] = after_ply(rules, state, house, target, refuge, again or bonus)
    return found


def forward_name(rules, mine, theirs, house, roll):
    """The target by which a player would name the piece's forward move."""
    if is_swimming(rules, house):
        if rules["water"] == "throw":
            return rebirth_house(mine | theirs) if roll < 4 else OFF
        return OFF if roll == 4 and not locked_row(rules, mine) else 15
    return 26 if house == 25 and rules["overshoot"] == "stop" else min(house + roll, OFF)


def refusal(rules, state, roll, house, way):
    """Why the mover's piece on `house` may not go that way by the roll, or None if it may."""
    mine, theirs = state[state[2]], state[1 - state[2]]
    ahead = possible(forward, rules, mine, theirs, roll)
    if is_frozen(rules, mine):
        if house != 27:
            return "in_water"
    elif house not in rules["must_leave"] and set(ahead) & set(rules["must_leave"]):
        return "must_leave"
    end = way(rules, mine, theirs, house, roll)
    if way is backward and ahead and end != "no_backward":
        return "forward_first"
    return end if isinstance(end, str) else None


def threats(rules, side, enemy):
    chances = {}
    for roll, chance in odds(rules).items():
        for target, refuge in destinations(rules, enemy, side, roll)[0].values():
            if refuge:
                chances[target] = chances.get(target, 0) + chance
    return chances


def expectimax(rules, state, depth, leaf):
    """The value for the side to throw, `depth` throws ahead; at depth 0, `leaf(state)`."""
    if is_over(state):
        return 0.5 if winner(rules, state) is None else 1.0
    if depth == 0:
        return leaf(state)
    return sum(
        chance * max(move_values(rules, state, roll, depth - 1, leaf).values())
        for roll, chance in odds(rules).items()
    )


def move_values(rules, state, roll, depth, leaf):
    values = {}
    for text, after in moves(rules, state, roll).items():
        value = expectimax(rules, after, depth, leaf)
        values[text] = value if after[2] == state[2] else 1 - value
    return values
