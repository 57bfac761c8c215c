"""Train the network that is told the rules. The same command goes on after a stop."""

import argparse

import senet
from senet._base.files import check_writable
from senet._networks.network import save_generalist
from senet.training._generalist import Course, train_generalist


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", required=True, help="the package reads senet/data/any.net")
    parser.add_argument("--checkpoint", required=True, help="keeps the run as it goes")
    parser.add_argument("--tables", required=True, help="a folder for the tables that it solves")
    parser.add_argument("--positions", type=int, required=True)
    parser.add_argument("--learning-rate", type=float, default=0.002)
    parser.add_argument("--seed", default="1")
    arguments = parser.parse_args()
    check_writable(arguments.out)
    seed, start = arguments.seed.encode(), senet.Network.shipped("standard")
    course = Course(start, arguments.positions, arguments.learning_rate, seed)
    save_generalist(
        arguments.out, seed, train_generalist(course, arguments.tables, arguments.checkpoint)
    )


if __name__ == "__main__":
    main()
