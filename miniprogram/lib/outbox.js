/**
 * Workouts on their way to the server. A batch leaves storage only once it is acknowledged.
 *
 * An entry is {id, user, opening, ranges, count, sent, ended, touchedMs}: `count` batches have been
 * recorded, of which `sent` have been acknowledged.
 */

import { currentUser, request } from './api.js';
import { unpack } from './packing.js';

const RETRY_MS = 2000;
/** An entry that nothing has touched for this long was left behind by a reload or a crash. */
const ABANDONED_MS = 5000;
/** Sending such a batch again would never succeed, and would block those after it. */
const HOPELESS = [400, 409, 413, 422];

/** What storage had no room for. It is still sent, unless the app closes first. */
const overflow = new Map();
const opened = new Set();
const listeners = new Set();
let flushing = false;
let retry;

/** Hear {id, live} for a batch, {id, result} at the end, or {offline}. Returns what stops it. */
export function subscribe(listener) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** The signed-in person's workouts that the server does not have whole yet. */
export function waiting() {
  const user = currentUser();
  return entries().filter((entry) => user && entry.user === user.id);
}

export const overflowing = () => overflow.size > 0;

/** Save a workout as it is being recorded, with its latest batch if it has a new one. */
export function save(draft, batch) {
  if (batch) write(batchKey(draft.id, draft.count - 1), batch);
  const stored = find(draft.id);
  const sent = stored ? stored.sent : draft.count - (batch ? 1 : 0);
  put({ ...draft, sent, touchedMs: Date.now() });
  flush();
}

/** Drop what the signed-in person has not sent, as when their account is deleted. */
export function discardAll() {
  for (const entry of waiting()) {
    for (let seq = entry.sent; seq < entry.count; seq++) erase(batchKey(entry.id, seq));
    drop(entry.id);
  }
}

/** Send all that can be sent, newest workout first so that a backlog cannot hold up the count. */
export async function flush() {
  if (flushing) return;
  flushing = true;
  clearTimeout(retry);
  const stuck = new Set();
  const next = () => waiting().filter((each) => !stuck.has(each.id) && hasWork(each)).pop();
  for (let entry = next(); entry; entry = next()) {
    try {
      await sendOne(entry);
    } catch (error) {
      stuck.add(entry.id);
      if (error.status === 404) opened.delete(entry.id);
      tell({ offline: true });
    }
  }
  flushing = false;
  if (waiting().length) retry = setTimeout(flush, RETRY_MS);
}

function hasWork(entry) {
  return entry.sent < entry.count || entry.ended || Date.now() - entry.touchedMs > ABANDONED_MS;
}

async function sendOne(entry) {
  const path = `/workouts/${entry.id}`;
  if (entry.count === 0) return drop(entry.id);
  if (!opened.has(entry.id)) {
    await request('PUT', path, entry.opening);
    return opened.add(entry.id);
  }
  return entry.sent < entry.count ? sendBatch(entry, path) : finish(entry, path);
}

async function sendBatch({ id, sent: seq, ranges }, path) {
  const packed = read(batchKey(id, seq));
  try {
    if (packed) {
      const { live } = await request('PUT', `${path}/batches/${seq}`, unpack(packed, ranges));
      tell({ id, live });
    }
  } catch (error) {
    if (!HOPELESS.includes(error.status)) throw error;
  }
  erase(batchKey(id, seq));
  const latest = find(id);
  if (latest) put({ ...latest, sent: Math.max(latest.sent, seq + 1) });
}

async function finish({ id, count }, path) {
  const result = await request('POST', `${path}/finish`, { batches: count }).catch((error) => {
    if (error.status !== 409) throw error;
    return request('POST', `${path}/finish`, {});
  });
  // A workout that only looked abandoned, behind a locked screen, may have gone on meanwhile.
  if (find(id)?.count === count) drop(id);
  tell({ id, result });
}

const tell = (news) => listeners.forEach((listener) => listener(news));
const batchKey = (id, seq) => `b${id.slice(0, 8)}.${seq}`;
const entries = () => read('outbox') || [];
const find = (id) => entries().find((entry) => entry.id === id);
const drop = (id) => write('outbox', entries().filter((entry) => entry.id !== id));

function put(entry) {
  const all = entries();
  const index = all.findIndex(({ id }) => id === entry.id);
  all[index < 0 ? all.length : index] = entry;
  write('outbox', all);
}

const read = (key) => (overflow.has(key) ? overflow.get(key) : wx.getStorageSync(key));

function write(key, value) {
  try {
    wx.setStorageSync(key, value);
    overflow.delete(key);
  } catch (error) {
    overflow.set(key, value);
  }
}

function erase(key) {
  overflow.delete(key);
  wx.removeStorageSync(key);
}
