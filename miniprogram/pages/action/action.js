import { isCoach } from '../../lib/api.js';
import { describe } from '../../lib/catalogue.js';
import { open, startWorkout } from '../../lib/pages.js';
import { t } from '../../lib/text.js';

Page({
  data: { t: t.action, exercise: describe(''), coach: false },

  onLoad({ slug = '' }) {
    this.setData({ exercise: describe(decodeURIComponent(slug)), coach: isCoach() });
  },

  onStart() {
    startWorkout([{ exercise: this.data.exercise.slug }]);
  },

  onTeach() {
    open('teach', { slug: this.data.exercise.slug });
  },

  onLabel() {
    startWorkout([{ exercise: this.data.exercise.slug }], { purpose: 'label' });
  },
});
