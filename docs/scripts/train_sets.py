"""Train the shipped networks of the six sets beyond the classic ones. A stopped run goes on."""

import argparse
from pathlib import Path

import numpy as np

import senet
from senet._networks.network import generalist_network

MILLIONS = {"course": 16, "shop": 14, "jequier": 10, "skyruk": 8, "kendall-water": 6, "bell": 2}


def without_unused_rows(network: senet.Network, checkpoint: Path) -> senet.Network:
    """Rows that no position of the run used become 0, which saves a third of the file."""
    with np.load(checkpoint) as saved:
        is_unused = saved["moments"].reshape(-1, 2)[:, 1] == 0
        width = saved["rows"].size // len(is_unused)
    weights = network._weights().copy()
    weights[: len(is_unused) * width].reshape(-1, width)[is_unused] = 0
    return senet.Network._of(network.rules, network.seed, weights)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True, help="the package reads senet/data")
    parser.add_argument("--checkpoints", type=Path, required=True, help="a folder")
    options = parser.parse_args()
    options.checkpoints.mkdir(exist_ok=True)
    for name, millions in MILLIONS.items():
        checkpoint = options.checkpoints / f"{name}.npz"
        start = generalist_network(senet.Rules(name))
        network = senet.training.train(
            name, start=start, positions=millions * 10**6, seed=1, checkpoint=checkpoint
        )
        without_unused_rows(network, checkpoint).save(options.out / f"{name}.net")


if __name__ == "__main__":
    main()
