// The page's back end: the engine in a worker, and the browser's storage.

import { USUAL_SETTINGS } from "../app/state.js";
import { assets } from "../engine/assets.js";
import { HUMAN } from "../engine/session.js";
import { capital } from "../engine/words.js";
import { addressesOf } from "./address.js";
import { PageNetworks } from "./page_networks.js";
import { allTabs, StoredGames, storedSettings, storeSettings, thisTab } from "./storage.js";
import { WorkerClient } from "./worker_client.js";

/**
 * @import { Backend, Position, Rules, Session, Settings } from "../app/state.js"
 *
 * What `game_page` in senet/_web/page.py packs.
 * @typedef {object} GamePage
 * @property {string} source the worker's
 * @property {string} rules those of a first visit
 * @property {number} learnerVersion
 * @property {number} mostSolvedPieces under house rules with so few, Python's expert plays from an exact table
 * @property {string} guest the name of a network that the page carries as an opponent under `rules`, or nothing
 */

const ROUGH = "These values are rough, because the expert has not learned these rules.";
const DEEPEST = 4;
/** What the page calls its guest's network. */
const GUEST = "guest";

/** @implements {Backend} */
export class PageBackend {
  settings = { ...USUAL_SETTINGS, ...storedSettings() };
  pastGames = new StoredGames();
  /** Names the game of this entry in the tab's history. Entries that go on with one game have the same name. */
  slot = "";
  /** Called once, if the game cannot be stored. */
  onUnsaved = () => {};
  /** @type {string[]} For a browser that stores nothing. */
  #mistakes = [];

  /**
   * @param {string} packedAssets
   * @param {GamePage} page
   */
  constructor(packedAssets, page) {
    this.rules = page.rules;
    this.guest = page.guest || undefined;
    this.worker = new WorkerClient(page.source);
    this.worker.require("start", packedAssets);
    this.learner = new PageNetworks(this.worker, page);
  }

  /** @param {Rules} rules */
  caveat(rules) {
    const knowledge = this.learner.knowledgeOf(rules);
    return knowledge === "rough" || knowledge === "endless" ? ROUGH : "";
  }

  /** @type {Backend["judge"]} */
  judge = async (rules, questions) =>
    this.worker.ask("values", await this.learner.nameFor(rules), rules.text, questions);

  /** @type {Backend["reasons"]} */
  reasons = async (rules, ...moves) =>
    this.worker.ask("reasons", await this.learner.nameFor(rules), rules.text, ...moves);

  /** @type {Backend["playOut"]} */
  playOut = async (rules, ...games) =>
    this.worker.ask("playOut", await this.learner.nameFor(rules), rules.text, ...games);

  /** @param {Session} session */
  async choose(session) {
    const { rules, position, roll, seed } = session.game;
    const draws = session.choices(false).length;
    const isGuest = session.opponent === this.guest;
    const network = isGuest ? this.learner.load(GUEST) : await this.learner.nameFor(rules);
    const level = isGuest ? "expert:0" : session.opponent;
    return this.worker.ask("choose", network, rules.text, position.text, roll, level, seed, draws);
  }

  opponents() {
    const bots = this.guest ? [this.guest, ...assets.levels] : assets.levels;
    return [...bots.map((bot) => [bot, capital(bot)]), [HUMAN, "Another person"]];
  }

  /**
   * @param {string} opponent
   * @param {Rules} rules
   */
  canSeat(opponent, rules) {
    if (opponent === this.guest) return rules.text === this.rules;
    const [, level = "", depth = 0] = opponent.match(/^([a-z]+)(?::([0-9]))?$/) ?? [];
    return opponent === HUMAN || (assets.levels.includes(level) && Number(depth) <= DEEPEST);
  }

  /** @param {Partial<Settings>} changes */
  set(changes) {
    Object.assign(this.settings, changes);
    storeSettings(changes);
  }

  /**
   * Each tab has its own game, and a new tab goes on with the latest of all.
   * @param {Session} session
   */
  keep(session) {
    this.learner.nameFor(session.game.rules); // ahead of the first question
    const { text } = session;
    const isSaved = [thisTab, allTabs].filter((each) => each.put("game", text)).length > 0;
    thisTab.put("slot", this.slot);
    thisTab.put(`game.${this.slot}`, text);
    this.pastGames.keep(session);
    if (isSaved) return;
    queueMicrotask(this.onUnsaved);
    this.onUnsaved = () => {};
  }

  get mistakes() {
    return allTabs.get("mistakes")?.split("\n").filter(Boolean) ?? this.#mistakes;
  }

  set mistakes(mistakes) {
    this.#mistakes = mistakes;
    allTabs.put("mistakes", mistakes.join("\n"));
  }

  /**
   * @param {Session} session
   * @param {Position} position
   * @param {number} roll
   */
  async links(session, position, roll) {
    const addresses = await addressesOf(session, position, roll);
    return addresses.map(([label, hash]) => [label, `${location.href.split("#")[0]}#${hash}`]);
  }
}
