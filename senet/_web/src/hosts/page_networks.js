// Which network the page's expert uses for given rules: one that the page carries, one that it has learned, or else
// the generalist.

import { GENERALIST, learnedName } from "../engine/bots.js";

/** @import { Knowledge, Learner, Rules } from "../app/state.js" */

const MOST_REMEMBERED = 12;
/** The name under which the page carries a network for the rules of a first visit, if they are no published set. */
const HOUSE_RULES = "house-rules";

/** @type {Record<Knowledge, string>} */
const NETWORKS = {
  carried: "The expert and the coach use a network that was trained for these rules.",
  learned: "The expert and the coach use a network that this browser has trained for these rules.",
  rough: "The expert and the coach use a network for any rules, which knows these rules only roughly.",
  endless:
    "The expert and the coach use a network for any rules, since there is nothing to learn from games that do not end.",
};

/** @param {string} network */
const carried = (network) => document.getElementById(`network-${network}`);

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
  /** @type {Map<string, Knowledge>} Of the same rules, once it is known. */
  #knowledge = new Map();

  /**
   * @param {import("./worker_client.js").WorkerClient} worker
   * @param {import("./page_backend.js").GamePage} page
   */
  constructor(worker, page) {
    this.worker = worker;
    this.page = page;
  }

  /**
   * Another version of the learner would learn other weights.
   * @param {string} text
   */
  #keyFor(text) {
    return `${this.page.learnerVersion} ${text}`;
  }

  /**
   * The name of the network that the page carries for these rules, or nothing.
   * @param {Rules} rules
   */
  #carriedFor({ network, text }) {
    const name = network || (text === this.page.rules ? HOUSE_RULES : "");
    return carried(name) ? name : "";
  }

  /**
   * Has the worker load a network that the page carries, and gives its name.
   * @param {string} name
   */
  load(name) {
    if (!this.#loaded.has(name)) this.worker.require("load", name, carried(name)?.textContent ?? "");
    this.#loaded.add(name);
    return name;
  }

  /**
   * The name of the best network at hand for these rules, which the worker then has.
   * @param {Rules} rules
   */
  async nameFor(rules) {
    if (this.#carriedFor(rules)) return this.load(this.#carriedFor(rules));
    const name = this.#names.get(rules.text) ?? this.#find(rules.text);
    this.#names.set(rules.text, name);
    return name;
  }

  /** @param {string} text */
  async #find(text) {
    const isLearned = await this.#recall(text);
    // If the worker is broken, whatever is asked of it next will say so.
    const isEndless = !isLearned && (await this.worker.ask("isEndless", text).catch(() => false));
    this.#knowledge.set(text, isLearned ? "learned" : isEndless ? "endless" : "rough");
    this.onChange();
    return isLearned ? learnedName(text) : this.load(GENERALIST);
  }

  /**
   * Has the worker load what was learned earlier. False if nothing is stored, or it is damaged, or the browser
   * withholds its storage.
   * @param {string} text
   */
  async #recall(text) {
    try {
      const { packed } = await outcomeOf((await learnedStore("readonly")).get(this.#keyFor(text)));
      await this.worker.ask("load", learnedName(text), packed);
      return true;
    } catch {
      return false;
    }
  }

  /** @type {Learner["knowledgeOf"]} */
  knowledgeOf(rules) {
    return this.#carriedFor(rules) ? "carried" : this.#knowledge.get(rules.text);
  }

  /** @param {Rules} rules */
  againstPython(rules) {
    const { network, values } = rules;
    const knowledge = this.knowledgeOf(rules);
    if (network && knowledge !== "carried") {
      return `The senet package has a stronger network for ${network}, which this copy of the page does not carry.`;
    }
    if (!network && knowledge !== "endless" && values.pieces <= this.page.mostSolvedPieces) {
      return "In Python, the expert can usually solve so small a game exactly, and then its moves may differ.";
    }
    return knowledge === "rough"
      ? "Once it has learned them, the expert makes the same moves as in Python."
      : "The expert makes the same moves as in Python.";
  }

  /** @param {Rules} rules */
  describe(rules) {
    const knowledge = this.knowledgeOf(rules);
    return knowledge ? `${NETWORKS[knowledge]} ${this.againstPython(rules)}` : "";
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
    this.#knowledge.set(text, "learned");
    try {
      await remember(this.#keyFor(text), packed);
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
