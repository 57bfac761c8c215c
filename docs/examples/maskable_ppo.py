"""Learn Senet with Stable-Baselines3's MaskablePPO, against the level `random`.

python docs/examples/maskable_ppo.py --curve ppo.csv
"""

import argparse
import time

import numpy as np
import torch
from sb3_contrib import MaskablePPO

import senet
from senet.envs.sb3 import SenetVecEnv

LANES, STEPS = 256, 64  # a round makes STEPS moves in each of LANES games, then learns from them


def as_bot(model: MaskablePPO) -> senet.Policy:
    def learner(observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        return model.predict(observations, action_masks=masks, deterministic=True)[0]

    return senet.Policy(learner)


def train(rounds: int, seed: int) -> tuple[MaskablePPO, list[tuple[float, ...]]]:
    """The model and its learning curve."""
    env = SenetVecEnv(LANES, opponent="random", skip_forced=True, illegal="raise")
    model = MaskablePPO(
        "MlpPolicy",
        env,
        gamma=1,  # a late win is as good as an early one
        gae_lambda=0.9,
        n_steps=STEPS,
        batch_size=1024,
        n_epochs=2,
        learning_rate=2e-3,
        seed=seed,
        device="cpu",
    )
    curve, began = [], time.perf_counter()

    for done in range(rounds + 1):
        if done:
            model.learn(LANES * STEPS, reset_num_timesteps=False)
        if done % max(1, rounds // 10) == 0:
            steps, exam = model.num_timesteps, senet.exam(as_bot(model), progress=False)
            curve.append((steps, *(100 * loss for loss in (exam.per_game, *exam.ci95))))
            print(
                f"{steps:>9,} steps {time.perf_counter() - began:5.1f} s {curve[-1][1]:5.1f} points"
            )
    return model, curve


def main() -> None:
    parser = argparse.ArgumentParser(description="Learn Senet with MaskablePPO.")
    parser.add_argument("--rounds", type=int, default=60, help=f"each of {LANES * STEPS} steps")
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
