// The front end of the page, the widget and a saved review. It draws the view of one mode at a time.

import { Board } from "../board/board.js";
import { button, download, element, followTheme, mount, once, onKeys } from "../board/dom.js";
import { assets } from "../engine/assets.js";
import { brief, Refusal } from "../engine/engine.js";
import { describeHouse, houseName, markedHouses } from "../engine/rulebook.js";
import { MOST_CHARACTERS, Session } from "../engine/session.js";
import { diceName, hitName } from "../engine/words.js";
import { MoveList } from "./move_list.js";
import { Panels } from "./panels.js";
import { Play } from "./play.js";
import { Puzzles } from "./puzzles.js";
import { Review } from "./review.js";
import { startTutorial } from "./tutorial.js";

/**
 * What differs between the page and the notebook.
 * @typedef {object} Backend
 * @property {Record<string, any>} settings the switches, `theme` and `pace`
 * @property {(name: string, value: any) => void} set changes a setting
 * @property {import("../engine/coach.js").Judge} judge
 * @property {(session: Session) => Promise<number>} [choose] the source of the bot's move; without it, only a review
 * @property {(session: Session) => void} [keep] is told of every change to the game
 * @property {() => string[][]} [opponents] the value and the label of each on offer
 * @property {(opponent: string) => boolean} [canSeat]
 * @property {any[]} mistakes the person's, for puzzles
 * @property {(session: Session) => Promise<string[][]>} [links] a label and an address for each way to share
 * @property {(rules: any) => string} [caveat] why the judge may mislead under these rules
 *
 * @typedef {{kind?: string, title?: string, words: string, buttons?: [string, () => any][]}} Notice
 *
 * What a mode's `view()` gives.
 * @typedef {object} View
 * @property {string} tab
 * @property {string} phase throw, move, wait, stuck, over or review
 * @property {import("../board/scene.js").Scene} scene
 * @property {string} status
 * @property {Notice} notice what the coach says unless there is news
 * @property {string[]} [log]
 * @property {string} [primary] the words on the main button
 * @property {Record<string, any>} [actions] by button, what it does; a button with none is greyed out
 * @property {(ply: any) => any} [play] makes one of the scene's moves
 * @property {() => any} [next] what happens by itself, after the pace
 * @property {any} [list] for the MoveList
 * @property {any[]} [extras] elements to show beside the board
 */

export class Shell {
  /** @type {Notice | null} */
  news = null;
  /** @type {Play} */
  play;

  /** @param {Backend} backend */
  constructor(host, backend, signal) {
    this.backend = backend;
    this.signal = signal;
    this.root = mount(host, assets.markup);
    this.root.dataset.host = host.dataset.host;
    this.root.classList.toggle("sealed", !backend.choose);
    this.board = new Board(this.root, (place) => this.click(place));
    this.moveList = new MoveList(this.find(".moves"), (number) => this.review(number));
    this.panels = new Panels(this);
    this.puzzles = new Puzzles(this);
    this.updateTheme = followTheme(this.root, () => backend.settings.theme, signal);
    signal.addEventListener("abort", () => this.halt());
    this.listen();
  }

  find(selector) {
    return this.root.querySelector(selector);
  }

  all(selector) {
    return [...this.root.querySelectorAll(selector)];
  }

  listen() {
    const tabs = {
      play: () => this.show(this.play, { news: null }),
      review: () => this.review(),
      puzzles: () => this.puzzles.next(),
      learn: () => startTutorial(this),
    };
    for (const tab of this.all("[data-tab]")) tab.onclick = () => this.attempt(tabs[tab.dataset.tab]);
    for (const each of this.all("[data-do]")) each.onclick = once(() => this.press(each.dataset.do));
    for (const box of this.all("[data-switch]")) box.onchange = () => this.set(box.dataset.switch, box.checked);
    this.find(".theme").onclick = () => this.set("theme", this.root.dataset.theme === "dark" ? "light" : "dark");
    onKeys(this.root, (key, target) => this.actionFor(key, target));
  }

  set(name, value) {
    this.backend.set(name, value);
    this.draw();
  }

  /** Runs `act`, and shows what it refuses. */
  async attempt(act) {
    try {
      await act();
    } catch (error) {
      this.tell({ kind: "trouble", words: error.message });
      if (!(error instanceof Refusal)) throw error;
    }
  }

  /** Takes up a game, without telling the back end. */
  seat(session, news = null) {
    this.play = new Play(this, session);
    this.show(this.play, { news });
  }

  /** Takes up a game in place of another, which is offered back if it was under way. */
  replace(session, earlier = this.play?.session, words = "") {
    const isUnderWay = earlier && !earlier.game.outcome && earlier.choices(true).length > 0;
    /** @type {Notice} */
    const offer = {
      words: `${words} Your earlier game was unfinished.`,
      buttons: [["Back to it", () => this.replace(earlier)]],
    };
    this.backend.keep(session);
    this.seat(session, isUnderWay ? offer : words ? { words } : null);
  }

  /** Reads a saved game. It never chooses an opponent that the back end does not offer. */
  open(text, earlier = this.play?.session) {
    const read = Session.read(text, earlier);
    if (this.backend.canSeat(read.opponent)) return this.replace(read, earlier);
    const words = `That game was against ${brief(read.opponent)}, who is not here.`;
    this.replace(new Session(read.game, earlier?.opponent ?? "normal", read.side), earlier, words);
  }

  async openFile(file) {
    try {
      this.open(await file.slice(0, 4 * MOST_CHARACTERS + 4).text());
    } catch (error) {
      throw error instanceof Refusal ? new Refusal(`${brief(file.name)} was not opened: ${error.message}`) : error;
    }
  }

  save() {
    download(this.play.session.text);
  }

  /** Opens the review after `played` plies; by default at its summary. */
  review(played) {
    if (this.mode instanceof Review) return played && this.mode.stepper.go(played);
    return this.attempt(() => Review.open(this, played));
  }

  /** Waits for `work` with a word to the person. Gives undefined if they have gone elsewhere meanwhile. */
  async waitFor(words, work) {
    const waiting = { words };
    this.tell(waiting);
    const result = await work;
    return this.news === waiting ? result : undefined;
  }

  /** @param {Notice | null} news */
  tell(news) {
    this.news = news;
    if (this.view) this.drawNotice();
  }

  /** Makes `mode` the one on show. `event` is what to animate, and `news` stays unless it is given. */
  show(mode, { event = undefined, news = this.news } = {}) {
    if (mode !== this.mode) this.halt();
    this.mode = mode;
    this.news = news;
    this.draw();
    if (event) this.board.animate(event, this.backend.settings.sound);
  }

  halt() {
    clearTimeout(this.timer);
    this.mode?.stepper?.stop();
  }

  draw() {
    if (this.signal.aborted || !this.mode) return;
    const { settings } = this.backend;
    /** @type {View} */
    const view = this.mode.view();
    const focused = this.find(":focus");
    this.view = view;
    this.updateTheme();
    this.board.show(view.scene, view.phase === "throw");
    this.drawControls();
    this.drawNotice();
    this.find(".status").textContent = view.status;
    this.find(".log").replaceChildren(...(view.log ?? []).map((words) => element("p", {}, words)));
    this.find(".extras").replaceChildren(...(view.extras ?? []));
    this.find(".moves").hidden = !view.list;
    const serial = Number(this.root.dataset.serial ?? 0) + 1;
    Object.assign(this.root.dataset, { mode: view.tab, phase: view.phase, serial });
    if (view.list) this.moveList.show(view.list);
    // Or the keys would go dead when the button that was pressed goes.
    if (focused && !focused.offsetParent) this.root.focus({ preventScroll: true });

    clearTimeout(this.timer);
    if (view.next) this.timer = setTimeout(() => this.attempt(view.next), 1000 * settings.pace);
  }

  drawControls() {
    const { tab, primary = "", actions = {}, scene } = this.view;
    for (const each of this.all("[data-tab]")) each.ariaCurrent = each.dataset.tab === tab;
    for (const each of this.all("[data-do]")) each.ariaDisabled = !actions[each.dataset.do];
    for (const box of this.all("[data-switch]")) box.checked = this.backend.settings[box.dataset.switch];
    for (const word of this.all(".hit")) word.textContent = hitName(scene.position.rules);
    this.find("[data-do=primary]").textContent = primary;
  }

  drawNotice() {
    const notice = this.news ?? this.view.notice;
    const { kind = "", title = "", words, buttons = [] } = notice;
    const card = this.find(".notice");
    const hadFocus = card.matches(":focus-within");
    card.dataset.kind = kind;
    // Left alone if it is the same, or a screen reader would say it at every move.
    for (const [part, text] of [
      ["h2", title],
      ["p", words],
    ]) {
      if (card.querySelector(part).textContent !== text) card.querySelector(part).textContent = text;
    }
    card.querySelector("h2").hidden = !title;
    card
      .querySelector(".buttons")
      .replaceChildren(...buttons.map(([label, act]) => button(label, () => this.attempt(act))));
    if (hadFocus) this.root.focus({ preventScroll: true });
  }

  press(name) {
    const act = this.view.actions?.[name];
    if (act) this.attempt(act);
  }

  click(place) {
    const { phase, scene, play } = this.view;
    const { position } = scene;
    const move = this.board.moveAt(place);
    if (move) return this.attempt(() => play(move));
    if (place === "sticks") return phase === "throw" && this.press("primary");
    const isOwn = position.sides[position.turn].houses.includes(place);
    if (markedHouses(position.rules).includes(place) && !(isOwn && scene.moves?.length)) {
      const title = `${place} · ${houseName(place, position.rules)}`;
      return this.tell({ title, words: describeHouse(place, position.rules) });
    }
    if (phase === "throw") return this.tell({ kind: "barred", words: `Throw the ${diceName(position.rules)} first.` });
    try {
      if (scene.moves?.length && place <= 30) position.move(scene.roll, place);
    } catch (error) {
      this.tell({ kind: "barred", words: error.message });
    }
  }

  actionFor(key, target) {
    if (this.panels.isOpen) return key === "Escape" && (() => this.panels.open(null));
    if (this.mode.stepper) return this.mode.stepper.actionFor(key, target);
    const isOnPrimary = target.dataset.do === "primary";
    const confirm =
      (isOnPrimary || !target.matches("input, :not(.areas) > button")) && (() => this.confirm(isOnPrimary));
    const pass = this.view.scene.moves?.find((ply) => ply.isPass);
    return {
      ArrowLeft: () => this.board.choosePiece(-1),
      ArrowRight: () => this.board.choosePiece(1),
      h: () => this.press("hint"),
      u: () => this.press("undo"),
      p: () => pass && this.attempt(() => this.view.play(pass)),
      " ": confirm,
      Enter: confirm,
    }[key];
  }

  confirm(isOnPrimary) {
    const move = this.board.focusedMove;
    const isPrimaryMeant = isOnPrimary && this.view.primary === "Pass";
    if (move) this.attempt(() => this.view.play(move));
    else if (this.board.moves.length && !isPrimaryMeant && this.view.primary !== "Move") this.board.choosePiece(1);
    else this.press("primary");
  }
}
