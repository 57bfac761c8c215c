"""Where `senet web` puts its page, and what it refuses."""

import sys

import pytest

import senet
from senet._web import networks
from senet._web.page import game_page


@pytest.fixture
def opened(command, monkeypatch, tmp_path):
    """Runs `senet web` in an empty home, and gives the address that it opens."""
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / ".state"))
    monkeypatch.setattr("senet._cli.web.game_page", lambda *_: "the page")

    def run():
        addresses = []
        monkeypatch.setattr("webbrowser.open", addresses.append)
        assert "No browser" in command("web")[1]
        return addresses

    return run


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has snaps")
def test_the_page_is_where_a_snap_can_read_it(opened, tmp_path):
    visible, hidden = tmp_path / "senet-web/senet.html", tmp_path / ".state/senet/senet.html"
    assert (opened(), visible.read_text()) == ([visible.as_uri()], "the page")

    # Firefox has the games of an earlier release under that page's address.
    hidden.parent.mkdir(parents=True)
    hidden.write_text("an earlier page")
    assert (opened(), hidden.read_text()) == ([hidden.as_uri()], "the page")

    (tmp_path / "snap").mkdir()
    assert opened() == [visible.as_uri()]


def test_an_opponent_that_cannot_play_is_refused(command, tmp_path):
    senet.Network.shipped("standard").save(tmp_path / "mine.net")
    (tmp_path / "bot.py").write_text("")
    for words in ("--opponent mine.net --rules bell", "--opponent bot.py", "--opponent none.net"):
        assert command("web", "--out", "page.html", *words.split())[0] == 2
    assert not (tmp_path / "page.html").exists()


def test_a_page_has_its_own_rules_network_and_is_under_5_mb():
    largest = max(senet.RULE_SETS, key=lambda name: len(networks.shipped(name)))
    page = game_page(senet.Rules(largest))
    assert networks.shipped(largest) in page
    assert len(page.encode()) < 5_000_000
