/**
 * Takes an athlete through steps, hands-free. A free workout is one step with no exercise or end.
 *
 * A step is {exercise, reps, hold_s, rest_s, tempo_s}. The phase goes 'ready', 'active', then
 * 'rest' and 'active' again for each further step, and ends at 'done'. Each step is a workout of
 * its own, so that the server knows what to count.
 */

const READY_MS = 5000;
const COUNTED_DOWN_S = 3;
/** With no count to go by, as when offline, a step gets its usual time and then half again. */
const ALLOWANCE = 1.5;
const GRACE_MS = 10000;

export class Runner {
  /** `record(step)` starts a Recorder, and `feedback` is what the athlete hears and feels. */
  constructor(steps, record, feedback) {
    this.steps = steps;
    this.record = record;
    this.feedback = feedback;
    this.index = 0;
    this.phase = 'ready';
    this.sinceMs = Date.now();
    this.pausedMs = 0;
    this.lastSecond = Infinity;
    /** @type {any} */
    this.recorder = null;
    /** @type {string[]} */
    this.workouts = [];
    /** @type {any[]} The latest word on each set of this step. */
    this.sets = [];
    this.underWay = false;
    feedback.announce(steps[0]);
  }

  get step() {
    return this.steps[this.index];
  }

  get elapsedMs() {
    return (this.pausedMs || Date.now()) - this.sinceMs;
  }

  /** Seconds until this phase ends by the clock, or Infinity. */
  get secondsLeft() {
    const lengthsMs = {
      ready: READY_MS,
      rest: Math.max(1000 * (this.steps[this.index - 1]?.rest_s || 0), READY_MS),
      active: 1000 * (this.step.hold_s || Infinity),
      done: Infinity,
    };
    return Math.max(0, Math.ceil((lengthsMs[this.phase] - this.elapsedMs) / 1000));
  }

  /** Toward a target, all of the step's repetitions; otherwise those of the latest set. */
  get count() {
    const counted = this.step.reps ? this.sets : this.sets.slice(-1);
    return counted.reduce((sum, set) => sum + set.reps, 0);
  }

  hear(...reading) {
    if (this.recorder && !this.pausedMs) this.recorder.add(...reading);
  }

  tick() {
    if (this.recorder?.stale) return this.finish();
    if (this.pausedMs || this.phase === 'done') return;
    const left = this.secondsLeft;
    if (left > 0 && left <= COUNTED_DOWN_S && left !== this.lastSecond) this.feedback.tick();
    this.lastSecond = left;
    const { reps, tempo_s } = this.step;
    const allowedMs = reps ? 1000 * reps * tempo_s * ALLOWANCE + GRACE_MS : Infinity;
    const overdue = this.phase === 'active' && !this.underWay && this.elapsedMs > allowedMs;
    if (left === 0 || overdue) this.skip();
  }

  /** Take in news from the outbox. */
  update({ id, live, offline, result }) {
    if (offline) this.underWay = false;
    if (result || !this.recorder || id !== this.recorder.id) return;
    const ended = this.underWay && !live;
    this.underWay = Boolean(live);
    if (live) this.takeCount(live);
    if (this.step.reps && (ended || this.count >= this.step.reps)) this.skip();
    else if (ended) this.feedback.setEnded();
  }

  takeCount(live) {
    const latest = this.sets[this.sets.length - 1];
    const before = latest?.set === live.set ? this.sets.pop().reps : 0;
    this.sets.push({ ...live, reps: Math.max(before, live.reps) });
    if (live.reps > before) this.feedback.repetitions(live.reps - before);
  }

  togglePause() {
    if (this.pausedMs) this.sinceMs += Date.now() - this.pausedMs;
    this.pausedMs = this.pausedMs ? 0 : Date.now();
  }

  /** Move on to the next phase. */
  skip() {
    if (this.phase === 'done') return;
    if (this.phase !== 'active') {
      this.recorder = this.record(this.step);
      this.enter('active');
      this.feedback.go();
    } else if (this.index === this.steps.length - 1) {
      this.finish();
    } else {
      this.endWorkout();
      this.index += 1;
      this.enter('rest');
      this.feedback.setEnded();
      this.feedback.announce(this.step, 'rest');
    }
  }

  finish() {
    if (this.phase === 'done') return;
    this.endWorkout();
    this.enter('done');
    this.feedback.finished();
  }

  endWorkout() {
    const recorder = this.recorder;
    this.recorder = null;
    if (recorder?.end()) this.workouts.push(recorder.id);
  }

  enter(phase) {
    Object.assign(this, { phase, sinceMs: Date.now(), pausedMs: 0, sets: [], underWay: false });
  }
}
