import assert from 'node:assert/strict';
import { afterEach, beforeEach, mock, test } from 'node:test';

import { rememberUser } from '../lib/api.js';
import { flush, overflowing, waiting } from '../lib/outbox.js';
import { Recorder } from '../lib/recorder.js';
import { phone, resetPhone } from './wechat.js';

const UNITS = { source: 'wechat-ios', ranges: [16, 35] };
let stored;

function server(method, path, body) {
  const seq = /batches\/(\d+)/.exec(path)?.[1];
  if (seq) {
    if (stored.batches[seq]) assert.deepEqual(body, stored.batches[seq]);
    stored.batches[seq] = body;
  }
  if (path.endsWith('finish')) stored.finished = body;
  return [200, { live: null }];
}

const settled = () => new Promise(setImmediate);

async function record(recorder, seconds, rateHz = 50) {
  for (let second = 0; second < seconds; second++) {
    for (let count = 0; count < rateHz; count++) {
      for (const sensor of [0, 1]) recorder.add(sensor, 0.25, -1, 15);
      mock.timers.tick(1000 / rateHz);
    }
    await settled();
  }
  return recorder;
}

const start = () => new Recorder(UNITS, null, null);
const readings = () => stored.batches.flatMap((batch) => batch.accelerometer);

async function reconnect() {
  phone.server = server;
  await settled();
  await flush();
}

beforeEach(() => {
  mock.timers.enable({ apis: ['setTimeout', 'setInterval', 'Date'], now: 1.8e12 });
  resetPhone({ server });
  rememberUser({ id: 'me' });
  stored = { batches: [], finished: null };
});
afterEach(() => mock.timers.reset());

test('readings arrive as they were, a batch a second, and storage is left empty', async () => {
  (await record(start(), 3)).end();
  await settled();
  assert.deepEqual([stored.batches.length, stored.finished], [3, { batches: 3 }]);
  const [ms, ...xyz] = readings()[149];
  assert.equal(ms, 2980);
  xyz.forEach((value, axis) => assert.ok(Math.abs(value - [0.25, -1, 15][axis]) < 4e-4));
  assert.deepEqual([...phone.storage.keys()], ['user', 'outbox']);
});

test('an hour at 100 Hz with no network fits in storage, and all of it arrives', async () => {
  phone.server = () => null;
  (await record(start(), 3600, 100)).end();
  assert.ok(!overflowing());
  await reconnect();
  assert.deepEqual([readings().length, stored.finished], [360000, { batches: 3600 }]);
});

for (const [trouble, reply] of [['lost', null], ['a 503', [503, {}]], ['a portal', [200, '<html>']]]) {
  test(`a batch whose reply is ${trouble} is sent again, the same`, async () => {
    phone.server = (...sent) => (server(...sent), sent[1].includes('batches') ? reply : [200, {}]);
    (await record(start(), 3)).end();
    await settled();
    assert.equal(waiting()[0].sent, 0);
    await reconnect();
    assert.equal(readings().length, 150);
  });
}

test('a workout cut off by a crash is finished from storage', async () => {
  phone.server = () => null;
  clearInterval((await record(start(), 4)).timer);
  mock.timers.tick(6000);
  await reconnect();
  assert.deepEqual([readings().length, stored.finished], [200, { batches: 4 }]);
});

test('one person’s workout waits while another is signed in', async () => {
  phone.server = () => null;
  (await record(start(), 1)).end();
  rememberUser({ id: 'another' });
  await reconnect();
  assert.equal(readings().length, 0);
  rememberUser({ id: 'me' });
  await reconnect();
  assert.equal(readings().length, 50);
});

test('when storage is full the rest is kept in memory', async () => {
  Object.assign(phone, { server: () => null, storageLimit: 4000 });
  (await record(start(), 10)).end();
  assert.ok(overflowing());
  await reconnect();
  assert.equal(readings().length, 500);
});

test('a locked screen is a gap, and a clock set back does not run time backwards', async () => {
  const recorder = await record(start(), 1);
  for (const jumpMs of [90000, -3600000]) {
    mock.timers.setTime(Date.now() + jumpMs);
    recorder.add(0, 0, 0, 1);
  }
  recorder.end();
  await reconnect();
  assert.deepEqual(readings().slice(-3).map(([ms]) => ms), [980, 91000, 91000]);
});
