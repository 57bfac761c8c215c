// The notebook's back end. The kernel has the live game and the bots: senet/widget/_board.py.

import { Shell } from "../app/shell.js";
import { USUAL_SETTINGS } from "../app/state.js";
import { element } from "../board/dom.js";
import { Refusal, startEngine } from "../engine/engine.js";
import { HUMAN, Session } from "../engine/session.js";

/**
 * @import { Backend, Settings } from "../app/state.js"
 * @typedef {{id: string, answer?: unknown, error?: string}} Reply
 * @typedef {{stamp: string, text: string, isThrown: boolean, names: string[], opponents: string[][]}} KernelState
 * @typedef {Settings & {_assets: string, _state: KernelState}} Traits
 *
 * What we use of anywidget's model.
 * @typedef {object} Model
 * @property {<Name extends keyof Traits>(name: Name) => Traits[Name]} get
 * @property {(name: string, value: unknown) => void} set
 * @property {() => void} save_changes
 * @property {(request: object) => void} send
 * @property {(event: string, handler: (reply: Reply) => void) => void} on
 * @property {(event: string, handler: (reply: Reply) => void) => void} off
 */

const PATIENCE_MS = 3000;
const SLOW = {
  title: "Waiting for the kernel",
  words: "A cell may be running, or a bot thinking. Under new house rules the expert first learns them, once.",
};
const SETTING_NAMES = /** @type {(keyof Settings)[]} */ (Object.keys(USUAL_SETTINGS));

/** @param {KernelState} state */
const sessionOf = ({ text, isThrown, names }) => Object.assign(Session.read(text), { isThrown, names });

/** @implements {Backend} */
class KernelBackend {
  /** Tells this copy of the widget from others of the same board. */
  id = `${Math.random()}`;
  /** @type {string[]} */
  mistakes = [];
  /** @type {Map<string, (reply: Reply) => void>} */
  #waiting = new Map();
  #count = 0;

  /**
   * @param {Model} model
   * @param {HTMLElement} host
   * @param {AbortSignal} signal
   */
  constructor(model, host, signal) {
    this.model = model;
    /** @type {Model["on"]} */
    const watch = (event, handler) => {
      model.on(event, handler);
      signal.addEventListener("abort", () => model.off(event, handler));
    };
    this.stamp = model.get("_state").stamp;
    /** @type {Shell} */
    this.shell = new Shell(host, this, sessionOf(model.get("_state")), signal);
    watch("change:_state", () => this.follow());
    watch("msg:custom", (reply) => this.#waiting.get(reply.id)?.(reply));
    for (const name of SETTING_NAMES) watch(`change:${name}`, () => this.shell.draw());
    this.shell.draw();
  }

  get settings() {
    return /** @type {Settings} */ (Object.fromEntries(SETTING_NAMES.map((name) => [name, this.model.get(name)])));
  }

  /** @param {Partial<Settings>} changes */
  set(changes) {
    for (const [name, value] of Object.entries(changes)) this.model.set(name, value);
    this.model.save_changes();
  }

  /** Shows the kernel's game, unless it is only an echo of ours. */
  follow() {
    const state = this.model.get("_state");
    const { stamp, names } = state;
    if (!stamp.startsWith(this.id)) {
      this.stamp = stamp;
      this.shell.seat(sessionOf(state));
    } else if (stamp === this.stamp && `${names}` !== `${this.shell.session.names}`) {
      this.shell.session.names = names;
      this.shell.draw();
    }
  }

  /**
   * Each change names the one before it, so that the kernel drops those made on a stale game.
   * @param {Session} session
   */
  keep({ text, isThrown }) {
    const after = this.stamp;
    this.stamp = `${this.id} ${this.#count++}`;
    this.model.send({ action: "keep", after, stamp: this.stamp, text, isThrown });
  }

  /**
   * @template Answer
   * @param {object} request
   * @returns {Promise<Answer>}
   */
  #ask(request) {
    const id = `${this.id} ${this.#count++}`;
    this.model.send({ ...request, id });
    const timer = setTimeout(() => this.shell.state.news ?? this.shell.tell(SLOW), PATIENCE_MS);
    return new Promise((resolve, reject) => {
      this.#waiting.set(id, ({ answer, error }) => {
        clearTimeout(timer);
        if (this.shell.state.news === SLOW) this.shell.tell(null);
        this.#waiting.delete(id);
        if (error) reject(new Refusal(error));
        else resolve(/** @type {Answer} */ (answer));
      });
    });
  }

  /** @type {Backend["judge"]} */
  judge = (rules, questions) => this.#ask({ action: "judge", rules: rules.text, questions });

  /** @type {Backend["reasons"]} */
  reasons = (rules, position, roll, better, worse) =>
    this.#ask({ action: "reasons", rules: rules.text, position, roll, better, worse });

  /** @type {Backend["playOut"]} */
  playOut = (rules, starts, side, seed, first, count) =>
    this.#ask({ action: "playOut", rules: rules.text, starts, side, seed: [...seed], first, count });

  /** @type {Backend["choose"]} */
  choose = () => this.#ask({ action: "choose", stamp: this.stamp });

  caveat() {
    return "";
  }

  opponents() {
    return [...this.model.get("_state").opponents];
  }

  /** @param {string} opponent */
  canSeat(opponent) {
    const level = opponent.replace(/:([0-9]|1[0-6])$/, "");
    return (
      opponent === HUMAN || this.opponents().some(([value]) => value !== HUMAN && [level, opponent].includes(value))
    );
  }
}

export default {
  /** @param {{model: Model, el: HTMLElement}} widget */
  async render({ model, el }) {
    const life = new AbortController();
    await startEngine(model.get("_assets"));
    new KernelBackend(
      model,
      el.appendChild(element("div", { className: "senet-board", data: { host: "notebook" } })),
      life.signal,
    );
    return () => life.abort();
  },
};
