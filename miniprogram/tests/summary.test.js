import assert from 'node:assert/strict';
import { test } from 'node:test';

import './wechat.js';
import { t } from '../lib/text.js';
import { summarise } from '../pages/result/summary.js';

function doubt(set, exercise = null) {
  const found = { exercise: 'squat', start_s: 0, end_s: 9, reps: 4, tempo_s: 2, repetitions: [], ...set };
  return summarise([{ exercise, started_at: 0, duration_s: 9, sets: [found], gaps: [] }]).sets[0].doubt;
}

test('a weak guess is marked, unless a person gave the name', () => {
  assert.equal(doubt({ confidence: 0.3 }), t.unsure);
  assert.equal(doubt({ confidence: 0.9 }), '');
  assert.equal(doubt({ confidence: 0.3, confirmed: true }), '');
  assert.equal(doubt({ confidence: 0.3 }, 'squat'), '');
});
