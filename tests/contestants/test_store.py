"""Which games a tournament's folder gives back."""

import senet
from senet._tournaments import store
from senet._tournaments.fingerprint import fingerprint

FLAGS = "--games", 20, "--pieces", 2


def test_a_change_to_a_java_class_that_it_names_counts_too(tmp_path):
    bot, prints = senet.Contestant(["java", "Bot"], folder=tmp_path), []
    for name, contents in (("Bot", "calls Search"), ("Search", "1"), ("Search", "2"), ("Zed", "")):
        (tmp_path / f"{name}.class").write_text(contents)
        prints.append(fingerprint(bot, tmp_path / "kept"))
    assert prints[1] != prints[2] == prints[3]


def test_a_bot_that_did_not_load_is_tried_again(command):
    words = "tournament", "./bot --quick", "easy", *FLAGS, "--no-judge", "--out", "kept"
    for _ in range(2):
        _, out, _ = command(*words)
        assert ("5 load" in out, "were kept" in out) == (True, False)


def test_the_header_may_be_deleted(command, tmp_path):
    words = "tournament", "easy", "random", *FLAGS, "--no-judge", "--seed", "1", "--out", "kept"
    command(*words)
    (tmp_path / "kept" / store.HEADER).unlink()
    assert "20 games were kept" in command(*words)[1]
    (tmp_path / "kept" / store.HEADER).unlink()
    (tmp_path / "kept" / "games" / "mine.senet").touch()
    assert "holds other files" in command(*words)[2]
