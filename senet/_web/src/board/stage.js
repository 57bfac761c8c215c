// Shows a scene, and moves its pieces and sticks.

import { element } from "./dom.js";
import { motions } from "./routes.js";
import { draw } from "./scene.js";

const calm = matchMedia("(prefers-reduced-motion: reduce)");

/** Leaves in place what has not changed, so that the browser repaints less. */
export function paint(picture, scene) {
  const fresh = element("template", { innerHTML: draw(scene) }).content.firstChild;
  const shown = picture.firstChild;
  if (!shown) return picture.append(fresh);
  const [before, after] = [[...shown.children], [...fresh.children]];
  after.forEach((part, index) => {
    if (index >= before.length) shown.append(part);
    else if (!part.isEqualNode(before[index])) before[index].replaceWith(part);
  });
  for (const part of before.slice(after.length)) part.remove();
  shown.setAttribute("aria-label", fresh.getAttribute("aria-label"));
}

/** Brings a ply's pieces to where they are drawn. Each group of them waits for the one before. */
export function glide(picture, ply) {
  if (calm.matches) return;
  let delay = 0;
  for (const group of motions(ply)) delay += Math.max(...group.map((points) => hop(picture, points, delay)));
}

function hop(picture, points, delay) {
  const [endX, endY] = points.at(-1);
  const piece = picture.querySelector(`[data-at="${endX} ${endY}"]`);
  const at = (x, y) => ({ translate: `${x - endX}px ${y - endY}px` });
  const hops = points.flatMap(([x, y], index) => {
    const [fromX, fromY] = points[index - 1] ?? [];
    return index ? [at((x + fromX) / 2, (y + fromY) / 2 - 9), at(x, y)] : [at(x, y)];
  });
  const duration = 200 + 60 * points.length;
  piece?.parentNode.append(piece);
  piece?.animate(hops, { duration, delay, fill: "backwards", easing: "ease-in-out" });
  return duration;
}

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
  picture.querySelector(".roll").animate({ scale: [0, 0, 1.15, 1], offset: [0, 0.6, 0.85, 1] }, 420);
}
