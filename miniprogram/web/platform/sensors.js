/** Motion in a browser. ../../platform/sensors.js is the same for WeChat. */

let permission = Promise.resolve('granted');

export function units() {
  // An iPad calls itself a Macintosh, and no real Macintosh has these sensors.
  const apple = /iPhone|iPad|Macintosh/.test(navigator.userAgent);
  return { source: apple ? 'browser-ios' : 'browser', ranges: [160, 2000] };
}

/** Call this inside a tap, with nothing awaited before it: iOS asks at no other time. */
export function permit() {
  const motion = /** @type {any} */ (window).DeviceMotionEvent;
  if (motion?.requestPermission) permission = motion.requestPermission().catch(() => 'denied');
}

/** Rejects with the message 'insecure' or 'denied'. A computer with no sensors stays silent. */
export async function listen(onReading) {
  if (!window.isSecureContext) throw new Error('insecure');
  if ((await permission) !== 'granted') throw new Error('denied');

  /** @param {DeviceMotionEvent} event */
  function heard({ accelerationIncludingGravity: moved, rotationRate: turned }) {
    if (moved && moved.x !== null) onReading(0, moved.x, moved.y, moved.z);
    if (turned && turned.alpha !== null) onReading(1, turned.alpha, turned.beta, turned.gamma);
  }
  window.addEventListener('devicemotion', heard);
  return () => window.removeEventListener('devicemotion', heard);
}
