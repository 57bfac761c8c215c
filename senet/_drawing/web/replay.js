// <senet-replay data-game="...">: the attribute is the gzipped JSON that senet/_replay.py writes.

const PACE_MS = 900;
const KEYS = { Home: "first", ArrowLeft: "back", " ": "play", ArrowRight: "next", End: "last" };

async function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

class Replay extends HTMLElement {
  at = 0;

  async connectedCallback() {
    const { signal } = (this.connection = new AbortController());
    this.game ??= await unpack(this.dataset.game);
    if (signal.aborted) return;
    const root = (this.root = mount(this, this.game.css, this.game.markup));
    followTheme(root, () => this.game.theme, signal);

    const slider = root.querySelector("input");
    slider.max = this.last;
    slider.oninput = () => this.go(slider.valueAsNumber);
    for (const button of root.querySelectorAll("[data-go]")) {
      button.onclick = () => this.press(button.dataset.go);
    }
    root.onkeydown = (event) => {
      const isButtonsOwn = event.key === " " && event.target.matches("button");
      if (!KEYS[event.key] || isButtonsOwn || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      event.stopPropagation();
      this.press(KEYS[event.key]);
    };
    this.go(this.at);

    // marimo puts us in a frame of its own making, which is too short.
    const frame = window.frameElement;
    if (frame?.srcdoc) {
      const fit = () => (frame.style.height = `${document.documentElement.offsetHeight + 1}px`);
      new ResizeObserver(fit).observe(document.documentElement);
    }
  }

  disconnectedCallback() {
    this.connection.abort();
    clearTimeout(this.timer);
  }

  get last() {
    return this.game.frames.length - 1;
  }

  press(button) {
    if (button !== "play") {
      this.go({ first: 0, back: this.at - 1, next: this.at + 1, last: this.last }[button]);
    } else if (this.isPlaying) {
      this.go(this.at);
    } else {
      this.go(this.at === this.last ? 0 : this.at + 1, true);
    }
  }

  go(wanted, keepPlaying = false) {
    const at = Math.max(0, Math.min(this.last, wanted));
    const find = (selector) => this.root.querySelector(selector);
    const [caption, motions, ...layers] = this.game.frames[at].map((part) => this.game.parts[part]);
    paint(find(".picture"), `${this.game.tag}${layers.join("")}</svg>`);
    if (at === this.at + 1) glide(find(".picture"), JSON.parse(motions));
    find(".caption").textContent = caption;
    find(".count").textContent = `${at} / ${this.last}`;
    find("input").value = this.at = at;

    this.isPlaying = keepPlaying && at < this.last;
    find("[data-go=play]").ariaPressed = this.isPlaying;
    find("[data-go=first]").ariaDisabled = find("[data-go=back]").ariaDisabled = at === 0;
    find("[data-go=last]").ariaDisabled = find("[data-go=next]").ariaDisabled = at === this.last;
    clearTimeout(this.timer);
    if (this.isPlaying) this.timer = setTimeout(() => this.go(at + 1, true), PACE_MS);
  }
}

if (!customElements.get("senet-replay")) customElements.define("senet-replay", Replay);
