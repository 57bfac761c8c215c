"""A policy or a value model in an ONNX file, as a bot."""

from __future__ import annotations

import hashlib
import os
import re
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from senet._base.errors import missing_extra, printable
from senet._base.files import StrPath, check_path
from senet._base.pickling import check_saved
from senet._core import ACTION_COUNT, FEATURE_SIZE, OBSERVATION_SIZE, Agent
from senet._play.bots import Policy

if TYPE_CHECKING:
    from numpy.typing import NDArray

PICKLE_VERSION = 1
_WEIGHTS_FILE = re.compile(rb"\n\x08location\x12(.)", re.DOTALL)  # and the length of its name
DTYPES = {"float": "f4", "double": "f8", "float16": "f2", "bool": "?", "int64": "i8", "uint8": "u1"}
SHAPES = (
    f"A value model takes features (n, {FEATURE_SIZE}) and gives chances (n,) or (n, 1). A policy"
    f" takes observations (n, {OBSERVATION_SIZE}), and masks (n, {ACTION_COUNT}) if it likes, and"
    f" gives scores (n, {ACTION_COUNT}) or whole actions (n,)."
)


def onnx_bot(path: StrPath) -> Agent | Policy:
    """The shapes of the model's inputs tell which it is."""
    file = Path(check_path(path))
    graph = file.read_bytes()
    # PyTorch's exporter puts the weights in a file of their own, which the graph names.
    names = {graph[at.end() : at.end() + at[1][0]] for at in _WEIGHTS_FILE.finditer(graph)}
    beside = [each for each in file.parent.iterdir() if os.fsencode(each.name) in names]
    model = OnnxModel(file.name, {each.name: each.read_bytes() for each in (file, *beside)})
    return Policy(model, name=file.name) if model.is_policy else Agent(evaluator=model)


class OnnxModel:
    """An evaluator or a Policy's function, run by ONNX Runtime. It keeps its files' contents."""

    def __init__(self, name: str, files: dict[str, bytes]) -> None:
        self.__name__, self._files = name, files
        self._session = _open(name, files)
        inputs, outputs = self._session.get_inputs(), self._session.get_outputs()
        # Rows before masks.
        self._inputs = sorted(inputs, key=lambda each: _row_shape(each) == [ACTION_COUNT])
        widths = [_row_shape(each) for each in self._inputs]
        self.is_policy = widths in ([[OBSERVATION_SIZE]], [[OBSERVATION_SIZE], [ACTION_COUNT]])
        numbers = [each for each in outputs if _row_shape(each) in ([], [1])]
        if self.is_policy:  # an actor-critic's value is passed over
            fitting = [each for each in outputs if _row_shape(each) == [ACTION_COUNT]]
            fitting = fitting or [each for each in numbers if "int" in each.type]
        else:
            fitting = numbers if widths == [[FEATURE_SIZE]] else []
        if len(fitting) != 1 or not all(_element(each) in DTYPES for each in inputs):
            raise ValueError(f"{name} takes {_shown(inputs)} and gives {_shown(outputs)}. {SHAPES}")
        self._output = fitting[0].name
        # A model that was exported without a dynamic axis takes just so many rows.
        self._fixed_rows = rows if isinstance(rows := self._inputs[0].shape[0], int) else None

    def __call__(self, rows: NDArray[np.float32], masks: NDArray[np.bool_] | None = None) -> Any:
        arrays = [rows] if masks is None else [rows, masks]
        size = self._fixed_rows or len(rows)
        # The last row fills up the last part.
        parts = np.minimum(np.arange(-(-len(rows) // size) * size), len(rows) - 1).reshape(-1, size)
        answer = np.concatenate([self._run([array[part] for array in arrays]) for part in parts])
        answer = answer[: len(rows)]
        if masks is None or answer.shape != masks.shape:
            return answer
        if np.isnan(answer[masks]).any():
            raise ValueError(f"{self.__name__} gave NaN for a legal action")
        return np.where(masks, np.nan_to_num(answer.astype(np.float64)), -np.inf).argmax(axis=1)

    def _run(self, arrays: list[NDArray[Any]]) -> NDArray[Any]:
        feed = {
            each.name: array.astype(DTYPES[_element(each)], copy=False)
            for each, array in zip(self._inputs, arrays, strict=False)
        }
        return np.atleast_1d(self._session.run([self._output], feed)[0])

    def fingerprint(self) -> str:
        return hashlib.sha256(
            b"".join(map(self._files.__getitem__, sorted(self._files)))
        ).hexdigest()

    def __reduce__(self) -> tuple[Any, ...]:
        return restore, (PICKLE_VERSION, self.__name__, self._files)


def restore(*saved: Any) -> OnnxModel:
    check_saved(saved, "ONNX model", PICKLE_VERSION)
    return OnnxModel(*saved[1:])


def _open(name: str, files: dict[str, bytes]) -> Any:
    try:
        import onnxruntime
    except ImportError as error:
        raise missing_extra(error, "An ONNX model", "onnx") from error
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # `threads=` shares out the games instead
    options.log_severity_level = 4  # its errors come as exceptions
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        for each, data in files.items():
            Path(folder, Path(each).name).write_bytes(data)
        try:
            path = os.path.join(folder, name)
            return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        except Exception as error:  # its own types have no other base
            reason = str(error).replace(folder + os.sep, "")
            raise ValueError(f"ONNX Runtime cannot load {name}: {reason}") from None


def _row_shape(tensor: Any) -> list[Any]:
    return list(tensor.shape[1:])


def _element(tensor: Any) -> str:
    return str(tensor.type).removeprefix("tensor(").removesuffix(")")


def _shown(tensors: list[Any]) -> str:
    def shape(tensor: Any) -> str:
        return ", ".join(str(size) if isinstance(size, int) else "n" for size in tensor.shape)

    each = (f"{_element(tensor)} ({shape(tensor)})" for tensor in tensors)
    return printable(" and ".join(each)) or "nothing"
