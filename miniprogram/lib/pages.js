/** What every page needs: going elsewhere, asking, and saying what went wrong. */

import { permit } from '../platform/sensors.js';
import { wake } from './feedback.js';
import { t } from './text.js';

/** @type {object | null} */
let plan = null;

export function pathTo(page, query = {}) {
  const pairs = Object.entries(query).map(([key, value]) => `${key}=${encodeURIComponent(value)}`);
  return `/pages/${page}/${page}${pairs.length ? '?' : ''}${pairs.join('&')}`;
}

export const open = (page, query) => wx.navigateTo({ url: pathTo(page, query) });
export const replace = (page, query) => wx.redirectTo({ url: pathTo(page, query) });

/** A class's code has six characters, and a person's has more. */
export const isClassCode = (code) => code.replace(/[\s-]/g, '').length === 6;

/** Handlers for templates/tabs.wxml and for any button with `data-page`. */
export const navigation = {
  onTab: ({ currentTarget }) => wx.reLaunch({ url: pathTo(currentTarget.dataset.page) }),
  onOpen: ({ currentTarget }) => open(currentTarget.dataset.page),
};

/** Begin a workout. Call it inside a tap, which both sensors and sound need. */
export function startWorkout(steps, options = {}) {
  permit();
  wake();
  plan = { steps, ...options };
  open('test');
}

/** The workout that was just asked for, once: after a reload there is none, and so no tap. */
export function takePlan() {
  const taken = plan;
  plan = null;
  return /** @type {any} */ (taken);
}

/** Await something that the person asked for; on failure tell them, and give undefined. */
export async function attempt(promise) {
  try {
    return await promise;
  } catch (error) {
    if (error.status === 401) wx.reLaunch({ url: pathTo('signin') });
    else wx.showToast({ icon: 'none', title: error.status ? error.message : t.offline });
    return undefined;
  }
}

export const question = (content, confirmText) => ({ content, confirmText, cancelText: t.cancel });

export async function confirm(content, confirmText) {
  return (await wx.showModal(question(content, confirmText))).confirm;
}
