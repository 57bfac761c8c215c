// The board as a control: the places to click, and the moves that they stand for.

import { assets } from "../engine/assets.js";
import { markedHouses } from "../engine/rulebook.js";
import { describeMove } from "../engine/words.js";
import { element, once } from "./dom.js";
import { playSound, soundOf } from "./sound.js";
import { glide, paint, tumble } from "./stage.js";

export class Board {
  /** @type {import("../engine/position.js").Ply[]} The moves on offer, without any pass. */
  moves = [];

  /** `onClick` gets a house's number, 31 for the well, or "sticks". */
  constructor(root, onClick) {
    this.root = root;
    this.picture = root.querySelector(".picture");
    this.areas = new Map();
    for (const name of Object.keys(assets.art.areas[0])) {
      const place = Number(name) || name;
      const area = element("button", { data: { area: name }, onclick: once(() => onClick(place)) });
      for (const event of ["pointerenter", "focus"])
        area.addEventListener(event, () => this.pointAt(this.moveAt(place)));
      for (const event of ["pointerleave", "blur"]) area.addEventListener(event, () => this.pointAt());
      this.areas.set(place, area);
    }
    root.querySelector(".areas").append(...this.areas.values());
  }

  /** The move that a click on a place stands for: the piece's own, or the only one that lands there. */
  moveAt(place) {
    const landing = this.moves.filter(({ stops }) => stops.includes(place));
    // A click on one's own piece means that piece, though a fall may go by way of its house.
    const isClear = landing.length === 1 && !landing[0].before.sides[landing[0].side].houses.includes(place);
    return this.moves.find(({ source }) => source === place) ?? (isClear ? landing[0] : undefined);
  }

  pointAt(move) {
    for (const mark of this.picture.querySelectorAll("[data-from]")) {
      const isChosen = Number(mark.dataset.from) === move?.source;
      mark.classList.toggle("chosen", isChosen);
      mark.classList.toggle("other", Boolean(move) && !isChosen);
    }
  }

  get focusedMove() {
    return this.moves.find(({ source }) => this.areas.get(source) === this.root.getRootNode().activeElement);
  }

  /** Moves the keyboard's focus to the next piece that may move, or the one before. */
  choosePiece(step) {
    const now = this.moves.indexOf(this.focusedMove);
    const next = this.moves.at(now < 0 ? Math.min(step, 0) : (now + step) % this.moves.length);
    if (next) this.areas.get(next.source).focus({ preventScroll: true });
  }

  /** @param {import("./scene.js").Scene} scene */
  show(scene, mayThrow) {
    this.moves = (scene.moves ?? []).filter((ply) => !ply.isPass);
    paint(this.picture, scene);
    const signs = markedHouses(scene.position.rules);
    for (const [place, area] of this.areas) {
      const [left, top, width, height] = assets.art.areas[scene.position.turn][place].map((share) => `${share}%`);
      const move = this.moveAt(place);
      const isPiece = move?.source === place;
      Object.assign(area.style, { left, top, width, height });
      area.className = move || (place === "sticks" && mayThrow) ? "live" : signs.includes(place) ? "sign" : "";
      area.tabIndex = isPiece ? 0 : -1;
      area.ariaHidden = !isPiece;
      area.title = move ? describeMove(move) : "";
    }
    if (this.root.querySelector(".areas :focus") && !this.focusedMove) this.root.focus({ preventScroll: true });
  }

  /** @param {"throw" | import("../engine/position.js").Ply} event what has just been shown */
  animate(event, isHeard) {
    if (event === "throw") tumble(this.picture);
    else glide(this.picture, event);
    if (isHeard) playSound(event === "throw" ? event : soundOf(event));
  }
}
