import { describe } from '../../lib/catalogue.js';
import { startWorkout } from '../../lib/pages.js';
import { t } from '../../lib/text.js';

Page({
  data: { t: t.action, exercise: describe('') },

  onLoad({ slug = '' }) {
    this.setData({ exercise: describe(decodeURIComponent(slug)) });
  },

  onStart() {
    startWorkout([{ exercise: this.data.exercise.slug }]);
  },

  onLabel() {
    startWorkout([{ exercise: this.data.exercise.slug }], { purpose: 'label' });
  },
});
