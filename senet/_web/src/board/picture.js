// The picture of the board in the document: it shows a scene, and moves its pieces and sticks.

import { element, findAs } from "./dom.js";
import { motions, svgOf } from "./scene.js";

/** @typedef {import("./scene.js").Point} Point */

const calm = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * Leaves in place what has not changed, so that the browser repaints less.
 * @param {HTMLElement} picture
 * @param {import("./scene.js").Scene} scene
 */
export function paint(picture, scene) {
  const fresh = findAs(element("template", { innerHTML: svgOf(scene) }).content, "svg", SVGElement);
  const shown = picture.firstElementChild;
  if (!shown) return picture.append(fresh);
  const [before, after] = [[...shown.children], [...fresh.children]];
  after.forEach((part, index) => {
    if (index >= before.length) shown.append(part);
    else if (!part.isEqualNode(before[index])) before[index].replaceWith(part);
  });
  for (const part of before.slice(after.length)) part.remove();
  shown.setAttribute("aria-label", fresh.getAttribute("aria-label") ?? "");
}

/** @type {(picture: HTMLElement, point: Point) => SVGElement | null} */
export const pieceAt = (picture, [x, y]) => picture.querySelector(`[data-at="${x} ${y}"]`);

/**
 * Brings a ply's pieces to where they are drawn. Each group of them waits for the one before.
 * @param {HTMLElement} picture
 * @param {import("../engine/position.js").Ply} ply
 * @param {Point} [carriedFrom] the start of a piece that the person has dragged, and which is there already
 */
export function glide(picture, ply, carriedFrom) {
  if (calm.matches) return;
  let delay = 0;
  for (const group of motions(ply)) {
    const routes = group.filter(([start]) => `${start}` !== `${carriedFrom}`);
    delay += Math.max(0, ...routes.map((points) => hop(picture, points, delay)));
  }
}

/**
 * @param {HTMLElement} picture
 * @param {Point[]} points
 * @param {number} delay in milliseconds, as is the duration that it returns
 */
function hop(picture, points, delay) {
  const end = points[points.length - 1];
  const piece = pieceAt(picture, end);
  /** @type {(x: number, y: number) => Keyframe} */
  const at = (x, y) => ({ translate: `${x - end[0]}px ${y - end[1]}px` });
  const hops = points.flatMap(([x, y], index) => {
    const [fromX, fromY] = points[index - 1] ?? [];
    return index ? [at((x + fromX) / 2, (y + fromY) / 2 - 9), at(x, y)] : [at(x, y)];
  });
  const duration = 200 + 60 * points.length;
  piece?.parentNode?.append(piece);
  piece?.animate(hops, { duration, delay, fill: "backwards", easing: "ease-in-out" });
  return duration;
}

/** @param {HTMLElement} picture */
export function tumble(picture) {
  if (calm.matches) return;
  picture.querySelectorAll(".stick").forEach((stick, index) => {
    const spin = index % 2 ? 1 : -1;
    const frames = [0, 1, 2, 3, 4].map((step) => ({
      translate: `0 ${-34 * Math.sin((step / 4) * Math.PI)}px`,
      rotate: `${spin * 45 * (4 - step)}deg`,
      scale: `${step % 2 ? 0.15 : 1} 1`,
    }));
    stick.animate(frames, { duration: 300 + 35 * index, easing: "ease-out" });
  });
  const roll = { translate: ["-30px -30px", "0 0"], rotate: ["-360deg", "0deg"] };
  picture.querySelector(".die")?.animate(roll, { duration: 400, easing: "ease-out" });
  picture.querySelector(".roll")?.animate({ scale: [0, 0, 1.15, 1], offset: [0, 0.6, 0.85, 1] }, 420);
}
