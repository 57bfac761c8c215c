// What the page keeps in the browser. Every later release must read it: docs/formats/browser.md has the keys.

import { USUAL_SETTINGS } from "../app/state.js";
import { describeResult } from "../engine/words.js";

/** @import { PastGame, Session, Settings } from "../app/state.js" */

const PREFIX = "senet.";
/** In characters. Browsers give a site about five million, of which the game in progress must have its share. */
const ROOM_FOR_PAST_GAMES = 2_000_000;

/** One kind of storage, which a browser may withhold. */
class Store {
  /** @param {"sessionStorage" | "localStorage"} kind */
  constructor(kind) {
    this.kind = kind;
  }

  /**
   * Gives undefined if the storage is withheld or full.
   * @template Result
   * @param {(storage: Storage) => Result} use
   */
  #try(use) {
    try {
      return use(window[this.kind]);
    } catch {
      return undefined;
    }
  }

  /** @param {string} name */
  get(name) {
    return this.#try((storage) => storage.getItem(PREFIX + name)) ?? undefined;
  }

  /**
   * Whether it was stored.
   * @param {string} name
   * @param {string} text
   */
  put(name, text) {
    this.#try((storage) => storage.setItem(PREFIX + name, text));
    return this.get(name) === text;
  }

  /** @param {string} name */
  remove(name) {
    this.#try((storage) => storage.removeItem(PREFIX + name));
  }

  /** @param {string} start */
  namesFrom(start) {
    const keys = this.#try((storage) => Object.keys(storage)) ?? [];
    return keys.filter((key) => key.startsWith(PREFIX + start)).map((key) => key.slice(PREFIX.length));
  }
}

export const [thisTab, allTabs] = [new Store("sessionStorage"), new Store("localStorage")];

export const freshKey = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

/**
 * A line `name=value` for each setting that the person has changed. Any other line is passed over.
 * @returns {Partial<Settings>}
 */
export function storedSettings() {
  const pairs = (allTabs.get("settings") ?? "").split("\n").map((line) => line.split("="));
  const switches = Object.entries(USUAL_SETTINGS).flatMap(([name, usual]) =>
    typeof usual === "boolean" ? [name] : [],
  );
  const known = pairs.filter(
    ([name, value]) => switches.includes(name) || /^theme=(light|dark)$/.test(`${name}=${value}`),
  );
  return Object.fromEntries(known.map(([name, value]) => [name, name === "theme" ? value : value === "true"]));
}

/** @param {Partial<Settings>} changes */
export function storeSettings(changes) {
  const lines = Object.entries({ ...storedSettings(), ...changes }).map((pair) => pair.join("="));
  allTabs.put("settings", lines.join("\n"));
}

/**
 * Gives undefined for one that is damaged, or of a later version.
 * @param {string} key
 * @returns {PastGame | undefined}
 */
function pastGameAt(key) {
  try {
    const { version, ...game } = JSON.parse(allTabs.get(key) ?? "");
    return version === 1 && typeof game.text === "string" ? { ...game, key } : undefined;
  } catch {
    return undefined;
  }
}

/** Every game in which a person has made a choice, each under a key of its own, so that tabs do not undo each other. */
export class StoredGames {
  /** @type {WeakMap<Session, PastGame>} What this tab last stored of each game. */
  #stored = new WeakMap();

  list() {
    const games = allTabs.namesFrom("past.").flatMap((key) => pastGameAt(key) ?? []);
    return games.sort((a, b) => b.time - a.time);
  }

  /** @param {Session} session */
  keep(session) {
    const { text, names, game } = session;
    const last = this.#stored.get(session) ?? this.list().find((each) => each.text === text);
    const stored = last && pastGameAt(last.key);
    if (stored?.text === text) return void this.#stored.set(session, stored);
    // If another tab has played on in the same game, the two go separate ways.
    const isOurs = stored && stored.text === last.text;
    if (!isOurs && !session.choices(true).length) return;
    if (!isOurs) this.#makeRoom();
    this.#put(session, {
      key: isOurs ? stored.key : `past.${freshKey()}`,
      time: Date.now(),
      text,
      players: names.join(" against "),
      rules: game.rules.text,
      plies: game.plies.length,
      result: game.outcome ? describeResult(game, names) : "",
      rating: "",
    });
  }

  /** Deletes the oldest games that do not fit: finished ones before any that could be played on. */
  #makeRoom() {
    const games = this.list().sort((a, b) => Number(Boolean(a.result)) - Number(Boolean(b.result)));
    let used = 0;
    for (const game of games) {
      const size = JSON.stringify(game).length;
      if (used + size > ROOM_FOR_PAST_GAMES) this.forget(game);
      else used += size;
    }
  }

  /**
   * @param {Session} session
   * @param {string} rating
   */
  rate(session, rating) {
    const stored = pastGameAt(this.#stored.get(session)?.key ?? "");
    if (stored?.text === session.text) this.#put(session, { ...stored, rating });
  }

  /** @param {PastGame} game */
  forget({ key }) {
    allTabs.remove(key);
  }

  /**
   * @param {Session} session
   * @param {PastGame} game
   */
  #put(session, game) {
    const { key, ...fields } = game;
    if (allTabs.put(key, JSON.stringify({ version: 1, ...fields }))) this.#stored.set(session, game);
  }
}
