"""The notebooks in docs/ run from top to bottom."""

from pathlib import Path

import pytest

import senet

NOTEBOOKS = Path(__file__).parents[2] / "docs" / "notebooks"


@pytest.mark.slow
@pytest.mark.parametrize("name", ["tour", "writing-a-bot", "self-play"])
def test_a_notebook_runs_and_draws(name, tmp_path, monkeypatch):
    nbclient, nbformat, *_ = map(
        pytest.importorskip, ["nbclient", "nbformat", "ipykernel", "anywidget"]
    )
    monkeypatch.setenv("PYTHONPATH", str(Path(senet.__file__).parents[1]))
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    monkeypatch.chdir(tmp_path)
    notebook = nbformat.read(NOTEBOOKS / f"{name}.ipynb", as_version=4)
    nbclient.execute(notebook, timeout=600)

    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    # IPython prints, and does not raise, the error of an object that fails to draw itself.
    assert [output for output in outputs if output.output_type == "error"] == []
    assert {"image/svg+xml", "text/html"} <= {
        kind for out in outputs for kind in out.get("data", ())
    }
