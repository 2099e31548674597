import { address, signIn } from '../../lib/api.js';
import { isClassCode, open, pathTo } from '../../lib/pages.js';
import { t } from '../../lib/text.js';

Page({
  data: { t: t.signin, fault: '', picture: address('/exercises/jumping-jack/figure.svg') },
  code: '',

  onLoad({ code = '' }) {
    this.code = decodeURIComponent(code);
    if (code) this.onSubmit();
  },

  onType({ detail }) {
    this.code = detail.value;
  },

  async onSubmit() {
    const code = this.code.trim();
    if (isClassCode(code)) return open('join', { code });
    try {
      await signIn({ code });
      wx.reLaunch({ url: pathTo('home') });
    } catch (error) {
      const faults = { 0: t.offline, 401: t.signin.wrong, 429: t.signin.tooMany };
      this.setData({ fault: faults[error.status] || error.message });
    }
  },
});
