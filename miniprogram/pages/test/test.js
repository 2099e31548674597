import { describe, nameOf } from '../../lib/catalogue.js';
import * as feedback from '../../lib/feedback.js';
import { clock } from '../../lib/format.js';
import { overflowing, subscribe } from '../../lib/outbox.js';
import { attempt, replace, takePlan } from '../../lib/pages.js';
import { Recorder, uuid } from '../../lib/recorder.js';
import * as replay from '../../lib/replay.js';
import { Runner } from '../../lib/runner.js';
import { t } from '../../lib/text.js';
import * as sensors from '../../platform/sensors.js';

const TICK_MS = 200;
/** A working sensor has spoken by then. */
const PATIENCE_MS = 2000;
const UNLOCKED_MS = 5000;

Page({
  data: { t: t.test, trouble: '', unlocked: false, view: {} },
  plan: /** @type {any} */ (null),
  runner: /** @type {any} */ (null),
  /** What to undo when the workout ends. */
  undo: /** @type {(() => any)[]} */ ([]),
  heard: [false, false],
  offline: false,
  replaying: false,
  closed: false,
  shown: '',
  relock: 0,

  async onLoad() {
    Object.assign(this, { plan: takePlan(), undo: [], heard: [false, false] });
    if (!this.plan) return replace('home');
    try {
      const stop = await sensors.listen((sensor, x, y, z) => {
        this.heard[sensor] = true;
        this.runner?.hear(sensor, x, y, z);
      });
      if (this.closed) return stop();
      this.undo.push(stop);
    } catch (error) {
      return this.giveUp(error.message);
    }
    this.begin(this.plan.steps, sensors.units());
    const patience = setTimeout(() => this.heard[0] || this.giveUp('none'), PATIENCE_MS);
    this.undo.push(() => clearTimeout(patience));
  },

  onShow() {
    // This lapses whenever the app is left.
    wx.setKeepScreenOn({ keepScreenOn: true });
  },

  onHide() {
    this.runner?.recorder?.cut();
  },

  onUnload() {
    this.closed = true;
    this.runner?.endWorkout();
    this.release();
    wx.setKeepScreenOn({ keepScreenOn: false });
  },

  begin(steps, units) {
    const session = steps.length > 1 ? uuid() : null;
    const paced = steps.map((step) => ({ ...step, tempo_s: describe(step.exercise).tempoS }));
    const record = (step) => new Recorder(units, step.exercise || null, session);
    this.runner = new Runner(paced, record, feedback);
    const timer = setInterval(() => this.act(() => this.runner.tick()), TICK_MS);
    const unsubscribe = subscribe((news) => {
      this.offline = Boolean(news.offline);
      this.act(() => this.runner.update(news));
    });
    this.undo.push(() => clearInterval(timer), unsubscribe);
    this.render();
  },

  release() {
    clearTimeout(this.relock);
    this.undo.splice(0).forEach((step) => step());
    this.runner = null;
  },

  giveUp(cause) {
    this.release();
    this.setData({ trouble: t.test.troubles[cause] || t.test.troubles.none });
  },

  /** Change the runner, and then show what follows from that. */
  act(change) {
    if (!this.runner) return;
    change();
    if (!this.runner) return;
    const { phase, workouts } = this.runner;
    if (phase !== 'done') return this.render();
    this.release();
    const { purpose = '' } = this.plan;
    if (workouts.length) replace(purpose === 'teach' ? 'teach' : 'result', { ids: workouts.join(), purpose });
    else wx.navigateBack();
  },

  render() {
    const view = { ...viewOf(this.runner), notice: this.notice() };
    const shown = JSON.stringify(view);
    if (shown !== this.shown) this.setData({ view });
    this.shown = shown;
  },

  notice() {
    if (this.replaying) return t.test.replaying;
    if (overflowing()) return t.test.overflow;
    if (this.offline) return t.test.offline;
    return this.heard[0] && !this.heard[1] && this.runner.index === 0 ? t.test.noGyroscope : '';
  },

  onUnlock() {
    this.setData({ unlocked: true });
    clearTimeout(this.relock);
    this.relock = setTimeout(() => this.setData({ unlocked: false }), UNLOCKED_MS);
  },

  /** `data-command` names the runner's method. */
  onCommand({ currentTarget }) {
    this.setData({ unlocked: false });
    this.act(() => this.runner[currentTarget.dataset.command]());
  },

  async onReplay() {
    const batches = await attempt(replay.load());
    if (!batches || this.closed || this.runner) return;
    this.replaying = true;
    this.setData({ trouble: '' });
    this.begin([{}], replay.units());
    this.runner.skip();
    const finish = () => this.act(() => this.runner.finish());
    this.undo.push(replay.play(batches, (...reading) => this.runner.hear(...reading), finish));
  },

  onBack() {
    wx.navigateBack();
  },
});

function viewOf(runner) {
  const { step, steps, index, phase, sets } = runner;
  const latest = sets[sets.length - 1];
  const slug = step.exercise || latest?.exercise;
  const exercise = describe(slug);
  const common = {
    place: steps.length > 1 ? `${index + 1} / ${steps.length}` : '',
    paused: Boolean(runner.pausedMs),
    routine: steps.length > 1,
    name: slug ? exercise.name : '',
  };
  if (phase !== 'active') {
    const amount = step.hold_s ? t.seconds(step.hold_s) : step.reps ? t.reps(step.reps) : '';
    const below = [amount, t.test[exercise.placement]].filter(Boolean).join(' · ');
    const number = runner.secondsLeft;
    return { ...common, above: t.test[phase], number, below, picture: exercise.picture };
  }
  const held = step.hold_s ? runner.secondsLeft : Math.floor(runner.elapsedMs / 1000);
  return {
    ...common,
    above: latest && !step.reps ? t.setNumber(latest.set) : clock(runner.elapsedMs / 1000),
    name: common.name || t.test.listening,
    number: exercise.timed || step.hold_s ? held : runner.count,
    lit: runner.underWay || exercise.timed,
    below: latest?.looks_like ? t.looksLike(nameOf(latest.looks_like)) : step.reps ? `/ ${step.reps}` : '',
  };
}
