/** The part of WeChat's `wx` that the app uses, for browsers. Navigation is in router.js. */

const TOAST_MS = 3000;

let toastTimer;
/** @type {Promise<WakeLockSentinel | null> | undefined} */
let wakeLock;

export const wx = {
  getAppBaseInfo: () => ({ language: navigator.language }),

  getStorageSync: (key) => JSON.parse(localStorage.getItem(key) ?? '""'),
  setStorageSync: (key, value) => localStorage.setItem(key, JSON.stringify(value)),
  removeStorageSync: (key) => localStorage.removeItem(key),

  async request({ url, method, data, header, timeout, success, fail }) {
    let reply;
    try {
      const response = await fetch(url, {
        method,
        headers: { 'Content-Type': 'application/json', ...header },
        body: JSON.stringify(data),
        signal: AbortSignal.timeout(timeout),
      });
      reply = { statusCode: response.status, data: await response.json() };
    } catch (error) {
      return fail({ errMsg: String(error) });
    }
    return success(reply);
  },

  createWebAudioContext() {
    // On iOS, "transient" sounds over the person's music where "playback" would stop it.
    if ('audioSession' in navigator) /** @type {any} */ (navigator).audioSession.type = 'transient';
    return new AudioContext();
  },
  vibrateShort: () => navigator.vibrate?.(40),
  vibrateLong: () => navigator.vibrate?.(400),

  setKeepScreenOn({ keepScreenOn }) {
    wakeLock?.then((lock) => lock?.release());
    wakeLock = keepScreenOn ? navigator.wakeLock?.request('screen').catch(() => null) : undefined;
  },

  showModal: async ({ content }) => ({ confirm: window.confirm(content) }),

  showToast({ title }) {
    const toast = /** @type {HTMLElement} */ (document.getElementById('toast'));
    Object.assign(toast, { textContent: title, hidden: false });
    clearTimeout(toastTimer);
    toastTimer = setTimeout(() => (toast.hidden = true), TOAST_MS);
  },
};
