// The notebook's back end. The kernel has the live game and the bots: senet/widget/_board.py.

import { USUAL_SETTINGS } from "../app/settings.js";
import { Shell } from "../app/shell.js";
import { element } from "../board/dom.js";
import { Refusal, startEngine } from "../engine/engine.js";
import { Session } from "../engine/session.js";

class Kernel {
  /** Tells this copy of the widget from others of the same board. */
  id = `${Math.random()}`;
  mistakes = [];
  #waiting = new Map();
  #count = 0;

  constructor(model, host, signal) {
    this.model = model;
    const watch = (event, handler) => {
      model.on(event, handler);
      signal.addEventListener("abort", () => model.off(event, handler));
    };
    this.shell = new Shell(host, this, signal);
    watch("change:_state", () => this.follow());
    watch("msg:custom", (reply) => this.#waiting.get(reply.id)?.(reply));
    for (const name of Object.keys(USUAL_SETTINGS)) watch(`change:${name}`, () => this.shell.draw());
    this.follow();
  }

  get settings() {
    return Object.fromEntries(Object.keys(USUAL_SETTINGS).map((name) => [name, this.model.get(name)]));
  }

  set(name, value) {
    this.model.set(name, value);
    this.model.save_changes();
  }

  /** Shows the kernel's game, unless it is only an echo of ours. */
  follow() {
    const { stamp, text, isThrown, names } = this.model.get("_state");
    if (!stamp.startsWith(this.id)) {
      this.stamp = stamp;
      this.shell.seat(Object.assign(Session.read(text), { isThrown, names }));
    } else if (stamp === this.stamp && `${names}` !== `${this.shell.play.session.names}`) {
      this.shell.play.session.names = names;
      this.shell.draw();
    }
  }

  /** Each change names the one before it, so that the kernel drops those made on a stale game. */
  keep({ text, isThrown }) {
    const after = this.stamp;
    this.stamp = `${this.id} ${this.#count++}`;
    this.model.send({ action: "keep", after, stamp: this.stamp, text, isThrown });
  }

  #ask(request) {
    const id = `${this.id} ${this.#count++}`;
    this.model.send({ ...request, id });
    return new Promise((resolve, reject) => {
      this.#waiting.set(id, ({ answer, error }) => {
        this.#waiting.delete(id);
        if (error) reject(new Refusal(error));
        else resolve(answer);
      });
    });
  }

  judge = (rules, questions) => this.#ask({ action: "judge", rules: rules.text, questions });

  choose() {
    return this.#ask({ action: "choose", stamp: this.stamp });
  }

  opponents() {
    return [...this.model.get("_state").opponents];
  }

  canSeat(opponent) {
    const level = opponent.replace(/:([0-9]|1[0-6])$/, "");
    return (
      opponent === "human" || this.opponents().some(([value]) => value !== "human" && [level, opponent].includes(value))
    );
  }
}

export default {
  async render({ model, el }) {
    const life = new AbortController();
    await startEngine(model.get("_assets"));
    new Kernel(
      model,
      el.appendChild(element("div", { className: "senet-board", data: { host: "notebook" } })),
      life.signal,
    );
    return () => life.abort();
  },
};
