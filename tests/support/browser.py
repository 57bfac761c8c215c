"""Browsers, and the board as they show it. None reaches beyond loopback."""

import os
import shutil
import subprocess
import time
import warnings
from contextlib import contextmanager

import pytest

import senet

pytest.importorskip("selenium")
if not (shutil.which("chromium") and shutil.which("chromedriver")):
    pytest.skip("needs chromium and chromedriver", allow_module_level=True)

from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput
from selenium.webdriver.support.select import Select as Select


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
    if not shutil.which("geckodriver"):
        pytest.skip("needs Firefox and geckodriver")
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr") or shutil.which("firefox")
    options.add_argument("--headless")
    options.set_preference("network.dns.disabled", True)
    service = webdriver.FirefoxService(shutil.which("geckodriver"))
    with webdriver.Firefox(options, service) as driver:
        yield driver


@contextmanager
def webkit():
    """WebKitGTK, which has the engine of every browser on an iPhone, on a display of its own."""
    if not (shutil.which("WebKitWebDriver") and shutil.which("Xvfb")):
        pytest.skip("needs WebKitWebDriver and Xvfb")
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x1024x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            display = {"DISPLAY": f":{screen.stdout.readline().strip()}"}
            service = webdriver.WebKitGTKService(
                shutil.which("WebKitWebDriver"), env=os.environ | display
            )
            with warnings.catch_warnings():  # Selenium calls its own deprecated interface
                warnings.filterwarnings("ignore", "setting remote_server_addr", DeprecationWarning)
                driver = webdriver.WebKitGTK(service=service)
            with driver:
                yield driver
        finally:
            screen.terminate()


def resize(driver, width, height):
    metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": width < 500}
    driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)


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
        return until(lambda: self.read(f"{settled} && root.dataset.phase"))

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

    def drag(self, source, target, pointer="mouse"):
        """Carry what is on one place of the board to another, by a detour."""
        actions = ActionBuilder(self.driver, mouse=PointerInput(pointer, pointer), duration=0)
        start, end = (self[f'[data-area="{place}"]'] for place in (source, target))
        actions.pointer_action.move_to(start).pointer_down().move_by(-40, 0)
        actions.pointer_action.move_to(end).pointer_up()
        actions.perform()

    def swipe(self, selector, right, down):
        """Draw a finger from the middle of an element, by so many pixels."""
        actions = ActionBuilder(self.driver, mouse=PointerInput("touch", "finger"), duration=20)
        actions.pointer_action.move_to(self[selector]).pointer_down()
        for _ in range(3):
            actions.pointer_action.move_by(right // 3, down // 3)
        actions.pointer_action.pointer_up()
        actions.perform()


class Page(Shell):
    def __init__(self, driver, url):
        driver.get("about:blank")
        driver.get(url)
        self.driver = driver
        self.settle()

    def settle(self):
        until(lambda: self.driver.execute_script("return Boolean(window.senet)"))
        super().__init__(self.driver, "main")
        until(lambda: self.phase != "wait")

    def reload(self):
        # Or `settle` could take the old page for the new one, if the driver returns early.
        self.driver.execute_script("delete window.senet")
        self.driver.refresh()
        self.settle()

    def record(self):
        return self.driver.execute_script("return senet.record()")

    def play_out(self, means):
        while (phase := self.phase) != "over":
            houses = self.glowing() if phase == "move" else []
            if means == "keys":
                self.keys(*[Keys.LEFT] * bool(houses))
                self.press(Keys.ENTER)
            else:
                use = self.tap if means == "touch" else self.click
                use(f'[data-area="{houses[-1]}"]' if houses else "[data-do=primary]")
        return senet.Game.from_record(self.record())

    def choose(self, words):
        """Press one of the coach's buttons."""
        found = f"all('.side button').find((b) => b.textContent.startsWith('{words}'))"
        until(lambda: self.read(found)).click()

    def says(self, words):
        return until(lambda: words in self.text(".notice"))

    def links(self):
        """What follows the # in each of Share's links."""
        self["[data-panel=share]"].click()
        links = until(lambda: self.read("all('.link input').map((field) => field.value)"))
        self.keys(Keys.ESCAPE)
        return [link.partition("#")[2] for link in links]

    def is_in_view(self, selector):
        box = self.read(f"all('{selector}')[0].getBoundingClientRect()")
        width, height = self.driver.execute_script("return [innerWidth, innerHeight]")
        return (
            0 <= box["left"] < box["right"] <= width and 0 <= box["top"] < box["bottom"] <= height
        )
