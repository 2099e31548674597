/** Times as people read them. */

import { t } from './text.js';

const two = (number) => String(number).padStart(2, '0');

export function clock(seconds) {
  const whole = Math.round(seconds);
  return `${Math.floor(whole / 60)}:${two(whole % 60)}`;
}

export function dayAndTime(unixS) {
  const date = new Date(1000 * unixS);
  const day = t.day(date.getMonth(), date.getDate());
  return `${day} ${date.getHours()}:${two(date.getMinutes())}`;
}
