// The application of the page, the widget and a saved review. It holds the state, and shows one mode at a time.

import { Board } from "../board/board.js";
import { download, find, followTheme, mount } from "../board/dom.js";
import { brief, Refusal } from "../engine/engine.js";
import { MOST_CHARACTERS, Session } from "../engine/session.js";
import { draw, drawNotice } from "./draw.js";
import { clickOnBoard, dropOnBoard, listen } from "./input.js";
import { drawLearning } from "./learning.js";
import { MoveList } from "./move_list.js";
import { drawPanel, listenToPanels } from "./panels.js";
import { Play } from "./play.js";
import { Puzzles } from "./puzzles.js";
import { Review } from "./review.js";

/** @import { Action, Backend, Change, Mode, Notice, Settings, State, View } from "./state.js" */

export class Shell {
  /** @type {State} */
  state;
  /** @type {View} What the mode gave when it was last drawn. */
  view;
  #timer = 0;
  #signal;
  #updateTheme;

  /**
   * Nothing is drawn, and no bot moves, until a mode is shown.
   * @param {HTMLElement} host
   * @param {Backend} backend
   * @param {Session} session
   * @param {AbortSignal} signal ends its life
   */
  constructor(host, backend, session, signal) {
    this.backend = backend;
    this.#signal = signal;
    this.root = mount(host);
    this.root.dataset.host = host.dataset.host;
    /** @type {Board} */
    this.board = new Board(
      this.root,
      (place) => this.attempt(() => clickOnBoard(this, place)),
      (from, to) => this.attempt(() => dropOnBoard(this, from, to)),
    );
    /** @type {MoveList} */
    this.moveList = new MoveList(find(this.root, ".moves"));
    /** @type {Puzzles} */
    this.puzzles = new Puzzles(this);
    const play = new Play(this, session);
    this.state = { play, mode: play, news: null, panel: null };
    this.view = play.view();
    this.#updateTheme = followTheme(this.root, () => backend.settings.theme, signal);
    signal.addEventListener("abort", () => this.#halt());
    if (backend.learner) backend.learner.onChange = () => drawLearning(this);
    listen(this);
    listenToPanels(this);
  }

  /** The game in progress, with its players. */
  get session() {
    return this.state.play.session;
  }

  /** @param {Partial<Settings>} changes */
  set(changes) {
    this.backend.set(changes);
    this.draw();
  }

  /**
   * Runs `act`, and shows what it refuses.
   * @param {Action} act
   */
  async attempt(act) {
    try {
      await act();
    } catch (error) {
      if (error instanceof Error) this.tell({ kind: "trouble", words: error.message });
      if (!(error instanceof Refusal)) throw error;
    }
  }

  /**
   * Takes up a game, without telling the back end.
   * @param {Session} session
   * @param {Notice | null} news
   */
  seat(session, news = null) {
    this.state.play = new Play(this, session);
    this.show(this.state.play, { news });
  }

  /**
   * Takes up a game in place of the one in progress, which is offered back if it was under way.
   * @param {Session} session
   */
  replace(session, words = "") {
    const earlier = this.session;
    const isUnderWay = !earlier.game.outcome && earlier.choices(true).length > 0 && earlier.text !== session.text;
    /** @type {Notice} */
    const offer = {
      words: `${words} Your earlier game was unfinished.`,
      buttons: [["Back to it", () => this.replace(earlier)]],
    };
    this.backend.keep(session);
    this.seat(session, isUnderWay ? offer : words ? { words } : null);
  }

  /**
   * Reads a saved game. It never chooses an opponent that the back end does not offer.
   * @param {string} text
   */
  open(text) {
    const read = Session.read(text, this.session);
    if (this.backend.canSeat(read.opponent, read.game.rules)) return this.replace(read);
    const words = `That game was against ${brief(read.opponent)}, who is not here.`;
    read.opponent = this.opponentFor(read.game.rules);
    this.replace(Session.read(read.text), words);
  }

  /**
   * The present opponent, if it can play by these rules.
   * @param {import("./state.js").Rules} rules
   */
  opponentFor(rules) {
    const { opponent } = this.session;
    return this.backend.canSeat(opponent, rules) ? opponent : "normal";
  }

  /** @param {File} file */
  async openFile(file) {
    try {
      this.open(await file.slice(0, 4 * MOST_CHARACTERS + 4).text());
    } catch (error) {
      throw error instanceof Refusal ? new Refusal(`${brief(file.name)} was not opened: ${error.message}`) : error;
    }
  }

  save() {
    download(this.session.text);
  }

  /** Opens the review of the game in progress after `played` plies; by default at its summary. */
  async review(played = 0) {
    if (!(this.state.mode instanceof Review)) await this.attempt(() => Review.open(this, played));
  }

  /**
   * Waits for `work` with a word to the person. Gives undefined if they have gone elsewhere meanwhile.
   * @template Result
   * @param {string} words
   * @param {Promise<Result>} work
   */
  async waitFor(words, work) {
    const waiting = { words };
    this.tell(waiting);
    const result = await work;
    return this.state.news === waiting ? result : undefined;
  }

  /** @param {Notice | null} news */
  tell(news) {
    this.state.news = news;
    drawNotice(this);
  }

  /** @param {string | null} name null closes the one that is open */
  openPanel(name) {
    this.state.panel = name;
    drawPanel(this);
  }

  /**
   * Makes `mode` the one on show.
   * @param {Mode} mode
   * @param {Change} change
   */
  show(mode, { happening, news = this.state.news } = {}) {
    if (mode !== this.state.mode) this.#halt();
    this.state.mode = mode;
    this.state.news = news;
    this.draw();
    if (happening) this.board.animate(happening, this.backend.settings.sound);
  }

  #halt() {
    clearTimeout(this.#timer);
    this.state.mode.stepper?.stop();
  }

  draw() {
    if (this.#signal.aborted) return;
    this.view = this.state.mode.view();
    this.#updateTheme();
    draw(this);
    const { next } = this.view;
    clearTimeout(this.#timer);
    if (next) this.#timer = setTimeout(() => this.attempt(next), 1000 * this.backend.settings.pace);
  }
}
