"""Bots as students hand them in. A conftest.py imports the fixtures."""

import io
import textwrap
import zipfile
from pathlib import Path

import psutil
import pytest

FRONT, REAR = (f"return position.legal_moves(roll)[{index}]" for index in (-1, 0))
# Quick games, and no fault on a busy machine.
FLAGS = "--games", 20, "--move-time", 30, "--pieces", 2


def source(body):
    """A file whose `choose` has this body."""
    heading = "import os, sys\ndef choose(position, roll):\n"
    return heading + textwrap.indent(textwrap.dedent(body).strip(), "    ")


def write(folder, files):
    """`files` has the text or the bytes of each, by its path."""
    for name, contents in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
    return Path(folder)


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, contents in files.items():
            archive.writestr(name, contents)
    return data.getvalue()


@pytest.fixture
def submit(tmp_path):
    """Writes subs/NAME/bot.py. `body` is that of `choose`, or with `whole` the file's."""

    def write_bot(name, body, whole=False):
        text = textwrap.dedent(body).strip() if whole else source(body)
        return write(tmp_path / "subs" / name, {"bot.py": text}) / "bot.py"

    return write_bot


@pytest.fixture(autouse=True)
def no_process_is_left():
    before = set(psutil.Process().children())
    yield
    left = [child.cmdline() for child in set(psutil.Process().children()) - before]
    assert [words for words in left if "resource_tracker" not in " ".join(words)] == []
