// <senet-replay-3 data-assets="..." data-game="...">, as senet/_web/replay.py writes it.

import { find, followTheme, mount, onKeys } from "../board/dom.js";
import { glide, paint } from "../board/picture.js";
import { sceneAt } from "../board/scene.js";
import { Stepper } from "../board/stepper.js";
import { unpack } from "../engine/assets.js";
import { startEngine } from "../engine/engine.js";
import { readRecord } from "../engine/game.js";
import { caption, SIDE_NAMES } from "../engine/words.js";

/**
 * @typedef {object} Shown what `replay` in replay.py packs
 * @property {string} record
 * @property {string[]} names
 * @property {string} theme
 * @property {Pick<import("../board/scene.js").Scene, "threats" | "protected" | "walls">} marks
 */

/**
 * marimo puts us in a frame of its own making, which is too short.
 * @param {HTMLElement} replay
 */
function fitFrame(replay) {
  const frame = /** @type {HTMLIFrameElement | null} */ (window.frameElement);
  if (!frame?.getAttribute("onload")?.includes("__resizeIframe")) return;
  new ResizeObserver(() => {
    frame.style.height = `${replay.offsetTop + replay.offsetHeight + 16}px`;
  }).observe(replay);
}

class Replay extends HTMLElement {
  /** @type {Stepper | undefined} */
  stepper;

  async connectedCallback() {
    this.connection = new AbortController();
    const { signal } = this.connection;
    await startEngine(this.dataset.assets ?? "");
    const { record, names, theme, marks } = /** @type {Shown} */ (await unpack(this.dataset.game ?? ""));
    if (signal.aborted) return;
    const game = readRecord(record);
    const root = mount(this);
    followTheme(root, () => theme, signal);

    const picture = find(root, ".picture");
    const spoken = SIDE_NAMES.map((name, side) => names[side] || name);
    const at = this.stepper?.at ?? 0;
    const stepper = new Stepper(find(root, ".steps"), game.plies.length, (played, isNext) => {
      paint(picture, { ...sceneAt(game, played, names), ...marks });
      if (isNext) glide(picture, game.plies[played - 1]);
      find(root, ".caption").textContent = caption(game, played, spoken);
    });
    onKeys(root, (key, target) => stepper.actionFor(key, target));
    this.stepper = stepper;
    stepper.go(at);
    fitFrame(this);
  }

  disconnectedCallback() {
    this.connection?.abort();
    this.stepper?.stop();
  }
}

// A notebook may also hold replays from older releases, whose own code defines other tags.
if (!customElements.get("senet-replay-3")) customElements.define("senet-replay-3", Replay);
