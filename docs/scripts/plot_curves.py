"""Draw the learning curves that the examples saved with --curve, as EXAMPLE-SEED.csv in a folder.

python docs/scripts/plot_curves.py curves docs/images/learning-curves.png
"""

import sys
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

import senet

TITLES = {
    "ppo_self_play": "self-play with PPO",
    "mctx_self_play": "self-play with mctx",
    "td_self_play": "self-play with TD",
    "imitate_expert": "imitation of the expert",
}


def main(folder: str, picture: str) -> None:
    figure, axes = plt.subplots(figsize=(8, 3.6), layout="constrained")
    for level in ("normal", "hard"):
        points = 100 * senet.regret(level, games=400, seed="curve").per_game
        print(f"{level}: {points:.2f}")
        axes.axhline(points, color="0.5", linewidth=0.8, linestyle="--")
        axes.text(
            1.01, points, level, color="0.3", va="center", transform=axes.get_yaxis_transform()
        )
    for number, (example, title) in enumerate(TITLES.items()):
        for run, path in enumerate(sorted(Path(folder).glob(f"{example}-*.csv"))):
            seconds, points = np.loadtxt(path, delimiter=",", unpack=True)
            axes.plot(seconds, points, f"C{number}.-", linewidth=1, label=None if run else title)
    axes.set(xlabel="CPU-seconds of training", ylabel="regret, in points a game", xlim=0, ylim=0)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="right", bbox_to_anchor=(1, 0.6))
    figure.savefig(picture, dpi=100)


if __name__ == "__main__":
    main(*sys.argv[1:])
