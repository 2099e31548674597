import { isCoach } from '../../lib/api.js';
import { allExercises } from '../../lib/catalogue.js';
import { navigation, open } from '../../lib/pages.js';
import { t } from '../../lib/text.js';

Page({
  ...navigation,
  data: { t: t.actions, tabs: t.tabs, tab: 'actions', coach: false, exercises: /** @type {any[]} */ ([]) },

  onShow() {
    this.setData({ exercises: allExercises(), coach: isCoach() });
  },

  onExercise({ currentTarget }) {
    open('action', { slug: currentTarget.dataset.slug });
  },
});
