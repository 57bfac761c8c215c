import pytest

from senet import Rules
from senet._web.page import game_page


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Holds `senet web`'s page, and gets the browser's downloads."""
    folder = tmp_path_factory.mktemp("page")
    (folder / "senet.html").write_text(game_page(Rules()), encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def driver(folder):
    from support.browser import chromium

    with chromium(folder) as driver:
        yield driver


@pytest.fixture
def visit(driver, folder):
    """Opens the page at an address. The test fails if the browser logs an error."""
    from support.browser import Page

    yield lambda address, name="senet.html": Page(driver, f"{(folder / name).as_uri()}#{address}")
    errors = [entry for entry in driver.get_log("browser") if entry["level"] == "SEVERE"]
    driver.get(folder.as_uri())  # or a bot that is still to move would store its game again
    driver.execute_script("localStorage.clear(); sessionStorage.clear()")
    driver.execute_script("indexedDB.deleteDatabase('senet')")
    driver.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    assert errors == []
