// Carrying a piece with the mouse or a finger.

/** A pointer that strays by fewer pixels than this has clicked, not dragged. */
const CLICK_SLACK = 7;

/**
 * Follows a pointer from when it went down on `handle`. Once it has strayed, `piece` goes along with it.
 * @param {PointerEvent} down
 * @param {HTMLElement} handle
 * @param {SVGElement} piece
 * @param {(x: number, y: number) => void} onDrop gets the point in the window where a dragged piece is let go
 */
export function drag(down, handle, piece, onDrop) {
  const finished = new AbortController();
  const { signal } = finished;
  const scale = piece.ownerSVGElement?.getScreenCTM()?.a ?? 1;
  let isDragging = false;

  /** @param {PointerEvent} event */
  const carry = ({ pointerId, clientX, clientY }) => {
    const [dx, dy] = [clientX - down.clientX, clientY - down.clientY];
    if (pointerId !== down.pointerId || (!isDragging && Math.hypot(dx, dy) < CLICK_SLACK)) return;
    if (!isDragging) piece.parentNode?.append(piece);
    isDragging = true;
    piece.style.translate = `${dx / scale}px ${dy / scale}px`;
  };
  /** @param {PointerEvent} event */
  const letGo = ({ type, pointerId, clientX, clientY }) => {
    if (pointerId !== down.pointerId) return;
    finished.abort();
    piece.style.translate = "";
    if (!isDragging || type !== "pointerup") return;
    swallowClick(handle);
    onDrop(clientX, clientY);
  };
  handle.setPointerCapture(down.pointerId);
  handle.addEventListener("pointermove", carry, { signal });
  handle.addEventListener("pointerup", letGo, { signal });
  handle.addEventListener("pointercancel", letGo, { signal });
}

/**
 * A mouse ends a drag with a click on the handle, which would play the move after all.
 * @param {HTMLElement} handle
 */
function swallowClick(handle) {
  const swallow = (/** @type {Event} */ event) => event.stopImmediatePropagation();
  handle.addEventListener("click", swallow, { capture: true });
  setTimeout(() => handle.removeEventListener("click", swallow, { capture: true }));
}
