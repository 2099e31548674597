import { allExercises } from '../../lib/catalogue.js';
import { navigation, open } from '../../lib/pages.js';
import { t } from '../../lib/text.js';

Page({
  ...navigation,
  data: { t: t.actions, tabs: t.tabs, tab: 'actions', exercises: /** @type {any[]} */ ([]) },

  onShow() {
    this.setData({ exercises: allExercises() });
  },

  onExercise({ currentTarget }) {
    open('action', { slug: currentTarget.dataset.slug });
  },
});
