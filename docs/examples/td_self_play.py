"""Learn Senet from random weights, by self-play alone: TD(lambda) with no luck in its targets.

python docs/examples/td_self_play.py --curve td.csv

Plain TD learns a position's value from the one roll that was thrown there, and so mostly learns
noise. Senet has only five rolls, so this values all of them, and averages by their odds.
"""

import argparse
import time

import numpy as np
import torch
from torch import nn

import senet

RULES = senet.Rules("standard")
ROLLS, ODDS = (np.array(column) for column in zip(*RULES.rolls, strict=True))
GAMES, PLIES = 512, 8  # a round plays PLIES in each of GAMES games, and then learns from them
LAMBDA, EXPLORATION = 0.7, 0.05
ROWS, EPOCHS, RATE = 512, 2, 5e-3  # the rows in a step of the optimizer, and its passes in a round

# A row of `senet.features` has the 30 houses of each side, and then what each has borne off.
GAPS = torch.arange(30) - torch.arange(30)[:, None]  # from a row's house to a column's
NEIGHBOURS = torch.kron(torch.eye(2), (GAPS.abs() == 1).float())
SHOTS = torch.kron(1 - torch.eye(2), sum(odds * (roll == GAPS) for roll, odds in RULES.rolls))


def with_risks(features: torch.Tensor) -> torch.Tensor:
    """Puts in front, for each lone piece, the chance of a roll that takes an enemy to its house."""
    pieces = features[:, :60]
    is_lone = (pieces - pieces @ NEIGHBOURS).relu_()
    risks = 3 * is_lone * (pieces @ SHOTS)  # scaled to about the size of the features
    return torch.cat([risks, features], dim=1)


# The network also sees how many pieces each side has on or behind each house. That is a linear map
# of the row, so it is folded into the first layer's weights, and costs almost nothing.
BEHIND = 0.3 * (GAPS <= 0)
COUNTS = torch.block_diag(torch.zeros(0, 60), BEHIND, BEHIND, torch.zeros(0, 2))
INPUTS = torch.cat([torch.eye(122), COUNTS])
# The order of a row's columns as the other side sees them.
FLIPPED = torch.cat([part.roll(len(part) // 2) for part in torch.arange(122).split(60)])


class Value(nn.Module):
    """From `senet.features` to the chance that the side to throw wins. As in NNUE, the same first
    layer looks at the board from both sides."""

    def __init__(self) -> None:
        super().__init__()
        self.first, self.second = nn.Linear(len(INPUTS), 64), nn.Linear(2 * 64, 32)
        self.last = nn.Linear(32, 1)

    def logit(self, features: torch.Tensor) -> torch.Tensor:
        weight = self.first.weight @ INPUTS
        both = torch.cat([weight, weight[:, FLIPPED]]), self.first.bias.repeat(2)
        hidden = nn.functional.linear(with_risks(features), *both).relu_().square()
        return self.last(nn.functional.silu(self.second(hidden)))

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        return self.logit(features).sigmoid()


class Muon(torch.optim.Optimizer):
    """Momentum, made orthogonal before each step (Jordan and others, 2024). It learns more from
    each position than Adam. PyTorch's own works in bfloat16, which most processors lack."""

    def __init__(self, matrices: list[nn.Parameter], lr: float) -> None:
        super().__init__(matrices, {"lr": lr})
        self.momenta = {matrix: torch.zeros_like(matrix) for matrix in matrices}

    @torch.no_grad()
    def step(self) -> None:
        for matrix, momentum in self.momenta.items():
            x = matrix.grad.lerp(momentum.lerp_(matrix.grad, 0.1), 0.9)
            is_tall = x.shape[0] > x.shape[1]
            x = (x.T if is_tall else x) / (x.norm() + 1e-12)
            for _ in range(5):  # Newton-Schulz steps, which bring its singular values near 1
                square = x @ x.T
                x = x.addmm(square.addmm(square, square, beta=-4.775, alpha=2.0315), x, beta=3.4445)
            matrix.sub_(x.T if is_tall else x, alpha=self.param_groups[0]["lr"])


def as_bot(model: Value) -> senet.Agent:
    @torch.no_grad()
    def learner(features: np.ndarray) -> torch.Tensor:
        return model(torch.from_numpy(features))

    return senet.Agent(evaluator=learner, depth=0)


def play_round(
    bot: senet.Agent, batch: senet.Batch, explorer: senet.Agent, rng: np.random.Generator
) -> tuple[torch.Tensor, torch.Tensor]:
    """The features of the positions that were met, and the values to learn for them."""
    games = np.arange(GAMES)
    features, targets, played, steps = [], [], [], []
    for _ in range(PLIES):
        # The value of every action under every roll, in shape (GAMES, 5, 31). NaN is illegal.
        values = bot.action_values(batch.states[:, None], ROLLS[None], RULES, progress=False)
        values = np.fmax(values, -1)
        thrown = values[games, ROLLS.searchsorted(batch.roll)]
        explores = rng.random(GAMES) < EXPLORATION
        actions = np.where(explores, explorer.choose(batch), thrown.argmax(axis=1))
        features.append(batch.features())
        targets.append(values.max(axis=2) @ ODDS)
        played.append(thrown[games, actions])
        steps.append(batch.step(actions))

    # Each ply also learns how much better the next one looked than the move to it had promised.
    for ply in reversed(range(PLIES - 1)):
        step = steps[ply]
        later = np.where(step.same_turn, targets[ply + 1], 1 - targets[ply + 1])
        targets[ply] += LAMBDA * (later - played[ply]) * ~(step.terminated | step.truncated)
    labels = np.concatenate(targets, dtype=np.float32).clip(0, 1)
    return torch.from_numpy(np.concatenate(features)), torch.from_numpy(labels[:, None])


def train(rounds: int, seed: int) -> tuple[Value, list[tuple[float, float]]]:
    """The model, and its learning curve: CPU-seconds of training, and regret in points."""
    torch.manual_seed(seed)
    model = Value()
    rest = [model.first.bias, model.second.bias, *model.last.parameters()]
    optimizers = [
        Muon([model.first.weight, model.second.weight], lr=3 * RATE),
        torch.optim.Adam(rest, lr=RATE, fused=True),
    ]
    schedules = [torch.optim.lr_scheduler.PolynomialLR(each, rounds, 2) for each in optimizers]
    bot, batch = as_bot(model), senet.Batch(GAMES, rules=RULES, seed=seed)
    explorer, rng = senet.Agent("random", seed=seed), np.random.default_rng(seed)
    curve, seconds = [], 0.0

    for done in range(1, rounds + 1):
        began = time.process_time()
        features, targets = play_round(bot, batch, explorer, rng)
        for _ in range(EPOCHS):
            for rows in torch.randperm(len(targets)).split(ROWS):
                logits = model.logit(features[rows])
                model.zero_grad()
                nn.functional.binary_cross_entropy_with_logits(logits, targets[rows]).backward()
                for optimizer in optimizers:
                    optimizer.step()
        for schedule in schedules:
            schedule.step()
        seconds += time.process_time() - began
        if done % max(1, rounds // 10) == 0:
            points = 100 * senet.regret(bot, games=400, seed="curve", progress=False).per_game
            curve.append((seconds, points))
            print(f"{done * GAMES * PLIES:>10,} plies {seconds:5.0f} s {points:6.2f} points")
    return model, curve


def main() -> None:
    parser = argparse.ArgumentParser(description="Learn Senet by self-play and TD(lambda).")
    parser.add_argument("--rounds", type=int, default=2400, help=f"each of {GAMES * PLIES} plies")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--curve", metavar="CSV", help="save the learning curve here")
    parser.add_argument("--save", metavar="FILE", help="save the model's weights here")
    arguments = parser.parse_args()

    torch.set_num_threads(1)  # the model is too small to gain from more
    model, curve = train(arguments.rounds, arguments.seed)
    if arguments.curve:
        np.savetxt(arguments.curve, curve, "%.5g", ",", header="seconds,points")
    if arguments.save:
        torch.save(model.state_dict(), arguments.save)
    print(senet.regret(as_bot(model), games=2000, seed="final", progress=False))
    print(senet.exam(as_bot(model), progress=False))


if __name__ == "__main__":
    main()
