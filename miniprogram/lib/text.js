/** The app's words, in Chinese or English by the phone's language. */

import en from './text/en.js';
import zh from './text/zh.js';

export const language = wx.getAppBaseInfo().language.toLowerCase().startsWith('zh') ? 'zh' : 'en';

/** Each page's section is plain strings, to go into its data; functions stand at the top level. */
export const t = language === 'zh' ? zh : en;
