"""Draw the learning curves that the four examples saved with --curve.

python docs/scripts/plot_curves.py imitation.csv mctx.csv td.csv ppo.csv learning-curves.png
"""

import sys

import matplotlib.pyplot as plt
import numpy as np

import senet

TITLES = ("imitation of the expert", "self-play with mctx", "TD on afterstates", "MaskablePPO")


def main(*paths: str) -> None:
    *curves, picture = paths
    figure, axes = plt.subplots(figsize=(8, 3.6), layout="constrained")
    for level in ("easy", "normal", "hard"):
        points = 100 * senet.exam(level).per_game
        axes.axhline(points, color="0.5", linewidth=0.8, linestyle="--")
        axes.text(
            1.01, points, level, color="0.3", va="center", transform=axes.get_yaxis_transform()
        )
    for title, path in zip(TITLES, curves, strict=True):
        steps, points, low, high = np.loadtxt(path, delimiter=",", unpack=True)
        axes.fill_between(steps / 1e6, low, high, alpha=0.2, linewidth=0)
        axes.plot(steps / 1e6, points, marker="o", markersize=3, label=title)
    axes.set(xlabel="millions of steps", ylabel="points given away in a game", ylim=0)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, ncols=2)
    figure.savefig(picture, dpi=100)


if __name__ == "__main__":
    main(*sys.argv[1:])
