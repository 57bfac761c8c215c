import textwrap

import psutil
import pytest


@pytest.fixture
def submit(tmp_path):
    """Writes subs/NAME/bot.py. `body` is that of `choose`, or with `whole` the file's."""

    def write(name, body, whole=False):
        path = tmp_path / "subs" / name / "bot.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        text = textwrap.dedent(body).strip()
        heading = "import os, sys\ndef choose(position, roll):\n"
        path.write_text(text if whole else heading + textwrap.indent(text, "    "))
        return path

    return write


@pytest.fixture(autouse=True)
def no_process_is_left():
    before = set(psutil.Process().children())
    yield
    left = [child.cmdline() for child in set(psutil.Process().children()) - before]
    assert [words for words in left if "resource_tracker" not in " ".join(words)] == []
