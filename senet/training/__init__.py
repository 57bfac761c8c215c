"""Training a `Network` for any rules, from its own search or from a teacher."""

from senet.training._train import train

__all__ = ["train"]

train.__module__ = __name__
