// <senet-replay-3 data-assets="..." data-game="...">, as senet/_web/replay.py writes it.

import { followTheme, mount, onKeys } from "../board/dom.js";
import { sceneAt } from "../board/scene.js";
import { glide, paint } from "../board/stage.js";
import { Stepper } from "../board/stepper.js";
import { assets, unpack } from "../engine/assets.js";
import { startEngine } from "../engine/engine.js";
import { readRecord } from "../engine/records.js";
import { caption, SIDE_NAMES } from "../engine/words.js";

// marimo puts us in a frame of its own making, which is too short.
function fitFrame(replay) {
  const frame = /** @type {HTMLIFrameElement} */ (window.frameElement);
  if (!frame?.getAttribute("onload")?.includes("__resizeIframe")) return;
  new ResizeObserver(() => {
    frame.style.height = `${replay.offsetTop + replay.offsetHeight + 16}px`;
  }).observe(replay);
}

class Replay extends HTMLElement {
  async connectedCallback() {
    this.connection = new AbortController();
    const { signal } = this.connection;
    await startEngine(this.dataset.assets);
    const { record, names, theme, marks } = await unpack(this.dataset.game);
    if (signal.aborted) return;
    const game = readRecord(record);
    const root = mount(this, assets.markup);
    followTheme(root, () => theme, signal);

    const picture = root.querySelector(".picture");
    const spoken = SIDE_NAMES.map((name, side) => names[side] || name);
    const at = this.stepper?.at ?? 0;
    this.stepper = new Stepper(root.querySelector(".steps"), game.plies.length, (played, isNext) => {
      paint(picture, { ...sceneAt(game, played, names), ...marks });
      if (isNext) glide(picture, game.plies[played - 1]);
      root.querySelector(".caption").textContent = caption(game, played, spoken);
    });
    onKeys(root, (key, target) => this.stepper.actionFor(key, target));
    this.stepper.go(at);
    fitFrame(this);
  }

  disconnectedCallback() {
    this.connection.abort();
    this.stepper?.stop();
  }
}

// A notebook may also hold replays from older releases, whose own code defines other tags.
if (!customElements.get("senet-replay-3")) customElements.define("senet-replay-3", Replay);
