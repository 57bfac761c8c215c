"""The kinds of file, other than Python's, that are a bot by themselves, by their suffixes."""

from collections.abc import Callable

from senet._core import Evaluator
from senet._networks.network import Network
from senet._play.bots import Bot
from senet._play.onnx import onnx_bot

#: What reads such a file, as a bot that plays in this process or as an Agent's evaluator.
READERS: dict[str, Callable[[str], Bot | Evaluator]] = {
    ".net": Network.load,
    ".onnx": onnx_bot,
}
#: The command that runs such a file as a program.
RUNNERS: dict[str, tuple[str, ...]] = {
    ".jar": ("java", "-jar"),
}
