import assert from 'node:assert/strict';
import { afterEach, beforeEach, mock, test } from 'node:test';

import { Runner } from '../lib/runner.js';

const ROUTINE = [
  { exercise: 'squat', reps: 5, tempo_s: 2, rest_s: 20 },
  { exercise: 'plank', hold_s: 30 },
];
let heard;

function run(steps) {
  heard = [];
  const note = (name) => (first) => heard.push(first ? `${name} ${first.exercise ?? first}` : name);
  const feedback = new Proxy({}, { get: (_, name) => (name === 'tick' ? () => {} : note(name)) });
  const runner = new Runner(steps, (step) => ({ id: step.exercise ?? 'free', end: () => true }), feedback);
  setInterval(() => runner.tick(), 1000);
  wait(5);
  return runner;
}

function wait(seconds) {
  for (let second = 0; second < seconds; second++) mock.timers.tick(1000);
}

beforeEach(() => mock.timers.enable({ apis: ['setInterval', 'Date'], now: 1e12 }));
afterEach(() => mock.timers.reset());

test('a routine runs by itself: counted, rested, timed and done', () => {
  const runner = run(ROUTINE);
  for (const reps of [3, 4, 5]) runner.update({ id: 'squat', live: { set: 1, reps } });
  assert.deepEqual([runner.phase, runner.secondsLeft], ['rest', 20]);
  wait(20 + 29);
  assert.equal(runner.phase, 'active');
  wait(1);
  assert.deepEqual(runner.workouts, ['squat', 'plank']);
  assert.deepEqual(heard, [
    'announce squat', 'go', 'repetitions 3', 'repetitions 1', 'repetitions 1',
    'setEnded', 'announce plank', 'go', 'finished',
  ]);
});

test('with no network a counted step moves on in good time', () => {
  const runner = run(ROUTINE);
  wait(25);
  assert.equal(runner.phase, 'active');
  wait(1);
  assert.equal(runner.phase, 'rest');
});

test('a pause stops the clock, and skip moves on', () => {
  const runner = run(ROUTINE);
  runner.skip();
  wait(5);
  runner.togglePause();
  wait(100);
  runner.togglePause();
  assert.deepEqual([runner.phase, runner.secondsLeft], ['rest', 15]);
});

test('a free count never runs backwards, and each set starts afresh and ends aloud', () => {
  const runner = run([{}]);
  const lives = [{ set: 1, reps: 4 }, { set: 1, reps: 3 }, null, { set: 2, reps: 3 }];
  const counts = lives.map((live) => (runner.update({ id: 'free', live }), runner.count));
  assert.deepEqual(counts, [4, 4, 4, 3]);
  assert.deepEqual(heard.slice(2), ['repetitions 4', 'setEnded', 'repetitions 3']);
});
