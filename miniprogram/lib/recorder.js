/** One workout being recorded: readings in, and a batch to the outbox each second. */

import { currentUser } from './api.js';
import { save } from './outbox.js';
import { LONGEST_BATCH_MS, pack } from './packing.js';

const BATCH_MS = 1000;
/** A phone left overnight must not run its workout into the server's limit of six hours. */
const LONGEST_SILENCE_MS = 30 * 60000;
const LONGEST_WORKOUT_MS = 5 * 3600000;

export class Recorder {
  constructor({ source, ranges }, exercise, session) {
    this.id = uuid();
    this.startedMs = Date.now();
    this.lastMs = 0;
    this.batchFromMs = 0;
    /** @type {number[][][]} */
    this.sensors = [[], []];
    const opening = { source, exercise, session, started_at: this.startedMs / 1000 };
    this.draft = { id: this.id, user: currentUser().id, opening, ranges, count: 0, ended: false };
    this.timer = setInterval(() => this.cut(), BATCH_MS);
  }

  get stale() {
    const elapsedMs = Date.now() - this.startedMs;
    return elapsedMs - this.lastMs > LONGEST_SILENCE_MS || elapsedMs > LONGEST_WORKOUT_MS;
  }

  /** Readings carry no time, so each is stamped as it arrives, unless it is a replay's. */
  add(sensor, x, y, z, atMs = Date.now() - this.startedMs) {
    if (this.stale || ![x, y, z].every(Number.isFinite)) return;
    if (atMs < this.lastMs) {
      // The phone's clock was set back.
      this.startedMs -= this.lastMs - atMs;
      atMs = this.lastMs;
    }
    if (atMs - this.batchFromMs > LONGEST_BATCH_MS) {
      this.cut();
      this.batchFromMs = atMs;
    }
    this.lastMs = atMs;
    this.sensors[sensor].push([atMs, x, y, z]);
  }

  cut() {
    const heard = this.sensors.some((rows) => rows.length);
    if (heard) this.draft.count += 1;
    save(this.draft, heard ? pack(this.sensors, this.draft.ranges) : null);
    this.sensors = [[], []];
    this.batchFromMs = this.lastMs;
  }

  /** End the workout, and say whether it holds anything. */
  end() {
    clearInterval(this.timer);
    this.draft.ended = true;
    this.cut();
    return this.draft.count > 0;
  }
}

/** An id has to be unique, not secret: the server checks whose a workout is. */
export function uuid() {
  const digit = () => Math.floor(Math.random() * 16).toString(16);
  return 'xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx'.replace(/x/g, digit);
}
