import os
import random
import re

import pytest
from support import DATA, random_cases, texts

import senet
from senet import DARK, Game, RecordError, Rules

SAMPLE = (DATA / "records" / "format-1.senet").read_text()
CPAN = (DATA / "records" / "game-senet.txt").read_text()


def test_the_sample_of_format_1():
    game = Game.load(DATA / "records" / "format-1.senet")
    assert game.rules == Rules(pieces=3, protection=False, safe=[26, 28])
    assert (game.seed, texts(game.history)) == (b"demo", ["8-10", "6-9"])
    assert (game.winner, game.outcome) == (DARK, "resign")
    assert game.to_record() == SAMPLE


def test_any_game_survives_its_record():
    rng = random.Random(7)
    for _, _, position in random_cases(200, seed=7):
        start = rng.choice([{"position": position}, {"first": "throw"}, {"first": DARK}])
        throws = rng.choice([{}, {"rolls": [2, 3], "seed": 1}, {"rolls": [4, 1, 2, 3, 5] * 9}])
        game = Game(position.rules, max_plies=rng.choice([1, 30, 10_000]), **start, **throws)
        for _ in range(rng.randrange(60)):
            if game.roll:
                game.play(rng.choice(game.legal_moves))
        if not game.is_over and rng.random() < 0.3:
            game.resign(rng.randrange(2))
        read = Game.from_record(game.to_record())
        assert read.__getstate__() == game.__getstate__()


def test_a_record_of_game_senet():
    game = Game.from_record(CPAN)
    assert game.rules == Rules("kendall-cpan", protection=False)
    assert (texts(game.history), game.roll) == (["2-3", "10-13", "9-11"], None)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("kendall", "tait"),
        ("reach26=exact", "reach26=never"),
        ("throw_on_26=0", "throw_on_26=1"),
    ],
)
def test_game_senets_other_rules_are_refused_by_name(old, new):
    with pytest.raises(RecordError, match=f"line 1: .*{new}"):
        Game.from_record(CPAN.replace(old, new))


@pytest.mark.parametrize(
    "untidy",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\ufeff" + text,
        lambda text: text.upper(),
        lambda text: text.rstrip(),
        lambda text: text.replace("\n", " \t\n\n  "),
        lambda text: text.replace(" ", "\u00a0 ").replace("=", " = ").replace(",", ", "),
        lambda text: "Our game #3\n[Senet club night]\n=====\n\n" + text,
        lambda text: text.replace("8-10", "8 \u2192 10  # a bold start"),
        lambda text: re.sub(r" [01]{4}:", ":", text),
    ],
)
def test_a_record_reads_as_people_save_it(untidy, tmp_path):
    (tmp_path / "game").write_bytes(untidy(SAMPLE).encode())
    assert Game.load(tmp_path / "game").to_record() == SAMPLE
    assert Game.from_record(untidy(SAMPLE)).to_record() == SAMPLE


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("[senet 1]", "[senet 2]", 1, "newer release"),
        ("[senet 1]", "", 2, r"begins with \[senet 1\]"),
        ("standard", "standrad", 2, "did you mean 'standard'"),
        ("protection=0", "protecton=0", 2, "did you mean 'protection'"),
        ("protection=0", "protection=2", 2, "0 or 1"),
        ("protection=0", "pieces=3", 2, "twice"),
        ("pieces=3", "pieces=" + "9" * 5000, 2, "whole number"),
        ("pieces=3", "pieces=4", 4, "number of pieces"),
        ("[first light]", "[first dark]", 3, "contradicts"),
        ("[first light]", "[frist light]", 3, "did you mean 'first'"),
        ("[seed 64656d6f]", "[seed demo]", 5, "hex"),
        ("[seed 64656d6f]", "[rolls 2]", 7, "run out"),
        ("[seed 64656d6f]", "[rolls 2 0]", 5, "a roll"),
        ("1. l 2 0101", "1. l 2 0110", 6, "the seed throws 0101"),
        ("1. l 2 0101", "1. l 3", 6, "a roll of 2, not 3"),
        ("2. d", "2. l", 7, "dark's turn"),
        ("2. d", "3. d", 7, "expected ply 2"),
        ("8-10", "3-5", 6, "own piece"),
        ("8-10", "8", 6, "cut short"),
        ("8-10", "8-1", 6, "exactly the roll"),
        ("dark resign", "dark home", 8, "not over"),
        ("dark resign]", "dark res", 8, "expected a"),
        ("resign]\n", "resign]\n" + SAMPLE, 9, "one game"),
    ],
)
def test_a_damaged_record_names_its_line(old, new, line, message):
    with pytest.raises(RecordError, match=f"^line {line}: .*{message}") as caught:
        Game.from_record(SAMPLE.replace(old, new))
    assert caught.value.line == line


def test_a_result_must_be_what_the_moves_give():
    record = (DATA / "playthroughs" / "standard.senet").read_text()
    plies, result = record.rsplit("[result ", 1)
    assert Game.from_record(plies).to_record() == record
    with pytest.raises(RecordError, match="the moves give"):
        Game.from_record(f"{plies}[result {result.replace('home', 'resign')}")


def test_a_record_cut_anywhere_is_an_error_or_the_game_so_far():
    whole = senet.play("easy", "easy", seed=1, rules=Rules(pieces=1))
    record = whole.to_record()
    for size in range(record.index("1. "), len(record)):
        try:
            history = Game.from_record(record[:size]).history
        except RecordError:
            assert record[size - 1] != "\n"
        else:
            assert history == whole.history[: len(history)]


def test_a_reader_can_skip_forced_plies_from_there_on():
    record = Game(rolls=[2], seed=1).to_record()
    assert texts(Game.from_record(record, skip_forced=True).history)[0] == "10-12"
    assert Game.from_record(record).history == ()


def test_an_oversized_record_is_refused(tmp_path):
    with open(tmp_path / "huge", "wb") as file:
        file.truncate(2**32)
    with pytest.raises(RecordError, match="at most 67,108,864 characters"):
        Game.load(tmp_path / "huge")


def test_what_is_no_record(tmp_path):
    (tmp_path / "wide").write_text(SAMPLE, encoding="utf-16")
    with pytest.raises(RecordError, match="UTF-8"):
        Game.load(tmp_path / "wide")
    with pytest.raises(TypeError, match=r"Game\.load"):
        Game.from_record(SAMPLE.encode())
    with pytest.raises(TypeError, match="a str or a Path"):
        Game.load(0)


def test_a_failed_save_keeps_the_old_file(tmp_path, monkeypatch):
    path = tmp_path / "game.senet"
    Game.from_record(SAMPLE).save(path)

    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        Game().save(path)
    assert (path.read_text(), os.listdir(tmp_path)) == (SAMPLE, ["game.senet"])


@pytest.mark.posix
def test_saving_keeps_a_link_and_the_permissions(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.touch(0o600)
    link.symlink_to(real)
    Game.from_record(SAMPLE).save(link)
    assert (real.read_text(), real.stat().st_mode & 0o777) == (SAMPLE, 0o600)


def test_saving_into_a_missing_folder_names_the_path(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"nowhere\W+game\.senet"):
        Game().save(tmp_path / "nowhere" / "game.senet")


def test_a_long_tag_that_never_closes_is_refused():
    with pytest.raises(RecordError, match=r"line 2: expected a \[tag\]"):
        Game.from_record("[senet 1]\n[" + "a" * 10**6)


def test_a_contest_that_dark_won_needs_its_throws():
    with pytest.raises(RecordError, match=r"line 3: dark won .* \[rolls\]"):
        Game.from_record("[senet 1]\n[first throw]\n1. d 1: 10-11")
    assert Game.from_record("[senet 1]\n[first throw]\n1. l 1: 10-11").opening_rolls == (1,)


@pytest.mark.posix
def test_saving_to_a_pipe_writes_into_it(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        Game.from_record(SAMPLE).save(pipe)
        assert (reader.read(), pipe.is_fifo()) == (SAMPLE, True)


@pytest.mark.parametrize(
    "title",
    [
        *("[First round]", "[Rules of the club]", "[Senet 2024 final]", "[Senet 2024]"),
        *("1. L 1: 2-3 again", "[Result of the vote]", "[Seed 3]", "[Position of honour]"),
        *("[Speed chess]", "[Rule long ago]", "(First game of the year)", "1. London: 2-3"),
        *("[Variant night]", "[Game long ago]", "Rules kendall would have liked"),
    ],
)
def test_above_the_heading_what_is_no_valid_tag_is_a_title(title):
    game = Game.from_record(f"{title}\n[senet 1]\n1. l 1: 2-3")
    assert (game.rules, texts(game.history), game.seed) == (Rules(), ["2-3"], None)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("[rules kendal]", "did you mean 'kendall'"),
        ("[rules pieces=7]", "unknown rule set 'pieces=7'"),
        ("[max_plies 10,000]", "whole number"),
        ("[max plies 100]", r"write \[max_plies 100\]"),
        ("[first drak]", "did you mean 'dark'"),
        ("[frist dark]", r"write \[first dark\]"),
        ("[first: dark]", r"write \[first dark\]"),
        ("[position dldldldldl/........../......... l 5]", "three groups of ten"),
        ("[seed 64656d6]", "pairs of hex digits"),
        ("[seed demo]", "pairs of hex digits"),
        ("[rolls 1; 2]", "a roll must be"),
        ("[result dark resigns]", "did you mean 'dark resign'"),
        ("1. l 1: 2-33", "is not a move"),
        ("2. l 1: 2-3", "expected ply 1"),
    ],
)
def test_above_the_heading_what_is_meant_as_a_tag_or_a_ply_is_no_title(line, message):
    with pytest.raises(RecordError, match=f"^line 2: .*{message}"):
        Game.from_record(f"A title\n{line}\n[senet 1]")


def test_plies_above_the_heading_count():
    game = Game.from_record("A title\n1. l 1: 2-3\n[senet 1]\n2. l 3: 10-13")
    assert texts(game.history) == ["2-3", "10-13"]


def test_a_subclass_plays_the_plies_of_its_record():
    class Counted(Game):
        plies = 0

        def play(self, move):
            self.plies += 1
            return super().play(move)

    opened = senet.play("easy", "easy", seed=1, first="throw", max_plies=3).to_record()
    for record, plies in ((SAMPLE, 2), (opened, 2), (Game(rolls=[]).to_record(), 0)):
        game = Counted.from_record(record)
        assert (type(game), game.plies, game.to_record()) == (Counted, plies, record)


NOTED = (
    b"\xef\xbb\xbfClub night in K\xf6ln\r\n\r\n[senet 1]  # typed by hand\r\n# The opening\r\n"
    b"1. l 1: 2-3  # a swap\r\n2. L 3: 10 > 13 # bold\r\n# adjourned\r\n"
)


def test_saving_over_the_same_game_keeps_its_titles_and_comments(tmp_path):
    path = tmp_path / "club.senet"
    path.write_bytes(NOTED)
    game = Game.load(path)
    game.set_roll(2)
    game.play("9-11")
    game.resign("dark")
    for _ in range(2):
        game.save(path)
        assert path.read_bytes().split(b"\r\n") == [
            *(b"\xef\xbb\xbfClub night in K\xf6ln", b"", b"[senet 1]  # typed by hand"),
            *(b"[rules standard]", b"[first light]", b"[rolls 1 3 2]", b"# The opening"),
            *(b"1. l 1: 2-3  # a swap", b"2. l 3: 10-13 # bold", b"# adjourned"),
            *(b"3. d 2: 9-11", b"[result light resign]", b""),
        ]


def test_the_comment_on_a_ply_that_was_taken_back_does_not_pass_to_another(tmp_path):
    path = tmp_path / "club.senet"
    path.write_bytes(NOTED)
    game = Game.load(path)
    game.undo()
    game.play("8-11")
    game.save(path)
    assert path.read_bytes().endswith(
        b"# 2. L 3: 10 > 13 # bold\r\n# adjourned\r\n2. l 3: 8-11\r\n"
    )
    assert Game.load(path).to_record() == game.to_record()


def test_saving_over_another_game_replaces_it(tmp_path):
    path = tmp_path / "club.senet"
    path.write_bytes(NOTED)
    Game.from_record(SAMPLE).save(path)
    assert path.read_text() == SAMPLE


def test_a_valid_tag_above_the_heading_counts():
    game = Game.from_record("[Rules Kendall]\nA title\n[first dark]\n[senet 1]")
    assert (game.rules, game.turn) == (Rules("kendall"), senet.DARK)


@pytest.mark.parametrize(
    "line",
    [
        "[rule kendall]",
        "[Rules: long]",
        "[ruleset strict pieces=3]",
        "[rules kendall",
        '[rules "long"]',
    ],
)
def test_a_near_miss_of_a_tag_that_names_a_set_is_a_message(line):
    with pytest.raises(RecordError, match=r"line 2: .* nearly a tag: write \[rules"):
        Game.from_record(f"A title\n{line}\n[senet 1]")
