/** What only WeChat does this way. web/platform/host.js is the same for browsers. */

import { SERVER } from '../config.js';

export const server = SERVER;
/** @type {Record<string, string>} */
export const headers = {};

/** @returns {Promise<string | null>} A code with which the server can ask WeChat who this is. */
export async function wechatCode() {
  return (await wx.login()).code;
}

/** A mini-program has no downloads folder, so the file is sent to a chat of the person's choice. */
export async function saveFile(url, header, name, question) {
  const filePath = await new Promise((resolve, reject) => {
    wx.downloadFile({
      url,
      header,
      success: (reply) => (reply.statusCode === 200 ? resolve(reply.tempFilePath) : reject(reply)),
      fail: reject,
    });
  });
  // Sharing must follow a tap directly, and the tap that began the download is too long ago.
  wx.showModal({
    ...question,
    success: ({ confirm }) => confirm && wx.shareFileMessage({ filePath, fileName: name }),
  });
}

/**
 * WeChat cannot speak, so this plays voice/LANGUAGE/KEY.mp3, where there is one. It goes through
 * Web Audio because an InnerAudioContext on the speaker stops the person's music.
 * @param {{key: string, words: string}[]} phrases
 */
export async function speak(phrases, language, audio) {
  let startS = 0;
  for (const { key } of phrases) {
    const buffer = await clip(`/voice/${language}/${key}.mp3`, audio);
    if (buffer) {
      const source = audio.createBufferSource();
      source.buffer = buffer;
      source.connect(audio.destination);
      startS = Math.max(startS, audio.currentTime);
      source.start(startS);
      startS += buffer.duration;
    }
  }
}

function clip(filePath, audio) {
  return new Promise((resolve) => {
    const none = () => resolve(null);
    wx.getFileSystemManager().readFile({
      filePath,
      success: ({ data }) => audio.decodeAudioData(data, resolve, none),
      fail: none,
    });
  });
}
