// What the replay and the widget share: a root of their own, the page's theme, moving pieces.

const calm = matchMedia("(prefers-reduced-motion: reduce)");
const night = matchMedia("(prefers-color-scheme: dark)");

// Builds the markup in a shadow root, out of reach of the notebook's styles and shortcuts.
function mount(host, css, markup) {
  host.dataset.lmSuppressShortcuts = "true";
  const shadow = host.shadowRoot ?? host.attachShadow({ mode: "open" });
  shadow.innerHTML = `<style>${css}</style>${markup}`;
  return shadow.querySelector(".senet");
}

function pageTheme() {
  const { jpThemeLight, vscodeThemeKind } = document.body.dataset;
  if (jpThemeLight) return jpThemeLight === "true" ? "light" : "dark";
  if (vscodeThemeKind) return vscodeThemeKind.endsWith("light") ? "light" : "dark";
  return night.matches ? "dark" : "light";
}

// Keeps `root` in the theme that `wanted()` names until `signal` aborts. Returns the updater.
function followTheme(root, wanted, signal) {
  const update = () => (root.dataset.theme = wanted() === "auto" ? pageTheme() : wanted());
  const observer = new MutationObserver(update);
  observer.observe(document.body, { attributes: true });
  night.addEventListener("change", update, { signal });
  signal.addEventListener("abort", () => observer.disconnect());
  update();
  return update;
}

// Shows `svg`, leaving in place what has not changed, so that the browser repaints less.
function paint(picture, svg) {
  const fresh = Object.assign(document.createElement("template"), { innerHTML: svg }).content.firstChild;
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

// Each motion is the points by which a piece came to the last of them, where it is drawn.
// The motions of a group run together, and each group waits for the one before.
function glide(picture, groups) {
  if (calm.matches) return;
  let delay = 0;
  for (const motions of groups) {
    const durations = motions.map((points) => hop(picture, points, delay));
    delay += Math.max(...durations);
  }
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
  piece.parentNode.append(piece);
  piece.animate(hops, { duration, delay, fill: "backwards", easing: "ease-in-out" });
  return duration;
}
