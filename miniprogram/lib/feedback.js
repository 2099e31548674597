/** What an athlete hears and feels, since nobody can watch a phone that they are swinging. */

import { speak } from '../platform/host.js';
import { nameOf } from './catalogue.js';
import { language, t } from './text.js';

const BEAT_S = 0.14;
const MOST_TONES_AT_ONCE = 3;

/** @type {any} */
let audio = null;

/** Call this inside a tap: a browser keeps silent any sound that begins otherwise. */
export function wake() {
  audio = audio || wx.createWebAudioContext();
  audio.resume();
}

const longBuzz = () => wx.vibrateLong();

export const tick = () => play([660]);
export const go = () => play([990, 1320], longBuzz);
export const setEnded = () => play([880, 660, 440], longBuzz);

export function repetitions(added) {
  const buzz = () => wx.vibrateShort({ type: 'heavy' });
  play(Array(Math.min(added, MOST_TONES_AT_ONCE)).fill(1175), buzz);
}

export function finished() {
  play([523, 659, 784, 1047], longBuzz);
  say([{ key: 'done', words: t.test.done }]);
}

/** Name the next move, after saying "rest" if one comes first. */
export function announce({ exercise, reps, hold_s }, before) {
  if (!exercise) return;
  const amount = hold_s ? t.seconds(hold_s) : reps ? t.reps(reps) : '';
  const rest = before ? [{ key: 'rest', words: t.test.restThen }] : [];
  say([...rest, { key: exercise, words: `${nameOf(exercise)} ${amount}` }]);
}

function say(phrases) {
  if (audio) speak(phrases, language, audio);
}

/** @param {() => any} [vibrate] */
function play(pitchesHz, vibrate) {
  Promise.resolve(vibrate?.()).catch(() => {}); // Not every phone can.
  if (!audio) return;
  pitchesHz.forEach((pitchHz, beat) => {
    const startS = audio.currentTime + beat * BEAT_S;
    const tone = audio.createOscillator();
    const volume = audio.createGain();
    tone.frequency.value = pitchHz;
    volume.gain.value = 0.4;
    tone.connect(volume);
    volume.connect(audio.destination);
    tone.start(startS);
    tone.stop(startS + 0.7 * BEAT_S);
  });
}
