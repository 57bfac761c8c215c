// The C engine, as WebAssembly. csrc/wasm/reply.h is the other half.

import { assets, fromBase64, openAssets } from "./assets.js";

/** Input that is turned down, with words for the person who gave it. */
export class Refusal extends Error {}

/** Someone's text, quoted and cut short, for a Refusal. */
export const brief = (text) => `'${text.length > 40 ? `${text.slice(0, 40)}…` : text}'`;

/** @type {any} */
let entries;
let started;

async function instantiate(packed) {
  await openAssets(packed);
  const module = await WebAssembly.compile(fromBase64(assets.engine));
  // The C library asks for a clock and for files, which no entry point uses.
  const unused = () => {
    throw new Error("the engine called the system");
  };
  const system = Object.fromEntries(WebAssembly.Module.imports(module).map(({ name }) => [name, unused]));
  entries = (await WebAssembly.instantiate(module, { wasi_snapshot_preview1: system })).exports;
  entries._initialize();
}

/** Opens the assets and starts its engine, once. Nothing else works before this. */
export function startEngine(packed) {
  started ??= instantiate(packed);
  return started;
}

function copyIn(value) {
  const data = typeof value === "string" ? new TextEncoder().encode(`${value.replaceAll("\0", "?")}\0`) : value;
  const address = entries.allocate(data.byteLength + 1);
  if (!address) throw new Refusal("out of memory");
  new Uint8Array(entries.memory.buffer).set(new Uint8Array(data.buffer, data.byteOffset, data.byteLength), address);
  return address;
}

/** Calls an entry point. Strings and typed arrays are lent to it by address. */
export function call(name, ...values) {
  const isLent = values.map((value) => typeof value === "string" || ArrayBuffer.isView(value));
  const numbers = values.map((value, i) => (isLent[i] ? copyIn(value) : Number(value)));
  try {
    return entries[name](...numbers);
  } finally {
    for (const address of numbers.filter((_, i) => isLent[i])) entries.release(address);
  }
}

/** As `call`, for an entry point that answers with JSON. */
export function ask(name, ...values) {
  const start = call(name, ...values);
  const memory = new Uint8Array(entries.memory.buffer);
  const answer = JSON.parse(new TextDecoder().decode(memory.subarray(start, memory.indexOf(0, start))));
  if (answer.error) throw new Refusal(answer.error);
  return answer;
}
