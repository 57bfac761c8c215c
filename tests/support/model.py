"""The rules of docs/rules.md in slow, plain Python: the independent check on the engine.

It shares nothing with the package. A state is (light's houses, dark's houses, the side to throw).
"""

OFF = 31
ODDS = {1: 4 / 16, 2: 6 / 16, 3: 4 / 16, 4: 1 / 16, 5: 1 / 16}


def random_fields(rng, most_pieces=7):
    dry = [house for house in range(1, 31) if house != 27]
    safe = [[], [28, 29], [15, 26, 28, 29, 30], rng.sample(dry, rng.randint(1, 12))]
    flags = "protection backward backward_from_26 clear_first_row end_blockade throw_after_pass"
    return {name: rng.random() < 0.6 for name in flags.split()} | {
        "pieces": rng.randint(1, most_pieces),
        "blockade": rng.choice([0, 2, 3]),
        "safe": rng.choice(safe),
        "overshoot": rng.choice(["forbidden", "water"]),
        "end_houses": rng.choice(["wait", "advance"]),
        "exit_30": rng.choice(["exact", "any"]),
    }


def random_state(rng, pieces):
    """Often crowded into part of the track, where pairs, walls and the last houses matter."""
    counts = rng.randint(1, pieces), rng.randint(1, pieces)
    length = rng.choice([29, sum(counts) + 1, sum(counts) + 4])
    first = rng.choice([0, 29 - length, rng.randint(0, 29 - length)])
    dry = [house for house in range(1, 31) if house != 27]
    houses = rng.sample(dry[first : first + length], sum(counts))
    if rng.random() < 0.2:
        houses.sort(reverse=rng.random() < 0.5)
    return frozenset(houses[: counts[0]]), frozenset(houses[counts[0] :]), rng.randrange(2)


def blockades(rules, side):
    counted = {house for house in side if rules["end_blockade"] or house < 28}
    found = set()
    for first in counted:
        run = set(range(first, first + rules["blockade"]))
        if run <= counted:
            found |= run
    return found


def protected(rules, side):
    return {h for h in side if rules["protection"] and (h - 1 in side or h + 1 in side)}


def forward_destination(rules, house, roll):
    target = house + roll
    if house <= 25:
        if target <= 26:
            return target
        return 27 if rules["overshoot"] == "water" else None
    if house == 26 or target == 31:
        return target
    if house == 30 and rules["exit_30"] == "any":
        return OFF
    return target if target < 31 and rules["end_houses"] == "advance" else None


def may_retreat(rules, house, roll):
    last = 26 if rules["backward_from_26"] else 25
    return rules["backward"] and roll < house <= last


def obstacle(rules, mine, theirs, house, destination):
    """The reason that bars a move which the track allows, or None."""
    if destination == OFF and rules["clear_first_row"] and min(mine) <= 10:
        return "first_row"
    low, high = sorted((house, destination))
    if any(low < wall < high for wall in blockades(rules, theirs)):
        return "blockade"
    if destination in mine:
        return "own_piece"
    if destination in theirs and destination in rules["safe"]:
        return "safe_house"
    return "protected" if destination in protected(rules, theirs) else None


def destinations(rules, mine, theirs, roll):
    """{origin: destination} of the legal moves; 27 is the water."""
    forward = {h: forward_destination(rules, h, roll) for h in sorted(mine)}
    backward = {h: h - roll for h in sorted(mine) if may_retreat(rules, h, roll)}
    for options in (forward, backward):
        legal = {h: t for h, t in options.items() if t and not obstacle(rules, mine, theirs, h, t)}
        if legal:
            return legal
    return {}


def moves(rules, state, roll):
    """{the move's text: the next state}, in order."""
    turn = state[2]
    mine, theirs = state[turn], state[1 - turn]
    again = roll in (1, 4, 5)
    found = {}
    for house, target in destinations(rules, mine, theirs, roll).items():
        if target == 27:
            target = max(h for h in range(1, 16) if h not in mine | theirs)
        new_mine = (mine - {house} | {target}) - {OFF}
        new_theirs = theirs - {target} | {house} if target in theirs else theirs
        sides = (new_theirs, new_mine) if turn else (new_mine, new_theirs)
        text = f"{house}-{'off' if target == OFF else target}"
        found[text] = (*sides, turn if again or not new_mine else 1 - turn)
    return found or {"-": (*state[:2], turn if again and rules["throw_after_pass"] else 1 - turn)}


def refusal(rules, state, roll, house, backward):
    """Why the mover's piece on `house` may not go that way by the roll, or None if it may."""
    mine, theirs = state[state[2]], state[1 - state[2]]
    if not backward:
        target = forward_destination(rules, house, roll)
        if target is None:
            return "must_land_26" if house < 26 else "no_exit"
        return obstacle(rules, mine, theirs, house, target)
    if not may_retreat(rules, house, roll):
        return "no_backward"
    if any(target > origin for origin, target in destinations(rules, mine, theirs, roll).items()):
        return "forward_first"
    return obstacle(rules, mine, theirs, house, house - roll)


def threats(rules, side, enemy):
    chances = {}
    for roll, chance in ODDS.items():
        for target in set(destinations(rules, enemy, side, roll).values()) & side:
            chances[target] = chances.get(target, 0) + chance
    return chances


def expectimax(rules, state, depth, leaf):
    """The value for the side to throw, `depth` throws ahead; at depth 0, `leaf(state)`."""
    if depth == 0:
        return leaf(state)
    return sum(
        chance * max(move_values(rules, state, roll, depth - 1, leaf).values())
        for roll, chance in ODDS.items()
    )


def move_values(rules, state, roll, depth, leaf):
    values = {}
    for text, after in moves(rules, state, roll).items():
        value = expectimax(rules, after, depth, leaf) if after[state[2]] else 1.0
        values[text] = value if after[2] == state[2] else 1 - value
    return values
