"""A JupyterLab on loopback, for a browser to visit."""

import json
import os
import secrets
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

import senet
from support.browser import until

nbformat = pytest.importorskip("nbformat")


class Lab:
    def __init__(self, driver, folder, url, token):
        self.driver, self.folder, self.url, self.token = driver, folder, url, token

    def open(self):
        """Open a notebook of one empty cell, and wait for its kernel."""
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell()], metadata=kernel)
        nbformat.write(notebook, self.folder / "play.ipynb")
        self.driver.get(f"{self.url}doc/tree/play.ipynb?token={self.token}")
        status = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status"
        until(lambda: self.driver.execute_script(f"return {status}") == "idle")

    def command(self, name, **arguments):
        self.driver.execute_script(
            "await jupyterapp.commands.execute(...arguments)", name, arguments
        )

    def run(self, code):
        """Run `code` in the cell, in place of what it held."""
        self.driver.execute_script(
            "jupyterapp.shell.currentWidget.content.activeCell.model.sharedModel"
            ".setSource(arguments[0])",
            code,
        )
        self.command("notebook:run-cell")

    def evaluate(self, expression):
        """The value, by way of JSON, of an expression in the notebook's kernel."""
        reply = self.driver.execute_script(
            "const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;"
            "const request = { code: '', user_expressions: { value: arguments[0] } };"
            "return (await kernel.requestExecute(request).done).content.user_expressions.value",
            f"__import__('IPython').display.JSON([{expression}])",
        )
        assert reply["status"] == "ok", reply
        return reply["data"]["application/json"][0]


@contextmanager
def jupyter_lab(driver, folder):
    token, runtime = secrets.token_hex(16), folder / "runtime"
    settings = {
        "JUPYTER_RUNTIME_DIR": runtime,
        "JUPYTER_CONFIG_DIR": folder / "config",
        "JUPYTER_DATA_DIR": folder / "data",
        "IPYTHONDIR": folder / "ipython",
        "JUPYTER_TOKEN": token,
        "PYTHONPATH": Path(senet.__file__).parents[1],
    }
    notices = folder / "config/lab/user-settings/@jupyterlab/apputils-extension"
    notices.mkdir(parents=True)
    (notices / "notification.jupyterlab-settings").write_text('{"fetchNews": "false"}')
    command = [
        *(
            sys.executable,
            "-m",
            "jupyterlab",
            "--no-browser",
            "--allow-root",
            "--expose-app-in-browser",
        ),
        *("--ip=127.0.0.1", "--port=0", f"--ServerApp.root_dir={folder}"),
        *("--LabApp.extension_manager=readonly", "--LabApp.news_url=None"),
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    environment = os.environ | {name: str(value) for name, value in settings.items()}
    with (folder / "lab.log").open("w") as log:
        server = subprocess.Popen(command, env=environment, stdout=log, stderr=log, cwd=folder)
    try:
        announcement = until(lambda: next(runtime.glob("jpserver-*.json"), None))
        until(lambda: announcement.read_text().rstrip().endswith("}"))
        lab = Lab(driver, folder, json.loads(announcement.read_text())["url"], token)
        lab.open()
        yield lab
    finally:
        server.terminate()
        server.wait(30)
