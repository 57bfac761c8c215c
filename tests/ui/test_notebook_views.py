"""Replays, tables and charts, as the HTML that a notebook gets."""

import base64
import copy
import gzip
import json
import pickle
import random
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from support import DATA

import senet
from senet import Game

NAME = "</script><script>alert('$x$')</script>"


class Page(HTMLParser):
    def __init__(self, shown):
        super().__init__()
        self.tags, self.words = [], []
        self.feed(shown._repr_html_())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, words):
        self.words.append(words)

    def count(self, wanted):
        return sum(tag == wanted for tag, _ in self.tags)


def shown(replay):
    """What the replay's script is given. See also test_scripts and test_in_a_browser."""
    return json.loads(gzip.decompress(base64.b64decode(Page(replay).tags[0][1]["data-game"])))


@pytest.mark.pinned
def test_a_replay_holds_the_record_and_the_marks():
    game = senet.play("hard", "easy", seed=1, first="throw")
    given = shown(game.replay(names=("A", "B"), threats="dark", walls=True))
    assert (given["record"], given["names"]) == (game.to_record(), ["A", "B"])
    assert given["marks"] == {"threats": [1], "protected": [], "walls": [0, 1]}


def test_a_replay_fetches_nothing():
    page = Page(senet.play("easy", "easy", seed=1).replay())
    links = [link[name] for _, link in page.tags for name in ("src", "href") if name in link]
    assert [link[:5] for link in links] == ["data:"]


@pytest.mark.slow
def test_the_replay_of_the_longest_game_is_under_500_kb():
    game, chance = Game(senet.Rules("strict", pieces=7), rolls=[]), random.Random(1)
    while not game.is_over:
        moves = [move for roll in range(1, 6) for move in game.position.legal_moves(roll)]
        move = chance.choice([move for move in moves if move.target < 26])
        game.set_roll(move.roll)
        game.play(move)
    assert len(game.history) == 10_000
    assert len(game.replay()._repr_html_().encode()) < 500_000


def test_a_replay_does_not_carry_the_bots():
    assert len(Game(seed=1).replay()._repr_html_()) < 170_000


def test_a_replay_saves_and_pickles(tmp_path):
    replay = senet.play("easy", "easy", seed=1).replay()
    replay.save(tmp_path / "game.html")
    assert (tmp_path / "game.html").read_text(encoding="utf-8").endswith(replay._repr_html_())
    for twin in (copy.deepcopy(replay), pickle.loads(pickle.dumps(replay))):
        assert twin._repr_html_() == replay._repr_html_()
    sample = DATA / "pickles" / "Replay-v1.pickle"
    assert len(shown(pickle.loads(sample.read_bytes()))["frames"]) == 1


def test_a_name_in_a_replay_stays_text():
    replay = Game().replay(names=(NAME, NAME))
    assert Page(replay).count("script") == 1
    assert shown(replay)["names"] == [NAME, NAME]


def test_a_match_shows_as_a_table():
    result = senet.match("normal", "random", games=200, seed=1, max_plies=170)
    words = Page(result).words
    row = words.index("normal")
    assert words[row : row + 3] == ["normal", str(result.wins), f"{result.win_rate:.1%}"]
    assert words[row + 4 : row + 7] == ["random", str(result.losses), f"{1 - result.win_rate:.1%}"]
    assert f"{result.draws} drawn" in words[-2]
    assert words[-1].startswith(f"{result.capped} of 200 games were capped")


def test_a_tournament_shows_as_a_cross_table_in_which_names_stay_text():
    result = senet.tournament({"<script>": "normal", "a&b": "random"}, games=100, seed=1)
    page = Page(result)
    assert (page.count("tr"), page.count("script"), page.words.count("<script>")) == (3, 0, 2)
    assert f"{result.results['<script>', 'a&b'].win_rate:.1%}" in page.words
    assert Page(result.results["<script>", "a&b"]).count("script") == 0


def test_a_review_charts_the_win_chance_and_pins_the_worst_moves():
    review = senet.review(senet.play("easy", "normal", seed=1), "normal")
    chart = ElementTree.fromstring(review._repr_svg_())
    curve = next(part for part in chart if part.get("class") == "curve").get("d")
    heights = [float(point.split()[1]) for point in curve.split("L")[:-2]]
    values = [review.start_value, *(ply.light_value for ply in review.plies)]
    assert [(232 - y) / 208 for y in heights] == pytest.approx(values, abs=1e-3)
    assert sum(part.get("class") == "pin" for part in chart) == len(review.worst()) == 5
    words = Page(review).words
    assert f"{100 * review.totals[senet.DARK].luck:+.1f}" in words
    assert str(review.worst()[0].best_move) in words


def test_a_review_of_a_game_resigned_at_once():
    game = Game(seed=1)
    game.resign()
    assert "0% at the end" in senet.review(game, "normal")._repr_svg_()
