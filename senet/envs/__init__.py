"""Senet in the frameworks of reinforcement learning. Each module needs the extra of its name.

gymnasium:  gym.make("senet.envs.gymnasium:Senet-v0"), and gym.make_vec likewise
pettingzoo: senet.envs.pettingzoo.env()
sb3:        senet.envs.sb3.SenetVecEnv(n)
openspiel:  import senet.envs.openspiel, then pyspiel.load_game("python_senet")
pgx:        senet.envs.pgx.Senet(), whose extra is `jax`
"""

from importlib import import_module as _import_module
from types import ModuleType as _ModuleType

__all__: list[str] = []


def __getattr__(name: str) -> _ModuleType:
    """Import an adapter when it is first named."""
    if name not in ("gymnasium", "openspiel", "pettingzoo", "pgx", "sb3"):
        raise AttributeError(f"module 'senet.envs' has no attribute {name!r}")
    return _import_module(f"{__name__}.{name}")
