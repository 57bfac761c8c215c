// Which network the page's expert uses for given rules: one that the page carries, one that it has learned, or else
// the generalist.

import { ANY_RULES, learnedName } from "../engine/thinker.js";

/** @import { Learner, Rules } from "../app/state.js" */

const MOST_REMEMBERED = 12;

/** @param {string} network */
const carried = (network) => document.getElementById(`network-${network}`)?.textContent ?? "";

/**
 * @template Result
 * @param {IDBRequest<Result>} request
 * @returns {Promise<Result>}
 */
const outcomeOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/**
 * The learned networks, each `{key, packed, time}`. They are too large for the browser's other storage.
 * @param {IDBTransactionMode} mode
 */
async function learnedStore(mode) {
  const opening = indexedDB.open("senet", 1);
  opening.onupgradeneeded = () =>
    opening.result.createObjectStore("networks", { keyPath: "key" }).createIndex("time", "time");
  const database = await outcomeOf(opening);
  const store = database.transaction("networks", mode).objectStore("networks");
  database.close(); // once the transaction is over
  return store;
}

/**
 * @param {string} key
 * @param {string} packed
 */
async function remember(key, packed) {
  const store = await learnedStore("readwrite");
  store.put({ key, packed, time: Date.now() });
  const oldestFirst = await outcomeOf(store.index("time").getAllKeys());
  for (const stale of oldestFirst.slice(0, -MOST_REMEMBERED)) store.delete(stale);
  await new Promise((resolve, reject) => Object.assign(store.transaction, { oncomplete: resolve, onabort: reject }));
}

/** @implements {Learner} */
export class PageNetworks {
  /** @type {Learner["run"]} */
  run = null;
  onChange = () => {};
  /** @type {Set<string>} */
  #loaded = new Set();
  /** @type {Map<string, Promise<string>>} By the text of rules that have no carried network, the name of theirs. */
  #names = new Map();
  /** @type {Set<string>} The texts of the rules that are known to be left to the generalist. */
  #unlearned = new Set();

  /**
   * @param {import("./worker_client.js").WorkerClient} worker
   * @param {string} version the learner's, since another would learn other weights
   */
  constructor(worker, version) {
    this.worker = worker;
    this.version = version;
  }

  /**
   * Has the worker load a network that the page carries, and gives its name.
   * @param {string} name
   */
  load(name) {
    if (!this.#loaded.has(name)) this.worker.require("load", name, carried(name));
    this.#loaded.add(name);
    return name;
  }

  /**
   * The name of the best network at hand for these rules, which the worker then has.
   * @param {Rules} rules
   */
  async nameFor({ network, text }) {
    if (carried(network)) return this.load(network);
    const name = this.#names.get(text) ?? this.#recall(text);
    this.#names.set(text, name);
    return name;
  }

  /** @param {string} text */
  async #recall(text) {
    try {
      const { packed } = await outcomeOf((await learnedStore("readonly")).get(`${this.version} ${text}`));
      await this.worker.ask("load", learnedName(text), packed);
      return learnedName(text);
    } catch {
      // None is stored, or it is damaged, or the browser withholds its storage.
      this.#unlearned.add(text);
      this.onChange();
      return this.load(ANY_RULES);
    }
  }

  /** @param {Rules} rules */
  isUnlearned({ text }) {
    return this.#unlearned.has(text);
  }

  /** @type {Learner["learn"]} */
  async learn({ text }) {
    const run = { rules: text, done: 0 };
    this.run = run;
    try {
      for (;;) {
        this.onChange();
        const { done, packed } = await this.worker.ask("learn", text);
        if (packed) return await this.#adopt(text, packed);
        if (this.run !== run) return "stopped";
        run.done = done;
      }
    } finally {
      if (this.run === run) this.run = null;
      this.onChange();
    }
  }

  /**
   * @param {string} text
   * @param {string} packed
   */
  async #adopt(text, packed) {
    this.#names.set(text, Promise.resolve(learnedName(text)));
    this.#unlearned.delete(text);
    try {
      await remember(`${this.version} ${text}`, packed);
      return "remembered";
    } catch {
      return "learned";
    }
  }

  stop() {
    this.run = null;
    this.worker.require("stopLearning");
    this.onChange();
  }
}
