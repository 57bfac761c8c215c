"""How many of `normal`'s mistakes of a point or more get a specific reason."""

from collections.abc import Iterator

import senet

GAMES = {"standard": 150, "course": 20}
QUICK = senet.Agent("expert", depth=0)


def mistakes(rules: str, games: int) -> Iterator[senet.Explanation]:
    result = senet.match("normal", "normal", games=games, seed="manual", rules=rules)
    for game in map(result.game, range(games)):
        position = game.start
        for move in game.history:
            values = dict(QUICK.rank(position, move.roll))
            # A first look spares most moves the search.
            if max(values.values()) - values[move] >= 0.004:
                why = senet.explain(position, move)
                if why.loss >= 0.01:
                    yield why
            position = position.after(move)


if __name__ == "__main__":
    for name, count in GAMES.items():
        found = [bool(why.reasons) for why in mistakes(name, count)]
        print(f"| `{name}` | {len(found):,} in {count} games | {sum(found) / len(found):.0%} |")
