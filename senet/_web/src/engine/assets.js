// What senet/_web/assets.py packs for the browser: the engine, the board's art, the markup and the rule fields.

/**
 * @typedef {string | number | boolean | number[]} FieldValue
 *
 * One rule's control in the form for a new game.
 * @typedef {object} Control
 * @property {string} name
 * @property {"flag" | "menu" | "boxes"} kind
 * @property {string} label
 * @property {[string | number, string, Record<string, string[]>?][]} choices a value, its label and, if it is not
 *   always open, the settings that open it
 *
 * @typedef {object} Assets
 * @property {string} engine the WebAssembly module, in base 64
 * @property {Record<string, Record<string, FieldValue>>} sets each rule set's fields
 * @property {string[]} levels
 * @property {string} css
 * @property {string} markup
 * @property {string} openingTag the picture's, with a hole for its text alternative
 * @property {Record<string, string>} fragments by key: see senet/_drawing/fragments.py
 * @property {number[][]} layouts by the number of pieces, the `Layout` of csrc/engine/picture/arrows.h
 * @property {Record<string, number[]>[]} areas by the side to throw, where each place is; a replay has none
 * @property {{groups: [string, Control[]][], summaries: Record<string, string>}} form a replay has none
 */

/** Empty until `openAssets` has finished. */
export const assets = /** @type {Assets} */ ({});

/** @param {string} text */
export function fromBase64(text) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  return bytes;
}

/**
 * The bytes after they have passed through `transform`.
 * @param {BodyInit | null} bytes
 * @param {GenericTransformStream} transform
 */
export function piped(bytes, transform) {
  // Not a Blob's stream, which WebKit refuses in the worker of a page that was opened from a file.
  return new Response(new Response(bytes).body?.pipeThrough(transform));
}

/**
 * Compresses them, and gives that in base 64.
 * @param {BodyInit} bytes
 */
export async function deflate(bytes) {
  const packed = new Uint8Array(await piped(bytes, new CompressionStream("deflate")).arrayBuffer());
  return btoa(Array.from(packed, (byte) => String.fromCharCode(byte)).join(""));
}

/**
 * The inverse of `pack` in assets.py.
 * @param {string} packed
 * @returns {Promise<unknown>}
 */
export const unpack = (packed) => piped(fromBase64(packed), new DecompressionStream("gzip")).json();

/** @param {string} packed */
export async function openAssets(packed) {
  Object.assign(assets, await unpack(packed));
}
