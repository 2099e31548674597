import assert from 'node:assert/strict';
import { beforeEach, test } from 'node:test';

import { listen, units } from '../platform/sensors.js';
import { phone, resetPhone, sense } from './wechat.js';

beforeEach(() => resetPhone());

async function heardOnce() {
  const heard = [];
  const stop = await listen((...reading) => heard.push(reading));
  assert.equal(phone.Accelerometer.intervalMs, 20);
  sense('Accelerometer', 0, 0, -1);
  sense('Gyroscope', 1, 2, 3);
  stop();
  return heard;
}

test('a second workout hears each reading once, at the fast rate', async () => {
  for (const _ of [1, 2]) assert.deepEqual(await heardOnce(), [[0, 0, 0, -1], [1, 1, 2, 3]]);
  assert.deepEqual(phone.Accelerometer, { intervalMs: 0, listeners: [] });
});

test('a sensor that was left running is restarted', async () => {
  phone.Accelerometer.intervalMs = 200;
  assert.equal((await heardOnce()).length, 2);
});

test('a phone with no gyroscope still records', async () => {
  phone.hasGyroscope = false;
  assert.deepEqual(await heardOnce(), [[0, 0, 0, -1]]);
});

test('a refusal is told apart', async () => {
  phone.refuses = true;
  await assert.rejects(listen(() => {}), { message: 'denied' });
});

test('the platform decides the units', () => {
  assert.equal(units().source, 'wechat-android');
  phone.platform = 'ios';
  assert.equal(units().source, 'wechat-ios');
});
