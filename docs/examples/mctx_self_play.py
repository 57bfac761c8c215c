"""Learn Senet by self-play in JAX, with mctx's stochastic tree search choosing the moves.

python docs/examples/mctx_self_play.py --curve mctx.csv
"""

import argparse
import functools
import time

import jax
import jax.numpy as jnp
import mctx
import numpy as np
from jax.example_libraries import optimizers, stax

import senet
from senet.envs.pgx import Senet

LANES, PLIES = 256, 16  # a round plays PLIES in each of LANES games, then learns from them
SIMULATIONS, LAMBDA, EPOCHS = 8, 0.7, 2
SHARPNESS = 100  # turns the values of moves into the logits of the search's prior

env = Senet()
new_network, network = stax.serial(
    stax.Dense(128), stax.Relu, stax.Dense(32), stax.Relu, stax.Dense(1), stax.Tanh
)


def value(params, rows):
    """From -1 to 1, for the side to throw. It reads the features, and not the roll."""
    pairs = rows[..., :59] * rows[..., 1:60]  # neighbours protect each other
    return network(params, jnp.concatenate([rows[..., : senet.FEATURE_SIZE], pairs], -1))[..., 0]


def move_values(params, state):
    """The mover's value of each of `env.legal_actions`. The search's actions index that list."""
    actions, mover = env.legal_actions(state), state.current_player
    after = jax.vmap(env.step_deterministic, (None, 0))(state, actions)
    values = jnp.where(after.current_player == mover, 1, -1) * value(params, after.observation)
    values = jnp.where(after.terminated, after.rewards[:, mover], values)
    return jnp.where(actions < 0, -2, values)


def decide(params, key, choice, node):
    """From a decision node of the tree to the chance node after a move."""
    packed, roll, values = node
    state = env.from_packed(packed, roll)
    after = env.step_deterministic(state, env.legal_actions(state)[choice])
    output = mctx.DecisionRecurrentFnOutput(
        chance_logits=jnp.log(env.odds), afterstate_value=values[choice]
    )
    return output, (after.packed, state.current_player, after.rewards[state.current_player])


def throw(params, key, outcome, node):
    """From a chance node to the decision node after a roll."""
    packed, mover, reward = node
    state = env.step_stochastic(env.from_packed(packed), outcome)
    values = move_values(params, state)
    output = mctx.ChanceRecurrentFnOutput(
        action_logits=SHARPNESS * values,
        value=values.max(),
        reward=reward,
        # Turns do not alternate, so a value changes sign only when the thrower does.
        discount=jnp.where(state.current_player == mover, 1.0, -1.0) * ~state.terminated,
    )
    return output, (packed, state.roll, values)


def scattered(count):
    """States with the pieces anywhere on 1-26: games from these meet more than self-play would."""
    rng = np.random.default_rng(0)
    houses = (rng.permutation(26).reshape(2, -1)[:, :5] + 1 for _ in range(count))
    return jnp.asarray(senet.states.pack(senet.Position(*sides) for sides in houses))


STARTS = scattered(10_000)


def new_game(key):
    for_pieces, for_sticks = jax.random.split(key)
    return env.from_packed(jax.random.choice(for_pieces, STARTS), env.init(for_sticks).roll)


def play_ply(params, states, key):
    for_search, for_sticks, for_start = jax.random.split(key, 3)
    values = jax.vmap(move_values, (None, 0))(params, states)
    actions = env.legal_actions(states)
    root = mctx.RootFnOutput(
        prior_logits=SHARPNESS * values,
        value=values.max(axis=1),
        embedding=(states.packed, states.roll, values),
    )
    steps = (jax.vmap(step, (None, None, 0, 0)) for step in (decide, throw))
    choices = mctx.stochastic_muzero_policy(
        params, for_search, root, *steps, SIMULATIONS, invalid_actions=actions < 0
    ).action

    lanes = jnp.arange(LANES)
    after = jax.vmap(env.step)(states, actions[lanes, choices], jax.random.split(for_sticks, LANES))
    ended = after.terminated | after.truncated
    sign = jnp.where(after.current_player == states.current_player, 1, -1) * ~ended
    fresh = jax.vmap(new_game)(jax.random.split(for_start, LANES))
    after = jax.vmap(jax.lax.cond, (0, None, None, 0, 0))(
        ended, lambda new, old: new, lambda new, old: old, fresh, after
    )
    return after, (states.observation, root.value, values[lanes, choices], sign)


def returns(best, played, sign):
    """Lambda-returns: the best move's value, corrected by how the played one turned out."""

    def back(later, ply):
        best, played, sign = ply
        target = best + LAMBDA * jnp.abs(sign) * (sign * later - played)
        return target, target

    return jax.lax.scan(back, best[-1], (best[:-1], played[:-1], sign[:-1]), reverse=True)[1]


def train(rounds, seed):
    """The network as a bot, and its learning curve: CPU-seconds of training, and regret."""
    rate = optimizers.polynomial_decay(3e-3, rounds * EPOCHS * (PLIES - 1), 0)
    new_optimizer, update, params_of = optimizers.adam(rate)

    def learn(learner, data):
        (count, optimizer), (rows, targets) = learner, data
        slope = jax.grad(lambda params: jnp.mean((value(params, rows) - targets) ** 2))
        return (count + 1, update(count, slope(params_of(optimizer)), optimizer)), None

    @jax.jit
    def play_and_learn(learner, states, key):
        for_play, for_order = jax.random.split(key)
        play = functools.partial(play_ply, params_of(learner[1]))
        states, (rows, *plies) = jax.lax.scan(play, states, jax.random.split(for_play, PLIES))
        data = rows[:-1].reshape(-1, senet.OBSERVATION_SIZE), returns(*plies).reshape(-1)
        order = jax.random.randint(for_order, (EPOCHS * (PLIES - 1), LANES), 0, len(data[1]))
        return jax.lax.scan(learn, learner, (data[0][order], data[1][order]))[0], states

    score = jax.jit(lambda params, rows: (1 + value(params, rows)) / 2)
    for_network, for_start, *keys = jax.random.split(jax.random.key(seed), 2 + rounds)
    learner = (
        jnp.int32(0),
        new_optimizer(new_network(for_network, (-1, senet.FEATURE_SIZE + 59))[1]),
    )
    states = jax.jit(jax.vmap(new_game))(jax.random.split(for_start, LANES))
    curve, seconds = [], 0.0

    for done in range(1, rounds + 1):
        began = time.process_time()
        learner, states = jax.block_until_ready(play_and_learn(learner, states, keys[done - 1]))
        seconds += time.process_time() - began
        if done % max(1, rounds // 10) == 0 or done == rounds:
            # With pad=True the model is compiled for a few shapes, and not for every call.
            bot = senet.Agent(evaluator=functools.partial(score, params_of(learner[1])), pad=True)
            points = 100 * senet.regret(bot, games=400, seed="curve", progress=False).per_game
            curve.append((seconds, points))
            print(f"{done * LANES * PLIES:>10,} plies {seconds:5.0f} s {points:6.2f} points")
    return bot, curve


def main():
    parser = argparse.ArgumentParser(description="Learn Senet by self-play with mctx.")
    parser.add_argument("--rounds", type=int, default=800, help=f"each of {LANES * PLIES} plies")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--curve", metavar="CSV", help="save the learning curve here")
    arguments = parser.parse_args()

    bot, curve = train(arguments.rounds, arguments.seed)
    if arguments.curve:
        np.savetxt(arguments.curve, curve, "%.5g", ",", header="seconds,points")
    print(senet.regret(bot, games=2000, seed="final", progress=False))
    print(senet.exam(bot, progress=False))


if __name__ == "__main__":
    main()
