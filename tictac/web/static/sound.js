// @ts-check
// Short sounds, made of sine tones, and the switch that mutes them.

import { load, save } from "./storage.js";

const KEY = "tictac.muted";
const NOTE_SECONDS = 0.09;
const FADE_SECONDS = 0.2;
const VOLUME = 0.15;
/** The same sound is not played again within this time, however many matches call for it. */
const QUIET_MS = 250;
/** Each sound's notes, in hertz. */
const SOUNDS = {
  turn: [587, 784],
  challenge: [523, 659, 784],
  move: [294],
  low: [988, 988],
  end: [659, 523, 392],
};

let muted = load("localStorage", KEY) === true;
/** @type {AudioContext | undefined} */
let audio;
/** @type {Map<string, number>} */
const playedAt = new Map();

/** @param {keyof typeof SOUNDS} name */
export function playSound(name) {
  const now = performance.now();
  if (muted || !audio || now - (playedAt.get(name) ?? -Infinity) < QUIET_MS) return;
  playedAt.set(name, now);
  for (const [index, frequency] of SOUNDS[name].entries()) {
    const start = audio.currentTime + index * NOTE_SECONDS;
    const tone = new OscillatorNode(audio, { frequency });
    const volume = new GainNode(audio, { gain: 0 });
    volume.gain.setValueAtTime(0, start);
    volume.gain.linearRampToValueAtTime(VOLUME, start + 0.01);
    volume.gain.exponentialRampToValueAtTime(0.001, start + FADE_SECONDS);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + FADE_SECONDS);
  }
}

/** Turn sound on for this page, with a button that mutes it. @param {HTMLElement} control */
export function startSound(control) {
  const show = () => control.setAttribute("aria-checked", String(!muted));
  control.addEventListener("click", () => {
    muted = !muted;
    save("localStorage", KEY, muted);
    show();
  });
  addEventListener("storage", ({ key }) => {
    if (key === KEY) muted = load("localStorage", KEY) === true;
    show();
  });
  for (const type of ["pointerup", "click", "keydown"]) addEventListener(type, unlock);
  show();
}

/** A browser lets a page make sound only from a click or a key press onward. */
function unlock() {
  if (muted || navigator.userActivation?.hasBeenActive === false) return;
  audio ??= new AudioContext();
  if (audio.state !== "running") audio.resume();
}
