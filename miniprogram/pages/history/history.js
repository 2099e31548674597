import { request } from '../../lib/api.js';
import { nameOf } from '../../lib/catalogue.js';
import { clock, dayAndTime } from '../../lib/format.js';
import { subscribe } from '../../lib/outbox.js';
import { attempt, navigation, open } from '../../lib/pages.js';
import { t } from '../../lib/text.js';

const PAGE = 30;

Page({
  ...navigation,
  data: {
    t: t.history,
    tabs: t.tabs,
    tab: 'history',
    week: /** @type {any} */ (null),
    weeks: /** @type {any[]} */ ([]),
    rows: /** @type {any[]} */ ([]),
    more: false,
  },
  workouts: /** @type {any[]} */ ([]),
  unsubscribe: () => {},

  onLoad() {
    this.unsubscribe = subscribe(({ result }) => result && this.onShow());
  },

  onShow() {
    attempt(Promise.all([this.loadWeeks(), this.loadAfter([])]));
  },

  onUnload() {
    this.unsubscribe();
  },

  async loadWeeks() {
    const offset = -new Date().getTimezoneOffset();
    const { weeks } = await request('GET', `/me/weeks?utc_offset_min=${offset}`);
    const most = Math.max(1, ...weeks.map(({ reps }) => reps));
    const week = weeks[weeks.length - 1];
    this.setData({
      week: { ...week, active: clock(week.active_s) },
      weeks: weeks.map(({ monday, reps }) => {
        const [, month, day] = monday.split('-').map(Number);
        return { label: `${month}/${day}`, reps, height: Math.round((80 * reps) / most) };
      }),
    });
  },

  async loadAfter(newer) {
    const before = newer.length ? `&before=${newer[newer.length - 1].started_at}` : '';
    const { workouts } = await request('GET', `/workouts?limit=${PAGE}${before}`);
    this.workouts = [...newer, ...workouts];
    this.setData({ rows: rowsOf(this.workouts), more: workouts.length === PAGE });
  },

  onMore() {
    attempt(this.loadAfter(this.workouts));
  },

  onWorkout({ currentTarget }) {
    open('result', { ids: currentTarget.dataset.ids });
  },
});

/** One row for each workout, or for all the steps of one routine. */
function rowsOf(newestFirst) {
  const sessions = new Map();
  for (const workout of newestFirst) {
    const key = workout.session || workout.id;
    sessions.set(key, [workout, ...(sessions.get(key) || [])]);
  }
  return [...sessions.values()].map((steps) => {
    const sets = steps.flatMap((step) => step.sets);
    const names = [...new Set(sets.map(({ exercise }) => exercise))].map(nameOf);
    const finished = steps.every((step) => step.finished);
    return {
      ids: steps.map(({ id }) => id).join(),
      when: dayAndTime(steps[0].started_at) + (steps.some((step) => step.comment) ? ` · ${t.result.comment}` : ''),
      what: names.join(' · ') || (finished ? t.history.noSets : t.history.unfinished),
      reps: sets.length ? t.reps(sets.reduce((sum, set) => sum + set.reps, 0)) : '',
    };
  });
}
