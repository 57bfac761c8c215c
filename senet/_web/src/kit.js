// What Python packs for the browser (senet/_drawing/kit.py): the engine, the art, the rule fields.

/** @type {Record<string, any>} Empty until `openKit` has finished. */
export const kit = {};

export function fromBase64(text) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  return bytes;
}

export const piped = (bytes, transform) => new Response(new Blob([bytes]).stream().pipeThrough(transform));

export const unpack = (packed) => piped(fromBase64(packed), new DecompressionStream("gzip")).json();

export async function openKit(packed) {
  Object.assign(kit, await unpack(packed));
}
