import { rememberUser, request, signIn } from '../../lib/api.js';
import { pathTo } from '../../lib/pages.js';
import { t } from '../../lib/text.js';

Page({
  data: { t: t.join, code: '', fault: '' },
  name: '',

  onLoad({ code = '' }) {
    this.setData({ code: decodeURIComponent(code) });
  },

  onName({ detail }) {
    this.name = detail.value;
  },

  /** Joining takes a tap, so that no link can show a person's workouts to a stranger. */
  async onJoin() {
    const class_code = this.data.code;
    try {
      await request('PUT', '/me/coach', { class_code }).catch((error) => {
        if (error.status !== 401) throw error;
        return signIn({ class_code });
      });
      const display_name = this.name.trim();
      if (display_name) rememberUser(await request('PUT', '/me', { display_name }));
      wx.reLaunch({ url: pathTo('home') });
    } catch (error) {
      const faults = { 0: t.offline, 401: t.join.wrong, 404: t.join.wrong, 429: t.signin.tooMany };
      this.setData({ fault: faults[error.status] || error.message });
    }
  },
});
