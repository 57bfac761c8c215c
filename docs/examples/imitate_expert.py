"""Learn Senet by imitating the expert from an exported data set, in PyTorch.

python docs/examples/imitate_expert.py --curve imitation.csv
"""

import argparse
import time

import numpy as np
import torch
from torch import nn

import senet
from senet import states

RULES = senet.Rules("standard")
ROWS = 512  # in a step of the optimizer
SHARPNESS = 100  # turns the expert's values into logits: a point is a factor of e


def data_set(games: int, seed: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The states and rolls of real choices, and how much the expert likes each action."""
    expert = senet.Agent("expert", depth=0)
    # Games against a weaker bot also show how to get out of the positions that a pupil falls into.
    matches = [
        senet.match(expert, other, games=games // 2, seed=seed) for other in (expert, "easy")
    ]
    tables = [match.to_arrays() for match in matches]
    plies = {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}
    real = plies["choices"] > 1
    s = np.stack([plies[name][real] for name in ("light", "dark", "word")], axis=1)
    rolls = plies["roll"][real]
    values = torch.from_numpy(expert.action_values(s, rolls, RULES))  # NaN if illegal
    return s, rolls, (SHARPNESS * values).nan_to_num(-torch.inf).softmax(dim=1).numpy()


def train(games: int, rounds: int, seed: int) -> tuple[senet.Policy, list[tuple[float, float]]]:
    """The policy, and its learning curve: CPU-seconds of training, and regret in points."""
    began = time.process_time()
    s, rolls, targets = data_set(games, seed)
    print(f"{len(s):,} choices from {games:,} games")
    torch.manual_seed(seed)
    model = nn.Sequential(
        *(nn.Linear(senet.OBSERVATION_SIZE, 256), nn.ReLU()),
        *(nn.Linear(256, 256), nn.ReLU()),
        nn.Linear(256, senet.ACTION_COUNT),
    )
    optimizer = torch.optim.Adam(model.parameters(), lr=4e-3, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, rounds)

    def logits(observations: np.ndarray, masks: np.ndarray) -> torch.Tensor:
        return model(torch.from_numpy(observations)).masked_fill(torch.from_numpy(~masks), -1e9)

    @torch.no_grad()
    def pupil(observations: np.ndarray, masks: np.ndarray) -> torch.Tensor:
        return logits(observations, masks).argmax(dim=1)

    bot, rng = senet.Policy(pupil), np.random.default_rng(seed)
    curve, seconds = [], time.process_time() - began
    for done in range(1, rounds + 1):
        began = time.process_time()
        # A state takes 12 bytes, and becomes an observation only when it is needed.
        rows = rng.integers(len(s), size=ROWS)
        seen = s[rows], rolls[rows], RULES
        guess = logits(states.observe(*seen), states.action_mask(*seen))
        optimizer.zero_grad()
        nn.functional.cross_entropy(guess, torch.from_numpy(targets[rows])).backward()
        optimizer.step()
        schedule.step()
        seconds += time.process_time() - began
        if done % max(1, rounds // 10) == 0:
            points = 100 * senet.regret(bot, games=400, seed="curve", progress=False).per_game
            curve.append((seconds, points))
            print(f"{done * ROWS:>10,} choices {seconds:5.0f} s {points:6.2f} points")
    return bot, curve


def main() -> None:
    parser = argparse.ArgumentParser(description="Learn Senet by imitating the expert.")
    parser.add_argument("--games", type=int, default=10_000, help="in the data set")
    parser.add_argument("--rounds", type=int, default=10_000, help=f"each of {ROWS} choices")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--curve", metavar="CSV", help="save the learning curve here")
    arguments = parser.parse_args()

    torch.set_num_threads(1)  # the model is too small to gain from more
    bot, curve = train(arguments.games, arguments.rounds, arguments.seed)
    if arguments.curve:
        np.savetxt(arguments.curve, curve, "%.5g", ",", header="seconds,points")
    print(senet.regret(bot, games=2000, seed="final", progress=False))
    print(senet.exam(bot, progress=False))


if __name__ == "__main__":
    main()
