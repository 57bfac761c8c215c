// The board as a control: the places to click or drag between, and the moves that they stand for.

import { assets } from "../engine/assets.js";
import { OFF } from "../engine/position.js";
import { markedHouses } from "../engine/rulebook.js";
import { describeMove } from "../engine/words.js";
import { element, find, onFirstClick, withData } from "./dom.js";
import { drag } from "./drag.js";
import { glide, paint, pieceAt, tumble } from "./picture.js";
import { middle, slotInWell } from "./scene.js";
import { playSound } from "./sound.js";

/**
 * @typedef {import("../engine/position.js").Ply} Ply
 * @typedef {number | "sticks"} Place a house, OFF for the well of the side to throw, or OTHER_WELL
 * @typedef {"throw" | Ply} Happening what has just been shown, to be animated
 */

export const OTHER_WELL = OFF + 1;

export class Board {
  /** @type {Ply[]} The moves on offer, without any pass. */
  moves = [];
  /** @type {Map<Place, HTMLButtonElement>} */
  #areas = new Map();
  /** @type {Map<Place, import("./scene.js").Point>} Where each piece that may be dragged is drawn. */
  #loosePieces = new Map();
  /** @type {Ply | undefined} The move that was last made by dragging. */
  #dragged;

  /**
   * @param {HTMLElement} root
   * @param {(place: Place) => void} onClick
   * @param {(from: Place, to: Place) => void} onDrop
   */
  constructor(root, onClick, onDrop) {
    this.root = root;
    this.picture = find(root, ".picture");
    for (const name of Object.keys(assets.areas[0])) {
      const place = name === "sticks" ? name : Number(name);
      const area = element("button", { data: { area: name }, onclick: onFirstClick(() => onClick(place)) });
      area.onpointerenter = area.onfocus = () => this.#pointAt(this.moveAt(place));
      area.onpointerleave = area.onblur = () => this.#pointAt(undefined);
      area.onpointerdown = (event) => this.#pickUp(event, area, place, onDrop);
      this.#areas.set(place, area);
    }
    find(root, ".areas").append(...this.#areas.values());
  }

  /**
   * The move that a click on a place stands for: the piece's own, or the only one that lands there.
   * @param {Place} place
   */
  moveAt(place) {
    if (place === "sticks") return undefined;
    const landing = this.moves.filter(({ stops }) => stops.includes(place));
    // A click on one's own piece means that piece, though a fall may go by way of its house.
    const isClear = landing.length === 1 && !landing[0].before.sides[landing[0].side].houses.includes(place);
    return this.moves.find(({ source }) => source === place) ?? (isClear ? landing[0] : undefined);
  }

  /** @type {(from: Place, to: Place) => Ply | undefined} */
  moveBetween = (from, to) => this.moves.find(({ source, stops }) => source === from && stops.includes(Number(to)));

  /**
   * @param {PointerEvent} event
   * @param {HTMLElement} area
   * @param {Place} from
   * @param {(from: Place, to: Place) => void} onDrop
   */
  #pickUp(event, area, from, onDrop) {
    const point = this.#loosePieces.get(from);
    const piece = point && pieceAt(this.picture, point);
    if (!piece || !event.isPrimary || event.button !== 0) return;
    drag(event, area, piece, (x, y) => {
      const [to] = [...this.#areas].find(([, each]) => {
        const { left, right, top, bottom } = each.getBoundingClientRect();
        return x >= left && x < right && y >= top && y < bottom;
      }) ?? [from];
      this.#dragged = this.moveBetween(from, to);
      if (to !== from) onDrop(from, to);
    });
  }

  /** @param {Ply | undefined} move */
  #pointAt(move) {
    for (const [mark, source] of withData(this.picture, "from")) {
      const isChosen = Number(source) === move?.source;
      mark.classList.toggle("chosen", isChosen);
      mark.classList.toggle("other", Boolean(move) && !isChosen);
      mark.classList.toggle("focused", Number(source) === this.focusedMove?.source && this.#isFocusVisible);
    }
  }

  get #isFocusVisible() {
    return Boolean(this.root.querySelector(".areas :focus-visible"));
  }

  get focusedMove() {
    const focused = this.root.querySelector(".areas :focus");
    return this.moves.find(({ source }) => this.#areas.get(source) === focused);
  }

  /**
   * Moves the keyboard's focus to the next piece that may move, or the one before.
   * @param {1 | -1} step
   */
  choosePiece(step) {
    const { focusedMove, moves } = this;
    const next = moves.at(focusedMove ? (moves.indexOf(focusedMove) + step) % moves.length : Math.min(step, 0));
    if (next) this.#areas.get(next.source)?.focus({ preventScroll: true });
  }

  /**
   * @param {import("./scene.js").Scene} scene
   * @param {{mayThrow: boolean, mayEdit: boolean}} leave what the person may do besides the scene's moves
   */
  show(scene, { mayThrow, mayEdit }) {
    const { position } = scene;
    this.moves = (scene.moves ?? []).filter((ply) => !ply.isPass);
    this.#loosePieces = mayEdit
      ? everyPiece(position)
      : new Map(this.moves.map(({ source }) => [source, middle(source, position.rules)]));
    paint(this.picture, scene);
    const signs = markedHouses(position.rules);
    for (const [place, area] of this.#areas) {
      const [left, top, width, height] = assets.areas[position.turn][place].map((share) => `${share}%`);
      const move = this.moveAt(place);
      const isPiece = move?.source === place;
      const isLive = place === "sticks" ? mayThrow : Boolean(move) || (mayEdit && place < OFF);
      Object.assign(area.style, { left, top, width, height });
      area.className = isLive ? "live" : signs.includes(Number(place)) ? "sign" : "";
      area.classList.toggle("loose", this.#loosePieces.has(place));
      area.tabIndex = isPiece ? 0 : -1;
      area.ariaHidden = `${!isPiece}`;
      area.title = move ? describeMove(move) : "";
    }
    if (this.focusedMove) this.#pointAt(this.focusedMove);
    else if (this.root.querySelector(".areas :focus")) this.root.focus({ preventScroll: true });
  }

  /**
   * @param {Happening} happening
   * @param {boolean} isHeard
   */
  animate(happening, isHeard) {
    if (happening === "throw") tumble(this.picture);
    else {
      const isThere = happening === this.#dragged && !happening.isWater;
      glide(this.picture, happening, isThere ? middle(happening.source, happening.before.rules) : undefined);
    }
    this.#dragged = undefined;
    if (isHeard) playSound(happening);
  }
}

/**
 * Where the piece on each house is drawn, and the last one in each well.
 * @param {import("../engine/position.js").Position} position
 */
function everyPiece({ sides, turn, rules }) {
  /** @type {Map<Place, import("./scene.js").Point>} */
  const points = new Map();
  sides.forEach(({ houses, home, lost }, side) => {
    for (const house of houses) points.set(house, middle(house, rules));
    const slot = home ? home - 1 : rules.values.pieces - lost;
    if (home || lost) points.set(side === turn ? OFF : OTHER_WELL, middle(slotInWell(side, slot), rules));
  });
  return points;
}
