import { request } from '../../lib/api.js';
import { nameOf, refreshCatalogue } from '../../lib/catalogue.js';
import { subscribe, waiting } from '../../lib/outbox.js';
import { attempt, navigation, startWorkout } from '../../lib/pages.js';
import { t } from '../../lib/text.js';

const MOST_SETS = 3;
/** No model knows this slug, so whatever repeats is counted. */
const NEW_MOVE = 'new-move';

/** The lesson so far. It is kept in storage, since recording a set leaves this page. */
const draft = () => wx.getStorageSync('lesson') || { name: '', workouts: [] };
const change = (fields) => wx.setStorageSync('lesson', { ...draft(), ...fields });

Page({
  ...navigation,
  data: { t: t.teach, name: '', sets: /** @type {any[]} */ ([]), full: false, ready: false, outcome: '' },
  unsubscribe: () => {},

  onLoad({ slug = '', ids = '' }) {
    if (slug) change({ name: nameOf(decodeURIComponent(slug)), workouts: [] });
    if (ids) change({ workouts: [...new Set([...draft().workouts, ids])].slice(-MOST_SETS) });
    this.unsubscribe = subscribe(({ result }) => result && this.onShow());
  },

  onUnload() {
    this.unsubscribe();
  },

  async onShow() {
    const { name, workouts } = draft();
    this.setData({ name, full: workouts.length >= MOST_SETS });
    const sets = await Promise.all(workouts.map(describeSet));
    this.setData({ sets, ready: sets.length > 0 && sets.every((set) => set.arrived) });
  },

  onName({ detail }) {
    change({ name: detail.value });
  },

  onRecord() {
    startWorkout([{ exercise: NEW_MOVE }], { purpose: 'teach' });
  },

  onDiscard({ currentTarget }) {
    change({ workouts: draft().workouts.filter((id) => id !== currentTarget.dataset.id) });
    this.onShow();
  },

  async onTeach() {
    const taught = await attempt(request('POST', '/exercises', draft()));
    if (!taught) return;
    wx.removeStorageSync('lesson');
    await attempt(refreshCatalogue());
    const note = taught.resembles ? t.resembles(nameOf(taught.resembles)) : '';
    this.setData({ outcome: `${t.taught(nameOf(taught.slug))} ${note}` });
  },
});

async function describeSet(id, index) {
  const unsent = waiting().some((entry) => entry.id === id);
  const result = unsent ? null : await request('GET', `/workouts/${id}`).catch(() => null);
  const reps = result && t.reps(result.sets.reduce((sum, set) => sum + set.reps, 0));
  return { id, title: t.setNumber(index + 1), detail: reps || t.result.loading, arrived: Boolean(result) };
}
