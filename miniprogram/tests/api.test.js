import assert from 'node:assert/strict';
import { beforeEach, test } from 'node:test';

import { currentUser, rememberUser, request, signIn, stayOut } from '../lib/api.js';
import { phone, resetPhone } from './wechat.js';

/** Knows WeChat's user once they have come with the code RIGHT; only the latest token works. */
function server({ linked }) {
  let token = null;
  return (method, path, body, header) => {
    if (path !== '/sessions') return header.Authorization === `Bearer ${token}` ? [200, { path }] : [401, {}];
    linked ||= body.code === 'RIGHT';
    if (!linked) return [body.code ? 401 : 403, { detail: 'no' }];
    token = `for-${body.wechat_code}`;
    return [200, { token, user: { id: 'me' } }];
  };
}

beforeEach(() => resetPhone());

test('a known WeChat user is signed in on the way, once', async () => {
  phone.server = server({ linked: true });
  assert.deepEqual([await request('GET', '/a'), await request('GET', '/b')], [{ path: '/a' }, { path: '/b' }]);
  assert.deepEqual([phone.logins, currentUser()], [1, { id: 'me' }]);
});

test('a newcomer needs a code, and each try uses a fresh wx.login', async () => {
  phone.server = server({ linked: false });
  await assert.rejects(request('GET', '/a'), { status: 401 });
  await assert.rejects(signIn({ code: 'WRONG' }), { status: 401 });
  await signIn({ code: 'RIGHT' });
  assert.deepEqual([await request('GET', '/a'), phone.logins], [{ path: '/a' }, 3]);
});

test('a request is not repeated as somebody else', async () => {
  phone.server = server({ linked: true });
  rememberUser({ id: 'someone else' });
  await assert.rejects(request('DELETE', '/me'), { status: 401 });
});

test('a Wi-Fi portal’s page is not an answer', async () => {
  phone.server = () => [200, '<html>Please log in</html>'];
  await assert.rejects(request('GET', '/a'), { status: 0 });
});

test('after signing out, WeChat waits to be asked', async () => {
  phone.server = server({ linked: true });
  stayOut();
  await assert.rejects(request('GET', '/a'), { status: 401 });
  await signIn();
  assert.deepEqual([await request('GET', '/a'), phone.logins], [{ path: '/a' }, 1]);
});
