"""Senet for language models: a prompt, a parser for the replies, and a bot that is made of both."""

from senet.text._parse import parse
from senet.text._player import Player
from senet.text._prompt import prompt

__all__ = ["Player", "parse", "prompt"]


def __dir__() -> list[str]:
    return __all__
