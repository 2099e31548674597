/** What only browsers do this way. ../../platform/host.js is the same for WeChat. */

export const server = '';
/** Asks for a cookie in place of a token, and shows the server that the page is its own. */
export const headers = { 'X-Fitmotion': '1' };

export async function wechatCode() {
  return null;
}

export async function saveFile(url) {
  location.assign(url);
}

/** @param {{key: string, words: string}[]} phrases */
export async function speak(phrases, language) {
  if ('speechSynthesis' in window) {
    const utterance = new SpeechSynthesisUtterance(phrases.map(({ words }) => words).join('. '));
    utterance.lang = language === 'zh' ? 'zh-CN' : 'en';
    speechSynthesis.speak(utterance);
  }
}
