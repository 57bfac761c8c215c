"""Learn Senet by self-play: TD(lambda) on afterstates, in PyTorch.

python docs/examples/td_afterstates.py --curve td.csv
"""

import argparse
import time

import numpy as np
import torch
from torch import nn

import senet

LANES, PLIES = 256, 16  # a round plays PLIES in each of LANES games, then learns from them
LAMBDA, EXPLORATION = 0.7, 0.15


def best_moves(model: nn.Module, batch: senet.Batch) -> tuple[np.ndarray, np.ndarray]:
    """Each game's best action, and the mover's chance to win after it."""
    after = batch.afterstates()
    with torch.no_grad():
        value = model(torch.from_numpy(after.features[after.valid])).numpy()[:, 0]
    values = np.full(after.valid.shape, -1, np.float32)
    # The model speaks for the next thrower, who may be the mover again.
    values[after.valid] = np.where(after.same_turn[after.valid], value, 1 - value)
    values[after.terminated] = 1
    return after.actions[np.arange(len(batch)), values.argmax(axis=1)], values.max(axis=1)


def play_round(
    model: nn.Module, batch: senet.Batch, explorer: senet.Agent, rng: np.random.Generator
) -> tuple[torch.Tensor, torch.Tensor]:
    """The features of the positions that were met, and their lambda-returns."""
    features, targets, same_turn, goes_on = [], [], [], []
    for _ in range(PLIES):
        features.append(batch.features())
        best, value = best_moves(model, batch)
        actions = np.where(rng.random(LANES) < EXPLORATION, explorer.choose(batch), best)
        step = batch.step(actions)
        targets.append(value)
        same_turn.append(step.same_turn)
        # What follows a random move, or the end of a game, says nothing of the best move.
        goes_on.append((actions == best) & ~step.terminated & ~step.truncated)
    for ply in reversed(range(PLIES - 1)):
        later = np.where(same_turn[ply], targets[ply + 1], 1 - targets[ply + 1])
        targets[ply] += LAMBDA * goes_on[ply] * (later - targets[ply])
    return torch.from_numpy(np.concatenate(features)), torch.from_numpy(np.concatenate(targets))


def as_bot(model: nn.Module) -> senet.Agent:
    @torch.no_grad()
    def learner(features: np.ndarray) -> torch.Tensor:
        return model(torch.from_numpy(features))

    return senet.Agent(evaluator=learner)


def train(rounds: int, seed: int) -> tuple[nn.Module, list[tuple[float, ...]]]:
    """The model, from `senet.features` to the thrower's chance to win, and its learning curve."""
    torch.manual_seed(seed)
    model = nn.Sequential(
        *(nn.Linear(senet.FEATURE_SIZE, 128), nn.ReLU()),
        *(nn.Linear(128, 32), nn.ReLU()),
        *(nn.Linear(32, 1), nn.Sigmoid()),
    )
    optimizer = torch.optim.Adam(model.parameters(), lr=5e-3, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, rounds)
    batch = senet.Batch(LANES, seed=seed)
    explorer, rng = senet.Agent("random", seed=seed), np.random.default_rng(seed)
    curve, began = [], time.perf_counter()

    for done in range(rounds + 1):
        if done:
            features, targets = play_round(model, batch, explorer, rng)
            for rows in torch.randperm(len(targets)).chunk(PLIES):
                values = model(features[rows])[:, 0]
                optimizer.zero_grad()
                nn.functional.binary_cross_entropy(values, targets[rows]).backward()
                optimizer.step()
            schedule.step()
        if done % max(1, rounds // 10) == 0:
            steps, exam = done * LANES * PLIES, senet.exam(as_bot(model), progress=False)
            curve.append((steps, *(100 * loss for loss in (exam.per_game, *exam.ci95))))
            print(
                f"{steps:>9,} steps {time.perf_counter() - began:5.1f} s {curve[-1][1]:5.1f} points"
            )
    return model, curve


def main() -> None:
    parser = argparse.ArgumentParser(description="Learn Senet by TD on afterstates.")
    parser.add_argument("--rounds", type=int, default=800, help=f"each of {LANES * PLIES} steps")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--curve", metavar="CSV", help="save the learning curve here")
    arguments = parser.parse_args()

    torch.set_num_threads(1)  # the model is too small to gain from more
    model, curve = train(arguments.rounds, arguments.seed)
    if arguments.curve:
        np.savetxt(arguments.curve, curve, "%.7g", ",", header="steps,points,low,high")
    bot = as_bot(model)
    print(senet.exam(bot, progress=False))
    print(senet.match(bot, "normal", games=1000, seed="final", judge=True, progress=False))


if __name__ == "__main__":
    main()
