import { currentUser, rememberUser, request } from '../../lib/api.js';
import { allExercises } from '../../lib/catalogue.js';
import { dayAndTime } from '../../lib/format.js';
import { subscribe, waiting } from '../../lib/outbox.js';
import { attempt, confirm, navigation } from '../../lib/pages.js';
import { t } from '../../lib/text.js';
import { summarise } from './summary.js';

Page({
  ...navigation,
  data: {
    t: t.result,
    status: t.result.loading,
    when: '',
    summary: /** @type {any} */ (null),
    /** The correction being made. */
    editing: /** @type {any} */ (null),
    exercises: /** @type {any[]} */ ([]),
  },
  ids: /** @type {string[]} */ ([]),
  purpose: '',
  unsubscribe: () => {},

  onLoad({ ids = '', purpose = '' }) {
    Object.assign(this, { ids: decodeURIComponent(ids).split(','), purpose });
    this.unsubscribe = subscribe(({ result, offline }) => {
      if (result) this.load();
      else if (offline) this.setData({ status: t.result.waiting });
    });
    this.load();
  },

  onUnload() {
    this.unsubscribe();
  },

  async load() {
    if (waiting().some(({ id }) => this.ids.includes(id))) return;
    const results = await attempt(this.each('GET'));
    if (!results) return this.setData({ status: t.offline });
    const summary = summarise(results);
    this.setData({ summary, when: dayAndTime(results[0].started_at) });
    const first = summary.sets[0] || summary.empty.find(({ error }) => !error);
    if (this.purpose === 'label' && first) {
      this.purpose = '';
      this.edit(first.label);
    }
  },

  each(method) {
    return Promise.all(this.ids.map((id) => request(method, `/workouts/${encodeURIComponent(id)}`)));
  },

  onEdit({ currentTarget: { dataset } }) {
    this.edit(this.data.summary[dataset.list][dataset.index].label);
  },

  edit(label) {
    this.setData({ editing: { ...label }, exercises: allExercises() });
  },

  onChoose({ currentTarget }) {
    this.setData({ 'editing.exercise': currentTarget.dataset.slug });
  },

  onCount({ currentTarget }) {
    const reps = this.data.editing.reps + Number(currentTarget.dataset.by);
    this.setData({ 'editing.reps': Math.max(reps, 0) });
  },

  onCancel() {
    this.setData({ editing: null });
  },

  async onSave() {
    if (!(await this.correct(this.data.editing))) return;
    const asked = `asked ${currentUser().id}`;
    if (currentUser().training_consent || wx.getStorageSync(asked)) return;
    wx.setStorageSync(asked, true);
    if (await confirm(t.result.consent, t.result.agree)) {
      await attempt(request('PUT', '/me', { training_consent: true }).then(rememberUser));
    }
  },

  onStrikeOut() {
    this.correct({ ...this.data.editing, exercise: 'none' });
  },

  async correct({ workout, ...label }) {
    const saved = await attempt(request('POST', `/workouts/${workout}/corrections`, label));
    if (saved) this.onCancel();
    await this.load();
    return saved;
  },

  async onFinish({ currentTarget }) {
    await attempt(request('POST', `/workouts/${currentTarget.dataset.id}/finish`, {}));
    this.load();
  },

  async onDelete() {
    const sure = await confirm(t.result.removeQuestion, t.remove);
    if (sure && (await attempt(this.each('DELETE')))) wx.navigateBack();
  },
});
