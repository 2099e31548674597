/** The sample workout in place of sensors, for a computer that has none. */

import { request } from './api.js';

const SPEED = 3;

export const units = () => ({ source: 'si', ranges: [160, 35] });

export const load = async () => (await request('GET', '/sample')).batches;

/** Feed the batches to `onReading`, each reading with its own time. Returns what stops it. */
export function play(batches, onReading, onEnd) {
  const queue = [...batches];
  const timer = setInterval(() => {
    const batch = queue.shift();
    if (!batch) return onEnd();
    [batch.accelerometer, batch.gyroscope]
      .flatMap((rows, sensor) => rows.map(([ms, x, y, z]) => [sensor, x, y, z, Math.round(ms)]))
      .sort((one, other) => one[4] - other[4])
      .forEach((reading) => onReading(...reading));
  }, 1000 / SPEED);
  return () => clearInterval(timer);
}
