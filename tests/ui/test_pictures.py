"""Drawing positions and games."""

import copy
import io
import pickle
import re
from xml.etree import ElementTree

import numpy as np
import pytest

import senet
from senet import DARK, LIGHT, Game, Position
from senet.svg import board

SVG = "{http://www.w3.org/2000/svg}"
MIDDLE_GAME = Position(light=[4, 12, 13, 22, 26], dark=[7, 9, 10, 11, 19])


def elements(picture, kind):
    return [part for part in ElementTree.fromstring(picture).iter() if part.get("class") == kind]


def house_at(x, y):
    """The house under a point, by the S of the rules; "off" below the board."""
    row, column = int(float(y) - 40) // 82, int(float(x) - 40) // 64
    return "off" if row > 2 else 10 * row + (10 - column if row == 1 else column + 1)


def houses(picture, kind):
    """Where the parts of one class are drawn."""
    found = []
    for part in elements(picture, kind):
        if placed := re.match(r"translate\((\S+) (\S+?)\)", part.get("transform", "")):
            found.append(house_at(*placed.groups()))
        else:
            circle = next(part.iter(f"{SVG}circle"))
            found.append(house_at(circle.get("cx"), circle.get("cy")))
    return found


def description(picture):
    return ElementTree.fromstring(picture).find(f"{SVG}desc").text


@pytest.mark.parametrize("rules", senet.RULE_SETS)
def test_every_piece_is_drawn_where_it_stands(rules):
    game, agent = Game(rules, seed=rules), senet.Agent("normal", seed=0)
    while not game.is_over:
        had_choice, move = len(game.legal_moves) > 1, game.play(agent.choose(game))
        if len(game.history) % 40 and not (move.is_off or move.is_water):
            continue
        picture, position = board(game, legal_moves=True, threats=True, walls=True), game.position
        assert houses(picture, "cone") == ["off"] * position.borne_off(LIGHT) + [*position.light]
        assert houses(picture, "spool") == ["off"] * position.borne_off(DARK) + [*position.dark]
        assert len(elements(picture, "captured")) == sum(map(position.captured, (LIGHT, DARK)))
        assert len(elements(picture, "last")) == (not move.is_pass or had_choice)


def played(rules, light, dark, rolls, move, captured=None):
    game = Game(position=Position(light, dark, rules=rules, captured=captured), rolls=rolls)
    game.play(move)
    return game


def test_a_die_or_a_six():
    for roll in (1, 2, 3, 4):
        picture = board(Position.start("bell"), roll)
        assert (len(elements(picture, "pip")), elements(picture, "stick")) == (roll, [])
        assert f"The die shows {roll}." in description(picture)
    picture = board(Position.start("shop"), 6)
    assert [stick[0].get("fill") for stick in elements(picture, "stick")] == ["#0e0907"] * 4
    assert "The sticks show 6." in description(picture)
    with pytest.raises(ValueError, match="roll"):
        board(Position.start("shop"), 5)


def test_only_houses_with_a_rule_bear_a_sign():
    def signs(rules):
        picture = board(Position([1], [2], rules=rules))
        return ["M0-24c" in picture, "M0-16.5L" in picture, "M-21 -8" in picture]

    assert signs("standard") == [True, True, True]  # the ankh, the star, the waves
    assert signs("jequier") == [False, True, True]
    assert signs("bell") == [True, True, False]
    assert signs(senet.Rules(overshoot="free")) == [True, False, True]


@pytest.mark.parametrize(
    ("rules", "light", "dark", "move", "sent", "words"),
    [
        ("bell", [12], [1, 14], "12-14", 1, "1 lost to capture"),
        ("jequier", [12], [1, 14], "12-14", 1, "sending the dark piece to 2"),
        ("kendall-water", [26], [1, 28], "26-28", 1, "knocking the dark piece into the water."),
        ("skyruk", [26], [28], "26-28", 0, "26 to 28, which is taken, and so into the water."),
        ("course", [4, 28, 30], [1], "4-6", 2, "28 goes back to 15; 30 goes back to 14"),
    ],
)
def test_what_else_a_move_did_is_shown_and_told(rules, light, dark, move, sent, words):
    picture = board(played(rules, light, dark, [2], move))
    assert len(elements(picture, "sent")) == sent
    assert words in description(picture)


@pytest.mark.parametrize(
    ("rules", "waves", "frozen"), [("kendall-water", 1, 2), ("skyruk", 1, 0), ("bell", 0, 0)]
)
def test_a_piece_in_the_water(rules, waves, frozen):
    picture = board(Position([3, 5, 27], [9], rules=rules))
    assert (len(elements(picture, "waves")), len(elements(picture, "frozen"))) == (waves, frozen)
    assert ("in the water" in description(picture)) == bool(waves)


def test_a_pass_by_choice_is_ranked_and_marked():
    position = Position([27], [9], rules="kendall-water")
    stay, leave = position.legal_moves(2)
    picture = board(position, 2, ranking=[(stay, 0.6), (leave, 0.5)])
    assert (houses(picture, "best"), len(elements(picture, "value"))) == ([27], 2)
    assert "Best first: pass (60.0%), 27-15 (50.0%)." in description(picture)
    assert houses(board(played("kendall-water", [27], [9], [2], "pass")), "last") == [27]
    assert not elements(board(played("kendall-water", [27], [15], [2], "pass")), "last")


def test_a_draw_by_count_lights_both_wells():
    picture = board(played("bell", [30], [1], [1], 30, captured=(2, 2)))
    assert len(elements(picture, "turn")) == 2
    assert "The game is drawn." in description(picture)


def test_positions_games_and_pictures_draw_themselves():
    game = Game(seed=1)
    assert game._repr_svg_() == board(game) == board(game)._repr_svg_()
    assert game.position._repr_svg_() == board(game.position) != board(game)


def test_the_sticks_show_the_faces_that_fell():
    for seed in range(20):
        game = Game(seed=seed)
        fills = [stick[0].get("fill") for stick in elements(board(game), "stick")]
        assert tuple(int(fill == "#fffaec") for fill in fills) == game.faces


def test_nothing_is_marked_unless_asked_for():
    plain = board(MIDDLE_GAME, 1)
    for kind in ("glow", "ring", "threat", "shield", "wall", "value", "best", "last"):
        assert not elements(plain, kind)


def test_legal_moves_glow_and_ring_where_they_land():
    picture = board(MIDDLE_GAME, 1, legal_moves=True)
    assert houses(picture, "glow") == [4, 13, 22, 26]
    assert houses(picture, "ring") == [5, 14, 23, 27, 15]
    assert houses(board(MIDDLE_GAME, 5, legal_moves=True), "ring")[-1] == "off"


def test_tactics_are_marked_for_one_side_or_both():
    assert houses(board(MIDDLE_GAME, protected=True), "shield") == [12, 13, 9, 10, 11]
    assert houses(board(MIDDLE_GAME, protected=LIGHT), "shield") == [12, 13]
    assert houses(board(MIDDLE_GAME, walls=True), "wall") == [9, 10, 11]
    picture = board(MIDDLE_GAME, threats="light")
    assert len(elements(picture, "threat")) == len(MIDDLE_GAME.threats(LIGHT)) == 1
    assert description(picture).endswith("Can be swapped: 22 (25%).")


def test_a_ranking_comes_from_an_agent_a_level_or_a_list():
    agent = senet.Agent("hard")
    ranked = agent.rank(MIDDLE_GAME, 1)
    picture = board(MIDDLE_GAME, 1, ranking=agent)
    assert picture == board(MIDDLE_GAME, 1, ranking="hard")
    assert picture == board(MIDDLE_GAME, 1, ranking=ranked[::-1])
    assert len(elements(picture, "value")) == 4
    assert f"Best first: {ranked[0][0]} ({ranked[0][1]:.1%})" in description(picture)


def test_a_ranking_may_be_on_any_scale():
    scores = dict(zip(MIDDLE_GAME.legal_moves(1), (0.5, -12345.6, 3e9, 2 / 3), strict=True))
    picture = board(MIDDLE_GAME, 1, ranking=scores)
    assert houses(picture, "value") == [22, 26, 4, 13]
    assert description(picture).endswith(
        "Best first: 22-23 (3.0e9), 26-15 (0.6667), 4-5 (0.5), 13-14 (-12346)."
    )


def test_the_text_alternative_tells_the_position():
    game = Game(position=Position(light=[3, 26], dark=[7]), rolls=[5, 2])
    game.play("26-off")
    picture = board(game, names=["Ani", ""])
    assert description(picture) == (
        "Senet board. Light (Ani): on 3; 4 borne off. Dark: on 7; 4 borne off. Light to play."
        " The sticks show 2. Last move: bear off from 26."
    )
    assert ElementTree.fromstring(picture).get("aria-label") == description(picture)


def test_a_board_needs_no_font_and_shares_no_id():
    picture = board(MIDDLE_GAME, 1, threats=True, ranking="normal")
    assert "<text" not in picture
    assert " id=" not in picture


def test_theme_and_width():
    assert board(MIDDLE_GAME, theme="dark") != board(MIDDLE_GAME)
    root = ElementTree.fromstring(board(MIDDLE_GAME, width=360))
    assert (root.get("width"), root.get("height")) == ("360", "208")


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("<script>", "<script>"),
        ("\"'><b>&amp;]]>", "\"'><b>&amp;]]>"),
        ("a\0b\ud800", "a\ufffdb\ufffd"),
        ("n" * 10**6, "n" * 20 + "…"),
    ],
    ids=["tag", "quotes", "control", "long"],
)
def test_a_name_stays_text(name, shown):
    root = ElementTree.fromstring(board(MIDDLE_GAME, names=(name, name)).encode())
    assert [text.text for text in root.iter(f"{SVG}text")] == [shown, shown]


def test_a_picture_saves_as_its_suffix_says(tmp_path):
    with pytest.raises(ValueError, match=r"\.svg or \.png, not as '\.jpg'"):
        board(MIDDLE_GAME).save(tmp_path / "board.jpg")
    with pytest.raises(ValueError, match=r"\.html"):
        senet.Game().replay().save(tmp_path / "game.gif")
    assert not list(tmp_path.iterdir())
    pytest.importorskip("resvg_py")
    board(MIDDLE_GAME, width=360).save(tmp_path / "board.PNG")
    with pytest.importorskip("PIL.Image").open(tmp_path / "board.PNG") as image:
        assert (image.format, image.width) == ("PNG", 360)


def test_a_network_ranks_as_its_agent_does():
    network = senet.Network.shipped("standard")
    ranked = board(MIDDLE_GAME, 1, ranking=network)
    assert (
        ranked
        == board(MIDDLE_GAME, 1, ranking=senet.Agent(evaluator=network))
        != board(MIDDLE_GAME, 1)
    )


def test_a_picture_saves_and_pickles(tmp_path):
    picture = board(MIDDLE_GAME, names=("Nefertári", "メリト"))
    picture.save(tmp_path / "board.svg")
    assert (tmp_path / "board.svg").read_text(encoding="utf-8") == picture
    for twin in (copy.deepcopy(picture), pickle.loads(pickle.dumps(picture, 0))):
        assert twin._repr_svg_() == picture


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"theme": "drak"}, ValueError, "did you mean 'dark'"),
        ({"theme": 1}, TypeError, "theme"),
        ({"width": 0}, ValueError, "width"),
        ({"width": '1" onload="'}, TypeError, "width"),
        ({"names": "ab"}, TypeError, "pair"),
        ({"names": ["a"]}, ValueError, "pair"),
        ({"names": [1, 2]}, TypeError, "str"),
        ({"roll": 0}, ValueError, "roll"),
        ({"legal_moves": True}, ValueError, "need a roll"),
        ({"threats": "both"}, ValueError, "threats"),
        ({"last_move": "4-5"}, TypeError, "last_move"),
        ({"last_move": MIDDLE_GAME.move(1, 4)}, ValueError, "cannot have been"),
        ({"roll": 1, "ranking": 3}, TypeError, "ranking"),
        ({"roll": 1, "ranking": [(MIDDLE_GAME.move(2, 4), 0.5)]}, ValueError, "not legal with a 1"),
        ({"roll": 1, "ranking": [(MIDDLE_GAME.move(1, 4), np.nan)]}, ValueError, "finite"),
        ({"roll": 1, "ranking": [(MIDDLE_GAME.move(1, 4), 1)] * 2}, ValueError, "twice"),
    ],
)
def test_bad_options_are_named(options, error, words):
    with pytest.raises(error, match=words):
        board(MIDDLE_GAME, **options)


def test_only_positions_and_games_are_drawn():
    with pytest.raises(TypeError, match="Position or a Game"):
        board(str(MIDDLE_GAME))


def test_pixels_show_the_pieces():
    pytest.importorskip("resvg_py")
    from senet.envs._rgb_array import rgb_array

    pixels = rgb_array(Position(light=[1], dark=[2]))
    assert (pixels.shape, pixels.dtype) == ((464, 768, 3), np.uint8)
    cone, spool = pixels[108, 96], pixels[118, 164]
    assert cone.min() > 220
    assert spool.max() < 110


@pytest.mark.slow
def test_gymnasium_records_a_video(tmp_path):
    gym, moviepy, _ = map(pytest.importorskip, ["gymnasium", "moviepy", "resvg_py"])
    env = gym.make("senet.envs.gymnasium:Senet-v0", render_mode="rgb_array")
    with gym.wrappers.RecordVideo(env, str(tmp_path / "videos")) as recorder:
        _, info = recorder.reset(seed=1)
        shown = [env.render()]
        for _ in range(4):
            *_, info = recorder.step(int(np.flatnonzero(info["action_mask"])[-1]))
            shown.append(env.render())
    (video,) = (tmp_path / "videos").glob("*.mp4")
    with moviepy.VideoFileClip(str(video)) as clip:
        frames = [frame.astype(int) for frame in clip.iter_frames()]
    # The video is lossy, so each frame is only nearest to the picture that it came from.
    nearest = [np.argmin([abs(frame - picture).mean() for picture in shown]) for frame in frames]
    assert nearest == [0, 1, 2, 3, 4]


@pytest.mark.slow
def test_cairosvg_draws_the_board():
    cairosvg, image = pytest.importorskip("cairosvg"), pytest.importorskip("PIL.Image")
    png = cairosvg.svg2png(senet.svg.board(senet.Game()).encode())
    drawn = image.open(io.BytesIO(png)).convert("RGB")
    assert (drawn.size, len(drawn.getcolors(10**6)) > 100) == ((720, 416), True)


def test_what_draws_itself_gives_a_plain_str():
    game = senet.Game()
    things = game, game.position, senet.svg.board(game), senet.review(game, "normal")
    assert {type(thing._repr_svg_()) for thing in things} == {str}
