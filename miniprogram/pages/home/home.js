import { rememberUser, request } from '../../lib/api.js';
import { catalogue, describe, refreshCatalogue } from '../../lib/catalogue.js';
import { flush, subscribe, waiting } from '../../lib/outbox.js';
import { attempt, navigation, startWorkout } from '../../lib/pages.js';
import { language, t } from '../../lib/text.js';

Page({
  ...navigation,
  data: { t: t.home, tabs: t.tabs, tab: 'home', routines: /** @type {any[]} */ ([]), unsent: '' },
  unsubscribe: () => {},

  onLoad() {
    this.unsubscribe = subscribe(({ result }) => result && this.render());
  },

  async onShow() {
    this.render();
    await attempt(request('GET', '/me').then(rememberUser).then(refreshCatalogue));
    flush();
    this.render();
  },

  onUnload() {
    this.unsubscribe();
  },

  render() {
    const { exercises, routines } = catalogue();
    const unsent = waiting().length;
    this.setData({
      unsent: unsent ? t.unsent(unsent) : '',
      routines: routines.map(({ id, name, steps, done }) => {
        const moves = steps.map(({ exercise }) => describe(exercise, exercises));
        const summary = moves.map((move, index) => move.name + (done?.[index] ? ' ✓' : '')).join(' · ');
        const progress = done ? t.planProgress(done.filter(Boolean).length, done.length) : '';
        return { id, name: name[language], summary, progress, picture: moves[0].picture };
      }),
    });
  },

  onStart() {
    startWorkout([{}]);
  },

  onRoutine({ currentTarget }) {
    startWorkout(catalogue().routines.find(({ id }) => id === currentTarget.dataset.id).steps);
  },
});
