"""Draw the learning curves that the two examples saved with --curve.

python docs/scripts/plot_curves.py td.csv ppo.csv docs/images/learning-curves.png
"""

import sys

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.ticker import PercentFormatter

TITLES = ("TD on afterstates, against normal", "MaskablePPO, against random")


def main(td: str, ppo: str, picture: str) -> None:
    figure, panels = plt.subplots(1, 2, figsize=(8, 3), sharey=True, layout="constrained")
    for axes, title, path in zip(panels, TITLES, (td, ppo), strict=True):
        steps, win_rate, low, high = np.loadtxt(path, delimiter=",", unpack=True)
        axes.axhline(0.5, color="0.4", linewidth=0.8, linestyle="--")
        axes.fill_between(steps / 1e6, low, high, alpha=0.2, linewidth=0)
        axes.plot(steps / 1e6, win_rate, marker="o", markersize=3)
        axes.set_title(title, fontsize=11)
        axes.set_xlabel("millions of steps")
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.spines[["top", "right"]].set_visible(False)
    panels[0].set_ylabel("games won, with 95% interval")
    figure.savefig(picture, dpi=100)


if __name__ == "__main__":
    main(*sys.argv[1:])
