// The page's back end: the engine in a worker, and the browser's storage.

import { USUAL_SETTINGS } from "../app/state.js";
import { assets } from "../engine/assets.js";
import { HUMAN } from "../engine/session.js";
import { ANY_RULES } from "../engine/thinker.js";
import { capital } from "../engine/words.js";
import { addressesOf } from "./address.js";
import { allTabs, StoredGames, storedSettings, storeSettings, thisTab } from "./storage.js";
import { WorkerClient } from "./worker_client.js";

/**
 * @import { Backend, Position, Rules, Session, Settings } from "../app/state.js"
 *
 * What `game_page` in senet/_web/page.py packs.
 * @typedef {object} GamePage
 * @property {string} source the worker's
 * @property {string} rules those of a first visit
 */

const DEEPEST = 4;

/** @param {string} network */
const carried = (network) => document.getElementById(`network-${network}`)?.textContent ?? "";

/** @implements {Backend} */
export class PageBackend {
  settings = { ...USUAL_SETTINGS, ...storedSettings() };
  pastGames = new StoredGames();
  /** Names the game of this entry in the tab's history. Entries that go on with one game have the same name. */
  slot = "";
  /** Called once, if the game cannot be stored. */
  onUnkept = () => {};
  /** @type {Set<string>} */
  #loaded = new Set();
  /** @type {string[]} For a browser that stores nothing. */
  #mistakes = [];

  /**
   * @param {string} packedAssets
   * @param {GamePage} page
   */
  constructor(packedAssets, { source, rules }) {
    this.rules = rules;
    this.worker = new WorkerClient(source);
    this.worker.require("start", packedAssets);
  }

  /**
   * The name of the network that the page has for these rules, which the worker then has too.
   * @param {Rules} rules
   */
  #network(rules) {
    const name = carried(rules.network) ? rules.network : ANY_RULES;
    if (!this.#loaded.has(name)) this.worker.require("load", name, carried(name));
    this.#loaded.add(name);
    return name;
  }

  /** @param {Rules} rules */
  caveat({ network }) {
    const words = `The page has no room for the ${network} network, so its expert uses the one for any rules.`;
    return network && !carried(network) ? words : "";
  }

  /** @type {Backend["judge"]} */
  judge = (rules, questions) => this.worker.ask("values", this.#network(rules), rules.text, questions);

  /** @param {Session} session */
  choose(session) {
    const { rules, position, roll, seed } = session.game;
    const [network, draws] = [this.#network(rules), session.choices(false).length];
    return this.worker.ask("choose", network, rules.text, position.text, roll, session.opponent, seed, draws);
  }

  opponents() {
    return [...assets.levels.map((level) => [level, capital(level)]), [HUMAN, "Another person"]];
  }

  /** @param {string} opponent */
  canSeat(opponent) {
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
    this.#network(session.game.rules); // ahead of the first question
    const { text } = session;
    const isKept = [thisTab, allTabs].filter((each) => each.put("game", text)).length > 0;
    thisTab.put("slot", this.slot);
    thisTab.put(`game.${this.slot}`, text);
    this.pastGames.keep(session);
    if (isKept) return;
    queueMicrotask(this.onUnkept);
    this.onUnkept = () => {};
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
