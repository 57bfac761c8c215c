"""Learn Senet from random weights by self-play, with proximal policy optimization (PPO).

python docs/examples/ppo_self_play.py --curve ppo.csv

One network plays both sides, and sees each position as the side to choose does. Turns do not
alternate, so a value changes its sign only where the next choice is the other side's.
"""

import argparse
import time
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

import senet

GAMES, STEPS = 512, 32  # a round makes STEPS choices in each of GAMES games, and learns from them
LAMBDA, CLIP, ENTROPY = 0.8, 0.2, 0.01
ROWS, EPOCHS, RATE = 1024, 1, 2e-3  # the rows in a step of the optimizer, and its passes in a round


class ActorCritic(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            *(nn.Linear(senet.OBSERVATION_SIZE, 192), nn.ReLU(inplace=True)),
            *(nn.Linear(192, 96), nn.ReLU(inplace=True)),
        )
        self.actor, self.critic = nn.Linear(96, senet.ACTION_COUNT), nn.Linear(96, 1)

    def forward(self, rows: torch.Tensor, masks: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """The log-probabilities of the actions, and the chooser's return, from -1 to 1."""
        hidden = self.body(rows)
        logits = self.actor(hidden).masked_fill(~masks, -1e9)
        return logits.log_softmax(dim=1), self.critic(hidden)[:, 0].tanh()


class Choices(NamedTuple):
    rows: torch.Tensor
    masks: torch.Tensor
    actions: torch.Tensor
    log_chances: torch.Tensor
    values: torch.Tensor
    advantages: torch.Tensor


def advantages_of(steps: list[senet.Step], values: np.ndarray) -> np.ndarray:
    """Generalized advantage estimates, each for the side that chose. The discount is 1.

    `values` has a row for each step, and a last one for what follows them.
    """
    advantages = np.zeros_like(values)
    for t, step in reversed(list(enumerate(steps))):
        # What is good for the next chooser is bad for this one, unless they are the same side.
        sign = np.where(step.same_turn, 1, -1) * ~(step.terminated | step.truncated)
        surprise = step.reward + sign * values[t + 1] - values[t]
        advantages[t] = surprise + LAMBDA * sign * advantages[t + 1]
    return advantages[:-1]


@torch.no_grad()
def play_round(model: ActorCritic, batch: senet.Batch) -> Choices:
    def look() -> tuple[torch.Tensor, torch.Tensor]:
        return torch.from_numpy(batch.observe()), torch.from_numpy(batch.action_mask())

    seen, steps = [], []
    for _ in range(STEPS):
        rows, masks = look()
        log_chances, values = model(rows, masks)
        totals = log_chances.exp().cumsum(dim=1)
        actions = torch.searchsorted(totals, (1 - torch.rand(GAMES, 1)) * totals[:, -1:])
        seen.append((rows, masks, actions, log_chances.gather(1, actions)[:, 0], values))
        steps.append(batch.step(actions[:, 0].numpy()))
    values = torch.stack([*(each[-1] for each in seen), model(*look())[1]])
    advantages = torch.from_numpy(advantages_of(steps, values.numpy())).flatten()
    return Choices(*map(torch.cat, zip(*seen, strict=True)), advantages)


def loss_of(model: ActorCritic, old: Choices) -> torch.Tensor:
    log_chances, values = model(old.rows, old.masks)
    ratios = (log_chances.gather(1, old.actions)[:, 0] - old.log_chances).exp()
    gains = (old.advantages - old.advantages.mean()) / (old.advantages.std() + 1e-8)
    actor = -torch.min(ratios * gains, ratios.clamp(1 - CLIP, 1 + CLIP) * gains).mean()
    critic = (values - old.values - old.advantages).square().mean()
    entropy = -(log_chances.exp() * log_chances).sum(dim=1).mean()
    return actor + 10 * critic - ENTROPY * entropy


def as_bot(model: ActorCritic) -> senet.Policy:
    @torch.no_grad()
    def likeliest(rows: np.ndarray, masks: np.ndarray) -> torch.Tensor:
        return model(torch.from_numpy(rows), torch.from_numpy(masks))[0].argmax(dim=1)

    return senet.Policy(likeliest)


def train(rounds: int, seed: int) -> tuple[ActorCritic, list[tuple[float, float]]]:
    """The model, and its learning curve: CPU-seconds of training, and regret in points."""
    torch.manual_seed(seed)
    model = ActorCritic()
    optimizer = torch.optim.Adam(model.parameters(), lr=RATE, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, rounds)
    bot, batch = as_bot(model), senet.Batch(GAMES, seed=seed, skip_forced=True)
    curve, seconds = [], 0.0

    for done in range(1, rounds + 1):
        began = time.process_time()
        choices = play_round(model, batch)
        for _ in range(EPOCHS):
            for rows in torch.randperm(GAMES * STEPS).split(ROWS):
                optimizer.zero_grad()
                loss_of(model, Choices(*(column[rows] for column in choices))).backward()
                optimizer.step()
        schedule.step()
        seconds += time.process_time() - began
        if done % max(1, rounds // 10) == 0:
            points = 100 * senet.regret(bot, games=400, seed="curve", progress=False).per_game
            curve.append((seconds, points))
            print(f"{done * GAMES * STEPS:>10,} choices {seconds:5.0f} s {points:6.2f} points")
    return model, curve


def main() -> None:
    parser = argparse.ArgumentParser(description="Learn Senet by self-play and PPO.")
    parser.add_argument("--rounds", type=int, default=400, help=f"each of {GAMES * STEPS} choices")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--curve", metavar="CSV", help="save the learning curve here")
    arguments = parser.parse_args()

    torch.set_num_threads(1)  # the model is too small to gain from more
    model, curve = train(arguments.rounds, arguments.seed)
    if arguments.curve:
        np.savetxt(arguments.curve, curve, "%.5g", ",", header="seconds,points")
    print(senet.regret(as_bot(model), games=2000, seed="final", progress=False))
    print(senet.exam(as_bot(model), progress=False))


if __name__ == "__main__":
    main()
