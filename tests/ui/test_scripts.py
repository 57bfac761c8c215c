"""The front end's modules that need no page, run under Node."""

import pytest
from support import DATA
from support.node import SOURCES, in_node, needs_node

import senet
from senet import Game, Position, Rules
from senet._records import rulebook
from senet._web import networks

pytestmark = needs_node

OPENED = "[senet 1]\n[rules bell pieces=1]\n[first throw]\n[rolls 2 1]\n1. d 1: 2-3\n"


def test_the_page_reads_and_writes_records():
    records = [path.read_text() for path in sorted(DATA.glob("playthroughs/*.senet"))]
    opened = senet.play("easy", "easy", seed=b"\0" * 150, first="throw", max_plies=9)
    records += [(DATA / "records/format-1.senet").read_text(), opened.to_record()]
    others = [(DATA / "records/game-senet.txt").read_text(), '[senet 1]\n"\0\\é']
    *written, foreign, damaged = in_node(
        "(text) => writeRecord(readRecord(text))", records + others
    )
    assert written == records
    assert "[rules kendall-cpan protection=0]" in foreign
    assert damaged["refused"].startswith("line 2: expected a [tag]")
    assert damaged["refused"].endswith("not '\"?\\é'")


def test_the_page_tells_a_game_and_its_rules():
    [told] = in_node(
        """([record, names]) => {
          const game = readRecord(record), { rules } = game;
          return [
            ...[0, 1].map((played) => caption(game, played, names)),
            describeMove(game.plies[0]),
            describeRules(rules)[1],
            markedHouses(rules).map((house) => houseName(house, rules)),
            describeHouse(30, rules),
          ];
        }""",
        [(f"{OPENED}[result light resign]", ["Zoë", '"B"\n'])],
    )
    assert told == [
        'The opening throws were 2 and 1: "B"\n threw the first 1.',
        '"B"\n threw 1 and moved 2 to 3. "B"\n resigned. Zoë won.',
        "2 to 3",
        ["The die", rulebook.paragraphs(Rules("bell"))[1].words],
        ["Rebirth", "Beauty", "Dry land", "Three Truths", "Re-Atum", "The last house"],
        "A 1 bears the piece off.",
    ]


def test_the_page_keeps_a_saves_real_sticks_and_notes_and_leaves_the_notes_out_of_links():
    seats = "# senet play 1: side=dark sticks=real opponent=hard\n"
    noted = f"{seats}Club night\n{OPENED.replace('2-3', '2-3  # forced')}"
    [texts] = in_node("(text) => ['text', 'bareText'].map((x) => Session.read(text)[x])", [noted])
    assert texts == [noted, seats + OPENED]


def test_nobody_is_named_as_the_player_of_a_finished_game_that_names_none():
    records = [OPENED, f"{OPENED}[result light resign]"]
    names = in_node("(text) => Session.read(text).names", records)
    assert names == [["You", "Normal"], ["Light", "Dark"]]


def test_the_coach_counts_what_a_resignation_gave_away():
    [[chances, totals, grades]] = in_node(
        """async ([record, answers]) => {
          const { chances, totals, rows } = await analyse(async () => answers, readRecord(record));
          return [chances, totals, rows.map(({ grade }) => grade)];
        }""",
        [("[senet 1]\n1. l 3: 10-13\n[result light resign]", [[0.5], [0.6, *[None] * 3, 0.58]])],
    )
    assert (chances, grades) == ([0.5, 0.58], ["mistake"])
    sums = [each[name] for each in totals for name in ("luck", "error", "choices")]
    assert sums == pytest.approx([0.1, 0.02, 1, 0, 0.42, 0])


PLAY = """async ([name, level, seed, maxPlies]) => {
  const game = new Game(Rules.parse(name), { seed: new TextEncoder().encode(seed), maxPlies });
  const network = game.rules.network || GENERALIST;
  if (level === "expert") await bots.load(network, shared.networks[network]);
  for (let draws = 0; !game.outcome; ) {
    const { position, roll, moves } = game;
    const choose = () =>
      bots.choose(network, name, position.text, roll, level, game.seed, draws++);
    game.play(moves.length > 1 ? choose() : moves[0].source);
  }
  return writeRecord(game);
}"""


@pytest.mark.parametrize("plies", [8, pytest.param(400, marks=pytest.mark.slow)])
def test_a_seed_gives_the_same_sticks_and_a_level_the_same_moves(plies):
    cases = [(name, level, name, plies) for name in senet.RULE_SETS for level in senet.LEVELS]
    answers = in_node(PLAY, cases, networks=networks.carried(Rules(), every_set=True))
    for (name, level, seed, _), record in zip(cases, answers, strict=True):
        game, agent = Game(name, seed=seed, max_plies=plies), senet.Agent(level, seed=seed)
        while not game.is_over:
            game.play(agent.choose(game) if game.legal_moves[1:] else game.legal_moves[0])
        assert record == game.to_record(), (name, level)


JUDGE = """
  await bots.load("standard", shared.networks.standard);
  const judge = async (rules, questions) => bots.values(rules.network, rules.text, questions);
"""


@pytest.mark.slow
def test_the_coach_weighs_a_game_as_a_review_does_and_its_puzzles_are_clear():
    game = senet.play("easy", "normal", seed=4, rules=Rules(pieces=3))
    [[chances, totals, puzzles]] = in_node(
        f"""async (record) => {{ {JUDGE}
          const {{ chances, totals }} = await analyse(judge, readRecord(record));
          const puzzle = async () => (await findPuzzle(judge, Rules.parse("standard")))[0].ply;
          const puzzles = [await puzzle(), await puzzle()]
            .map((p) => [p.before.text, p.roll, p.text]);
          return [chances, totals, puzzles];
        }}""",
        [game.to_record()],
        networks=networks.carried(Rules()),
    )
    review = senet.review(game)
    assert chances == pytest.approx([review.start_value, *(p.light_value for p in review.plies)])
    for ours, theirs in zip(totals, review.totals.values(), strict=True):
        assert [ours["luck"], ours["error"], ours["choices"]] == pytest.approx(theirs, abs=1e-6)
    for text, roll, answer in puzzles:
        (best, value), (_, second), *_ = senet.Agent().rank(Position.parse(text), roll)
        assert (str(best), value - second >= 0.02) == (answer, True)


@pytest.mark.slow
def test_a_game_can_be_reviewed_after_the_judge_has_failed_once():
    [answers] = in_node(
        """async (module) => {
          globalThis.matchMedia = () => ({});
          const { Play } = await import(module);
          const replies = [new Error("interrupted"), [[0.25]]];
          const judge = async () => {
            if (replies[0] instanceof Error) throw replies.shift();
            return replies.shift();
          };
          const shell = { backend: { judge, caveat: () => "" }, puzzles: { remember() {} } };
          const play = new Play(shell, usualSession("standard"));
          const tried = () => play.analysis().then((all) => all.chances, (error) => error.message);
          return [await tried(), await tried(), await tried()];
        }""",
        [(SOURCES / "app" / "play.js").as_uri()],
    )
    assert answers == ["interrupted", [0.25], [0.25]]


def test_an_address_is_applied_or_refused():
    wanted = Game(Rules("long", pieces=3), seed="é7", first="throw").to_record()
    cases = {
        "#rules=long pieces=3&opponent=Hard&side=dark&seed=é7&first=throw&pace=0": (
            f"# senet play 1: side=dark sticks=seeded opponent=hard\n{wanted}"
        ),
        "#rules=lnog": "unknown rule set 'lnog'",
        "#rules=standard safe=27": "house 27 only",
        "#rules=constructor": "unknown rule set",
        "#opponent=os:abort": "unknown opponent",
        "#side=drak": "unknown side 'drak': did you mean 'dark'?",
        "#seed=": "may not be empty",
        "#pace=-1": "from 0 to 60",
        "#pace=": "from 0 to 60",
        "#sed=1": "unknown setting",
        "#seed=1&seed=2": "twice",
        "#roll=6": "unknown roll",
        "#position=ld": "three groups of ten",
        "#game=eJxT": "cut short",
        "#game=x&seed=1": "its own seed",
    }
    answers = in_node(
        "async (hash) =>"
        " (await readAddress(hash, 'standard', (who) => !who.includes(':'))).session.text",
        cases,
    )
    assert answers[0] == next(iter(cases.values()))
    for words, answer in list(zip(cases.values(), answers, strict=True))[1:]:
        assert words in answer["refused"]
