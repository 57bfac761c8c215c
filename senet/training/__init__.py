"""Training a `Network` for any rules. `train` needs the `train` extra, which is PyTorch."""

from senet.training._train import train

__all__ = ["train"]

train.__module__ = __name__
