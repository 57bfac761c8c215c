"""Draw the pictures in docs/images: python docs/scripts/pictures.py"""

from pathlib import Path

import senet
from senet.svg import Picture, board

FOLDER = Path(__file__).parents[1] / "images"


def pictures() -> dict[str, Picture]:
    game = senet.Game(
        position=senet.Position(light=[9, 13, 14, 22], dark=[3, 16, 19, 20, 29], turn="dark"),
        rolls=[3, 3],
    )
    game.play("3-6")
    position = senet.Position(light=[6, 12, 13, 22, 26], dark=[3, 8, 9, 10, 19])
    ending = senet.Position(light=[25, 30], dark=[26])
    # The exact values: with so few pieces left, they are those of the two-piece table.
    small = senet.Position(ending.light, ending.dark, rules=senet.Rules(pieces=2))
    exact = senet.Agent(evaluator=senet.solve(small.rules)).rank(small, 1)
    fight = senet.Position([4, 9, 12, 20, 27], [3, 7, 14, 17, 22, 29], "light", "bell", (3, 1))
    bell = senet.Game(position=fight, rolls=[2, 3])
    bell.play("12-14")
    shore = senet.Position([6, 17, 18, 23, 26], [5, 11, 12, 20, 29], rules="kendall-water")
    water = senet.Game(position=shore, rolls=[3, 2])
    water.play("26-29")
    return {
        "bell": board(bell, width=540),
        "water": board(water, theme="dark", width=540, legal_moves=True),
        "board": board(game, legal_moves=True),
        "marks": board(
            position, 2, theme="dark", threats=True, protected=True, walls=True, ranking="hard"
        ),
        "calibration": senet.exam("normal").calibration_plot(),
        "ending": board(ending, 1, ranking=exact, width=540),
    }


if __name__ == "__main__":
    for name, picture in pictures().items():
        picture.save(FOLDER / f"{name}.svg")
