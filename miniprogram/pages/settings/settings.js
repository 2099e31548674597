import { address, currentUser, rememberUser, request, signedHeaders, stayOut } from '../../lib/api.js';
import { discardAll } from '../../lib/outbox.js';
import { attempt, confirm, navigation, open, pathTo, question } from '../../lib/pages.js';
import { t } from '../../lib/text.js';
import { saveFile } from '../../platform/host.js';

Page({
  ...navigation,
  data: { t: t.settings, tabs: t.tabs, tab: 'settings', user: /** @type {any} */ (null), code: '', coach: '' },

  onShow() {
    this.setData({ user: currentUser() });
    this.showUser(request('GET', '/me'));
    this.showCoach(request('GET', '/me/coach'));
  },

  async showCoach(reply) {
    const coach = await attempt(reply);
    if (coach) this.setData({ coach: coach.name || '' });
  },

  onClassCode({ detail }) {
    open('join', { code: detail.value.trim() });
  },

  async onLeave() {
    if (await confirm(t.settings.leaveQuestion, t.settings.leave)) this.showCoach(request('DELETE', '/me/coach'));
  },

  async showUser(reply) {
    const user = await attempt(reply);
    if (user) this.setData({ user: rememberUser(user) });
  },

  onName({ detail }) {
    this.showUser(request('PUT', '/me', { display_name: detail.value.trim() }));
  },

  onConsent() {
    this.showUser(request('PUT', '/me', { training_consent: !this.data.user.training_consent }));
  },

  async onDevice() {
    const reply = await attempt(request('POST', '/sessions/codes', {}));
    if (reply) this.setData({ code: reply.code });
  },

  async onReset() {
    if (await confirm(t.settings.resetQuestion, t.settings.forget)) attempt(request('DELETE', '/me/adaptation'));
  },

  onExport() {
    const asked = question(t.settings.exportQuestion, t.settings.send);
    attempt(saveFile(address('/me/export'), signedHeaders(), 'fitmotion.zip', asked));
  },

  async onSignOut() {
    if (await attempt(request('DELETE', '/sessions/current'))) leave();
  },

  async onDelete() {
    const sure = await confirm(t.settings.removeQuestion, t.remove);
    if (sure && (await attempt(request('DELETE', '/me')))) {
      discardAll();
      leave();
    }
  },
});

function leave() {
  stayOut();
  wx.reLaunch({ url: pathTo('signin') });
}
