import { describe } from '../../lib/catalogue.js';
import { t } from '../../lib/text.js';

Page({
  data: { t: t.guide, places: t.action, examples: /** @type {any[]} */ ([]) },

  onLoad() {
    this.setData({ examples: [describe('jumping-jack'), describe('push-up')] });
  },
});
