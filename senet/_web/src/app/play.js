// The mode in which a game is played.

import { hintFor, nameOf, whyBetter } from "../engine/analysis.js";
import { analyse, errorOf, gradeOf, points, rank } from "../engine/coach.js";
import { describeAim } from "../engine/rulebook.js";
import { HUMAN } from "../engine/session.js";
import { capital, describeOpening, describePly, describeResult, listed, toThrow } from "../engine/words.js";
import { ratingsOf } from "./review.js";
import { startTutorial } from "./tutorial.js";

/**
 * @import { Shell } from "./shell.js"
 * @import { Action, Button, Change, Notice, Ply, Session, View } from "./state.js"
 */

export class Play {
  /** Counts the changes to the game, so that an answer about an earlier state is dropped. */
  version = 0;
  /** @type {import("../engine/coach.js").Ranking} The hint on show. */
  ranking = [];
  isWaiting = false;
  failure = "";
  /** @type {Ply | null} */
  warnedOf = null;
  /** @type {ReturnType<typeof analyse> | null} */
  analysed = null;

  /**
   * @param {Shell} shell
   * @param {Session} session
   */
  constructor(shell, session) {
    this.shell = shell;
    this.backend = shell.backend;
    this.session = session;
    this.game = session.game;
  }

  get isPersonsTurn() {
    return this.session.isPerson(this.game.position.turn);
  }

  /**
   * What happens without a click, if anything.
   * @returns {Action | undefined}
   */
  get next() {
    const { game, isPersonsTurn } = this;
    const { auto_throw, play_forced } = this.backend.settings;
    if (game.outcome || this.failure || this.isWaiting) return undefined;
    if (!this.session.isThrown) return auto_throw || !isPersonsTurn ? () => this.throw() : undefined;
    if (game.moves.length > 1) return isPersonsTurn ? undefined : () => this.askBot();
    return play_forced || !isPersonsTurn ? () => this.make(game.moves[0].source) : undefined;
  }

  /** @returns {View["phase"]} */
  get phase() {
    if (this.game.outcome) return "over";
    if (this.next || this.isWaiting) return "wait";
    return this.failure ? "stuck" : this.session.isThrown ? "move" : "throw";
  }

  /** @returns {View} */
  view() {
    const { game, session, phase, ranking } = this;
    const { names, isThrown } = session;
    const mayChoose = isThrown && (this.isPersonsTurn || phase === "stuck");
    const [primary, act] = this.primary();
    const told = game.plies
      .slice(-2)
      .map((ply) => `${describePly(ply, names)}${ply.earnsThrow ? " An extra throw." : ""}`);
    return {
      tab: "play",
      phase,
      scene: {
        position: game.position,
        names,
        last: ranking.length ? undefined : game.plies.at(-1),
        roll: isThrown ? game.roll : 0,
        faces: isThrown ? game.faces(game.plies.length) : null,
        moves: mayChoose ? game.moves : [],
        threats: this.backend.settings.show_threats ? [0, 1] : [],
        ranking,
      },
      rollInHand: isThrown ? game.roll : 0,
      status: this.status(),
      log: [describeOpening(game, names), ...told].filter(Boolean).slice(-2),
      notice: this.notice(),
      primary,
      actions: {
        primary: act,
        hint: phase === "move" && (() => this.hint()),
        undo: session.canUndo && (() => this.undo()),
        resign: !game.outcome && (() => this.offerToResign()),
      },
      play: (ply) => this.choose(ply),
      next: this.next,
      list: { plies: game.plies, names, onPick: (number) => this.shell.review(number) },
    };
  }

  /** @returns {[string, Action?]} */
  primary() {
    const [first, ...others] = this.game.moves;
    if (this.phase === "over") return ["Review", () => this.shell.review()];
    if (this.phase === "stuck") return ["Ask again", () => this.askBot()];
    if (this.phase === "throw") return ["Throw", () => this.throw({ news: null })];
    if (this.phase !== "move" || (others.length && !first.isPass)) return ["Throw"];
    return [first.isPass ? "Pass" : "Move", () => this.choose(first)];
  }

  status() {
    const { game, session } = this;
    const { position, moves } = game;
    const name = session.names[position.turn];
    if (game.outcome) return describeResult(game, session.names);
    if (!session.isThrown) return toThrow(name);
    const threw = `${name} threw ${game.roll}`;
    if (moves.every((ply) => ply.isPass))
      return `${threw}: ${position.sides[position.turn].isFrozen ? "no way out of the water" : "no piece can move"}.`;
    if (this.failure) return `${threw}. Ask again, or move for it.`;
    if (!this.isPersonsTurn) return `${threw}.`;
    if (moves[0].isPass) return `${threw}: leave the water for ${moves[1].target}, or pass.`;
    if (moves[0].isBackward) return `${threw}: no way forward, so go back.`;
    const sources = moves.map(({ source }) => source);
    if (game.rules.values.must_leave.includes(sources[0])) return `${threw}: move on from ${listed(sources, "or")}.`;
    return `${threw}: ${moves.length === 1 ? "only one piece can move" : "choose a piece"}.`;
  }

  /** @returns {Notice} */
  notice() {
    const { game, session, shell } = this;
    if (this.failure) return { kind: "trouble", words: `${session.names[game.position.turn]} failed. ${this.failure}` };
    if (game.outcome) {
      const words = "The review shows what was luck and what was error, and lets you try each mistake again.";
      return { title: "The game is over", words, buttons: [["Play again", () => shell.openPanel("setup")]] };
    }
    const yours = session.opponent === HUMAN ? "" : `You have the ${["light cones", "dark spools"][session.side]}.`;
    return {
      title: game.rules.text === game.rules.nearest ? `${game.rules.nearest} rules` : "Custom rules",
      words: [yours, describeAim(game.rules), "Click a marked house to learn what it does."].join(" "),
      buttons: session.choices(true).length ? [] : [["New to Senet? Learn it here", () => startTutorial(shell)]],
    };
  }

  /** @param {Change} change */
  redraw(change = {}) {
    if (this.shell.state.mode === this) this.shell.show(this, change);
  }

  /** @param {Change} change */
  changed(change) {
    Object.assign(this, { ranking: [], isWaiting: false, failure: "", warnedOf: null, analysed: null });
    this.version += 1;
    this.backend.keep(this.session);
    this.redraw(change);
    if (this.game.outcome) this.shell.attempt(() => this.analysis());
  }

  /**
   * Gives what `work` comes to, or undefined if the game has changed meanwhile.
   * @template Result
   * @param {Promise<Result>} work
   */
  async answer(work) {
    const { version } = this;
    const result = await work;
    return version === this.version && this.shell.state.play === this ? result : undefined;
  }

  /** @param {Change} change */
  throw(change = {}) {
    this.game.throw();
    this.session.isThrown = true;
    this.changed({ happening: "throw", ...change });
  }

  /**
   * @param {number} source
   * @param {Change} change
   */
  make(source, change = {}) {
    const happening = this.game.play(source);
    this.session.isThrown = false;
    this.changed({ happening, ...change });
  }

  /**
   * Waits for `work` with the game held still. A failure is given as its Error.
   * @template Result
   * @param {Promise<Result>} work
   */
  async held(work) {
    Object.assign(this, { isWaiting: true, failure: "" });
    this.redraw();
    return this.answer(work.catch((/** @type {Error} */ error) => error));
  }

  async askBot() {
    const source = await this.held(this.backend.choose(this.session));
    if (source instanceof Error) {
      Object.assign(this, { isWaiting: false, failure: source.message });
      this.redraw({ news: null });
    } else if (typeof source === "number") {
      this.make(source);
    }
  }

  /**
   * A person's move. A blunder is queried once, if they asked for that.
   * @param {Ply} ply
   */
  async choose(ply) {
    if (this.isWaiting) return;
    const mayWarn = this.backend.settings.warn_blunders && this.isPersonsTurn && ply.isChoice && this.warnedOf !== ply;
    const ranking = mayWarn ? await this.held(rank(this.backend.judge, ply.before, ply.roll)) : null;
    if (ranking === undefined) return;
    if (!Array.isArray(ranking)) return this.make(ply.source, { news: null });
    const error = errorOf(ranking, ply) ?? 0;
    if (gradeOf(error) !== "blunder") return this.make(ply.source, { news: null });
    const why = await this.held(whyBetter(this.backend, ranking[0].ply, ply));
    if (!why) return;
    const cost = `gives away ${points(error)} points of your chance to win`;
    /** @type {Button[]} */
    const buttons = [
      ["Think again", () => this.shell.tell(null)],
      ["Play it anyway", () => this.choose(ply)],
    ];
    Object.assign(this, { isWaiting: false, warnedOf: ply });
    const reason = why instanceof Error ? "" : why.reasons[0]?.words;
    const sentences = [`${capital(nameOf(ply))} ${cost}.`, reason, this.backend.caveat(this.game.rules)];
    const words = sentences.filter(Boolean).join(" ");
    this.redraw({ news: { kind: "blunder", title: "Are you sure?", words, buttons } });
  }

  async hint() {
    const ranking = await this.answer(rank(this.backend.judge, this.game.position, this.game.roll));
    const hint = ranking && (await this.answer(hintFor(this.backend, ranking)));
    if (!ranking || !hint) return;
    this.ranking = ranking.length > 1 ? ranking : [];
    const words = `${hint} ${this.backend.caveat(this.game.rules)}`.trim();
    this.redraw({ news: { kind: "hint", title: "Hint", words } });
  }

  judgeAfresh() {
    Object.assign(this, { ranking: [], analysed: null });
    this.redraw();
  }

  undo() {
    this.session.undo();
    this.changed({ news: { words: "Your move was taken back. The throws will be the same as before." } });
  }

  offerToResign() {
    const { game, session } = this;
    const side = session.opponent === HUMAN ? game.position.turn : session.side;
    const resign = () => {
      game.resign(side);
      this.changed({ news: null });
    };
    const words = `${session.names[1 - side]} would win the game.`;
    this.shell.tell({
      kind: "barred",
      title: "Resign?",
      words,
      buttons: [
        ["Yes, resign", resign],
        ["Play on", () => this.shell.tell(null)],
      ],
    });
  }

  /**
   * The game as it stands, weighed. The person's clear mistakes are kept for puzzles.
   * @returns {ReturnType<typeof analyse>}
   */
  analysis() {
    const { version } = this;
    this.analysed ??= analyse(this.backend.judge, this.game).then(
      (analysis) => {
        this.shell.puzzles.remember(analysis.rows.filter(({ ply }) => this.session.isPerson(ply.side)));
        const rating = ratingsOf(analysis, this.session);
        const isRough = rating && this.backend.caveat(this.game.rules);
        if (version === this.version)
          this.backend.pastGames?.rate(this.session, isRough ? `${rating} (rough)` : rating);
        return analysis;
      },
      (error) => {
        this.analysed = null; // so that the judge can be asked again
        throw error;
      },
    );
    return this.analysed;
  }
}
