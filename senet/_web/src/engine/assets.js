// What Python packs for the browser (senet/_web/assets.py): the engine, the art, the rule fields.

/** @type {Record<string, any>} Empty until `openAssets` has finished. */
export const assets = {};

export function fromBase64(text) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  return bytes;
}

export const piped = (bytes, transform) => new Response(new Blob([bytes]).stream().pipeThrough(transform));

export const unpack = (packed) => piped(fromBase64(packed), new DecompressionStream("gzip")).json();

export async function openAssets(packed) {
  Object.assign(assets, await unpack(packed));
}
