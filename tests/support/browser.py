"""Browsers, and a JupyterLab for them to visit. None reaches beyond loopback."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import nbformat
from selenium import webdriver
from selenium.webdriver import ActionChains
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput

import senet


def until(condition, seconds=120):
    """Wait for a true value, and return it."""
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.03)
    return found


@contextmanager
def chromium(downloads):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for argument in (
        "--headless",
        "--no-sandbox",
        "--disable-dev-shm-usage",
        "--disable-background-networking",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        "--window-size=1100,1500",
    ):
        options.add_argument(argument)
    options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
    service = webdriver.ChromeService(shutil.which("chromedriver"))
    with webdriver.Chrome(options, service) as driver:
        yield driver


@contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr") or shutil.which("firefox")
    options.add_argument("--headless")
    options.set_preference("network.dns.disabled", True)
    service = webdriver.FirefoxService(shutil.which("geckodriver"))
    with webdriver.Firefox(options, service) as driver:
        yield driver


class Shown:
    """A page, a widget or a replay, as the browser shows it."""

    def __init__(self, driver, selector):
        self.driver = driver
        self.root = until(
            lambda: driver.execute_script(
                "return document.querySelector(arguments[0])?.shadowRoot?.querySelector('.senet')",
                selector,
            )
        )

    def __getitem__(self, selector):
        found = self.root.find_element("css selector", selector)
        self.driver.execute_script("arguments[0].scrollIntoView({ block: 'nearest' })", found)
        return found

    def read(self, expression):
        """One look at the page, which may be redrawn between two."""
        prelude = "const root = arguments[0], all = (s) => [...root.querySelectorAll(s)];"
        return self.driver.execute_script(f"{prelude} return {expression}", self.root)

    def text(self, selector):
        return self.read(f"all('{selector}')[0]?.textContent")

    def pieces(self):
        return self.read("all('[data-at]').map((p) => p.classList + p.dataset.at).sort()")

    def keys(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()


class Shell(Shown):
    @property
    def phase(self):
        return self.read("root.dataset.phase")

    def answer(self, act):
        """Act, and wait until it is the person's turn again. Returns the phase."""
        serial = self.read("root.dataset.serial")
        act()
        settled = f"root.dataset.serial != {serial} && root.dataset.phase != 'wait'"
        return until(lambda: self.read(f"{settled} && root.dataset.phase"), 30)

    def click(self, selector):
        return self.answer(self[selector].click)

    def press(self, key):
        return self.answer(lambda: self.keys(key))

    def glowing(self):
        return self.read("all('.glow').map((glow) => +glow.dataset.from)")

    def tap(self, selector):
        actions = ActionBuilder(self.driver, mouse=PointerInput("touch", "finger"), duration=0)
        time.sleep(0.5)  # or it would be the second half of a double tap
        actions.pointer_action.move_to(self[selector]).pointer_down().pointer_up()
        return self.answer(actions.perform)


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
