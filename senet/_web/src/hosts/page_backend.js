// The page's back end: the engine in a worker, and the browser's storage.

import { USUAL_SETTINGS } from "../app/settings.js";
import { assets } from "../engine/assets.js";
import { HUMAN } from "../engine/session.js";
import { ANY_RULES } from "../engine/thinker.js";
import { capital } from "../engine/words.js";
import { addressesOf } from "./address.js";

const DEEPEST = 4;
const NO_WORKER = "The browser did not start the worker in which the bots and the coach think. A site may forbid one.";

const carried = (network) => document.getElementById(`network-${network}`);

/**
 * One kind of storage, which a browser may withhold.
 * @param {"sessionStorage" | "localStorage"} kind
 */
function shelf(kind) {
  return {
    get(name) {
      try {
        return window[kind].getItem(`senet.${name}`);
      } catch {
        return null;
      }
    },
    put(name, text) {
      try {
        window[kind].setItem(`senet.${name}`, text);
        return true;
      } catch {
        return false;
      }
    },
  };
}

/** Each tab has its own game, and a new tab goes on with the latest of all. */
export const [thisTab, allTabs] = [shelf("sessionStorage"), shelf("localStorage")];

/** A line `name=value` for each setting that the person has changed. Any other line is passed over. */
function storedSettings() {
  const pairs = (allTabs.get("settings") ?? "").split("\n").map((line) => line.split("="));
  const isSwitch = (name) => typeof USUAL_SETTINGS[name] === "boolean";
  const known = pairs.filter(([name, value]) => isSwitch(name) || (name === "theme" && /^(light|dark)$/.test(value)));
  return Object.fromEntries(known.map(([name, value]) => [name, isSwitch(name) ? value === "true" : value]));
}

export class PageBackend {
  settings = { ...USUAL_SETTINGS, ...storedSettings() };
  #waiting = new Map();
  #asked = 0;
  #loaded = new Set();
  /** @type {(error: Error) => void} */
  #giveUp;
  /** Rejects once the worker is of no use, and so does every question, asked before or after. */
  #breakdown = new Promise((_, reject) => {
    this.#giveUp = reject;
  });
  /** Called once, if the game cannot be stored. */
  onUnkept = () => {};

  constructor(packedAssets, { source, rules, telling }) {
    /** Those of a first visit. */
    this.rules = rules;
    this.telling = telling;
    this.worker = new Worker(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
    this.worker.onmessage = ({ data: { id, answer, error } }) => {
      const { resolve, reject } = this.#waiting.get(id);
      this.#waiting.delete(id);
      if (error) reject(new Error(error));
      else resolve(answer);
    };
    this.worker.onerror = () => this.#giveUp(new Error(NO_WORKER));
    this.#ask("start", packedAssets).catch(this.#giveUp);
  }

  #ask(task, ...values) {
    const id = this.#asked++;
    this.worker.postMessage({ id, task, values });
    const answer = new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
    return Promise.race([this.#breakdown, answer]);
  }

  /** The name of the network that the page has for these rules, which the worker then has too. */
  #network(rules) {
    const name = carried(rules.network) ? rules.network : ANY_RULES;
    if (!this.#loaded.has(name)) this.#ask("load", name, carried(name).textContent, this.telling).catch(this.#giveUp);
    this.#loaded.add(name);
    return name;
  }

  caveat({ network }) {
    const words = `The page has no room for the ${network} network, so its expert uses the one for any rules.`;
    return network && !carried(network) ? words : "";
  }

  judge = (rules, questions) => this.#ask("values", this.#network(rules), rules.text, questions);

  /** @param {import("../engine/session.js").Session} session */
  choose(session) {
    const { rules, position, roll, seed } = session.game;
    const player = [session.opponent, seed, session.choices(false).length];
    return this.#ask("choose", this.#network(rules), rules.text, position.text, roll, ...player);
  }

  opponents() {
    return [...assets.levels.map((level) => [level, capital(level)]), [HUMAN, "Another person"]];
  }

  canSeat(opponent) {
    const [, level, depth = 0] = opponent.match(/^([a-z]+)(?::([0-9]))?$/) ?? [];
    return opponent === HUMAN || (assets.levels.includes(level) && Number(depth) <= DEEPEST);
  }

  set(name, value) {
    this.settings[name] = value;
    const lines = Object.entries({ ...storedSettings(), [name]: value }).map((pair) => pair.join("="));
    allTabs.put("settings", lines.join("\n"));
  }

  /** @param {import("../engine/session.js").Session} session */
  keep(session) {
    this.#network(session.game.rules); // ahead of the first question
    const { text } = session;
    if ([thisTab, allTabs].filter((each) => each.put("game", text)).length) return;
    queueMicrotask(this.onUnkept);
    this.onUnkept = () => {};
  }

  #mistakes = [];

  get mistakes() {
    return allTabs.get("mistakes")?.split("\n").filter(Boolean) ?? this.#mistakes;
  }

  set mistakes(mistakes) {
    this.#mistakes = mistakes;
    allTabs.put("mistakes", mistakes.join("\n"));
  }

  async links(session) {
    return (await addressesOf(session)).map(([label, hash]) => [label, `${location.href.split("#")[0]}#${hash}`]);
  }
}
