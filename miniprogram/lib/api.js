/** Requests to the server, and who they are made as. */

import { headers, server, wechatCode } from '../platform/host.js';

export class ApiError extends Error {
  /** A `status` of 0 means that the server was not reached. */
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

export const address = (path) => `${server}/api/v1${path}`;

/** The person last known to be signed in, or null. */
export const currentUser = () => wx.getStorageSync('user') || null;

export const isCoach = () => ['coach', 'admin'].includes(currentUser()?.role);

export function rememberUser(user) {
  wx.setStorageSync('user', user);
  return user;
}

export function forgetUser() {
  for (const key of ['user', 'token', 'catalogue', 'lesson']) wx.removeStorageSync(key);
}

/** After this, WeChat signs nobody in until they ask it to. */
export function stayOut() {
  forgetUser();
  wx.setStorageSync('signedOut', true);
}

export function signedHeaders() {
  const token = wx.getStorageSync('token');
  return token ? { ...headers, Authorization: `Bearer ${token}` } : headers;
}

/** Sign in with WeChat, with a one-time `code` or a `class_code`, or with both to tie the two. */
export async function signIn({ code = '', class_code = '' } = {}) {
  const wechat_code = await wechatCode().catch(() => null);
  if (!code && !class_code && !wechat_code) throw new ApiError(401, 'not signed in');
  const { user, token } = await send('POST', '/sessions', { code, class_code, wechat_code });
  forgetUser();
  wx.removeStorageSync('signedOut');
  if (token) wx.setStorageSync('token', token);
  return rememberUser(user);
}

/** Make a request. In WeChat, a lapsed session is renewed on the way. */
export async function request(method, path, data) {
  try {
    return await send(method, path, data);
  } catch (error) {
    if (error.status !== 401 || wx.getStorageSync('signedOut')) throw error;
    const before = currentUser();
    const user = await signIn().catch((refusal) => {
      throw refusal.status === 403 ? error : refusal;
    });
    // What was meant for one account must not be done to another.
    if (before && before.id !== user.id) throw error;
    return send(method, path, data);
  }
}

function send(method, path, data) {
  return new Promise((resolve, reject) => {
    wx.request({
      url: address(path),
      method,
      data,
      header: signedHeaders(),
      timeout: method === 'POST' ? 60000 : 10000,
      // WeChat calls this for every HTTP status. A Wi-Fi portal's page is a 200 too, but not JSON.
      success: ({ statusCode, data: body }) => {
        if (!body || typeof body !== 'object') reject(new ApiError(0, `status ${statusCode}`));
        else if (statusCode >= 300) reject(new ApiError(statusCode, body['detail']));
        else resolve(body);
      },
      fail: ({ errMsg }) => reject(new ApiError(0, errMsg)),
    });
  });
}
