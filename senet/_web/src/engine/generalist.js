// Tells the rules to the network that plays any. The tests hold this to senet/_networks/generalist.py.

import { assets } from "./assets.js";

/** `vector` times a matrix that is stored by rows. Doubles hold these sums exactly. */
function product(vector, matrix) {
  const sums = new Float64Array(matrix.length / vector.length);
  vector.forEach((factor, row) => {
    for (let i = 0; i < sums.length; i++) sums[i] += factor * matrix[row * sums.length + i];
  });
  return sums;
}

/** The weights that follow the common rows, under the rules with these values. */
export function tell(weights, { facts, shapes, one }, values) {
  const parts = {};
  let end = 0;
  for (const [name, [rows, columns]] of Object.entries(shapes)) {
    parts[name] = weights.subarray(end, end + rows * columns);
    end += rows * columns;
  }
  const holds = facts.map(([name, value]) => {
    const [own, usual] = [values[name], assets.sets.standard[name]];
    return Number(Array.isArray(own) ? own.includes(value) !== usual.includes(value) : own === value);
  });
  const rescaled = (sum) => Math.floor((sum + one / 2) / one);
  const hidden = product([...holds, 1], parts.hidden).map((sum) => Math.max(sum, 0));
  const indirect = product(hidden, parts.indirect);
  const shares = product(holds, parts.direct).map((sum, i) => sum + rescaled(indirect[i]));
  const blend = product([one, ...shares], parts.versions);
  return Int16Array.from(blend, (sum) => Math.max(-(2 ** 15), Math.min(2 ** 15 - 1, rescaled(sum))));
}
