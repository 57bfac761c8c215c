// The sounds of wood, water and a chime, made from a few falling tones.

/** Each tone is its start in seconds, the Hz that it goes from and to, and its length. */
const SOUNDS = {
  throw: [
    [0, 900, 500, 0.04],
    [0.07, 1150, 600, 0.04],
    [0.16, 780, 450, 0.04],
    [0.22, 1020, 560, 0.05],
  ],
  move: [[0.3, 420, 200, 0.07]],
  hit: [
    [0.2, 520, 260, 0.06],
    [0.34, 360, 180, 0.08],
  ],
  pass: [[0, 220, 160, 0.2]],
  water: [
    [0.2, 700, 160, 0.22],
    [0.4, 250, 620, 0.1],
  ],
  off: [
    [0.2, 660, 660, 0.3],
    [0.34, 990, 990, 0.45],
  ],
};

/** @type {AudioContext | undefined} */
let audio;

/** @param {"throw" | import("../engine/position.js").Ply} happening */
function tonesOf(happening) {
  if (happening === "throw") return SOUNDS.throw;
  if (happening.isPass) return SOUNDS.pass;
  if (happening.splashes) return SOUNDS.water;
  if (happening.isOff) return SOUNDS.off;
  return happening.isHit ? SOUNDS.hit : SOUNDS.move;
}

/** @param {"throw" | import("../engine/position.js").Ply} happening */
export function playSound(happening) {
  audio ??= new AudioContext();
  for (const [start, from, to, length] of tonesOf(happening)) {
    const begin = audio.currentTime + start;
    const tone = new OscillatorNode(audio, { type: "triangle" });
    const volume = new GainNode(audio);
    tone.frequency.setValueAtTime(from, begin).exponentialRampToValueAtTime(to, begin + length);
    volume.gain.setValueAtTime(0.25, begin).exponentialRampToValueAtTime(0.001, begin + length);
    tone.connect(volume).connect(audio.destination);
    tone.start(begin);
    tone.stop(begin + length);
  }
}
