/** A stand-in for WeChat's `wx`, with the quirks that are documented or reported of real phones. */

const STORAGE_BYTES = 10e6;
const KEY_BYTES = 1e6;

export const phone = {};

export function resetPhone(options = {}) {
  const sensor = () => ({ intervalMs: 0, listeners: [] });
  Object.assign(phone, {
    platform: 'android',
    refuses: false,
    hasGyroscope: true,
    storage: new Map(),
    storedBytes: 0,
    storageLimit: STORAGE_BYTES,
    logins: 0,
    server: () => null,
    Accelerometer: sensor(),
    Gyroscope: sensor(),
    ...options,
  });
}

/** Fire a sensor's callbacks, which carry no time. */
export function sense(name, x, y, z) {
  if (phone[name].intervalMs) phone[name].listeners.forEach((listener) => listener({ x, y, z }));
}

function sensorApi(name) {
  const fail = (reason) => Promise.reject({ errMsg: `start${name}:fail ${reason}` });
  return {
    async [`start${name}`]({ interval }) {
      if (phone.refuses) return fail('privacy permission is not authorized');
      if (name === 'Gyroscope' && !phone.hasGyroscope) return fail('null sensor');
      if (phone[name].intervalMs) return fail('has enable, should stop pre operation');
      phone[name].intervalMs = interval === 'game' ? 20 : 200;
    },
    async [`stop${name}`]() {
      if (!phone[name].intervalMs) return fail('not started');
      phone[name].intervalMs = 0;
    },
    [`on${name}Change`](listener) {
      phone[name].listeners.push(listener);
      phone[name].intervalMs ||= 200;
    },
    [`off${name}Change`](listener) {
      phone[name].listeners = phone[name].listeners.filter((each) => each !== listener);
    },
  };
}

const bytesOf = (key) => Buffer.byteLength(phone.storage.has(key) ? key + phone.storage.get(key) : '');

globalThis.wx = {
  ...sensorApi('Accelerometer'),
  ...sensorApi('Gyroscope'),
  getDeviceInfo: () => ({ platform: phone.platform }),
  getAppBaseInfo: () => ({ language: 'zh_CN' }),
  login: async () => ({ code: `login-${++phone.logins}` }),

  getStorageSync: (key) => JSON.parse(phone.storage.get(key) ?? '""'),
  setStorageSync(key, value) {
    const text = JSON.stringify(value);
    const bytes = Buffer.byteLength(key + text);
    const total = phone.storedBytes - bytesOf(key) + bytes;
    if (bytes > KEY_BYTES || total > phone.storageLimit) throw new Error('exceed storage max size');
    phone.storage.set(key, text);
    phone.storedBytes = total;
  },
  removeStorageSync(key) {
    phone.storedBytes -= bytesOf(key);
    phone.storage.delete(key);
  },

  /** `phone.server` gives [status, body], or null for no network. Every status is a success. */
  request({ url, method, data, header, success, fail }) {
    const reply = phone.server(method, url.split('/api/v1')[1], data, header);
    if (reply) success({ statusCode: reply[0], data: reply[1] });
    else fail({ errMsg: 'request:fail' });
  },
};

resetPhone();
