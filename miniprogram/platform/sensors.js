/** Motion in WeChat. web/platform/sensors.js is the same for browsers. */

/** The server's name for these units, and the most that each sensor reads in them. */
export function units() {
  const source = wx.getDeviceInfo().platform === 'ios' ? 'wechat-ios' : 'wechat-android';
  return { source, ranges: [16, 35] };
}

/** WeChat asks for permission by itself, when a sensor starts. */
export function permit() {}

/**
 * Call `onReading(sensor, x, y, z)` with 0 for the accelerometer and 1 for the gyroscope.
 * Rejects with the message 'denied' or 'none'.
 * @returns {Promise<() => void>} What stops it.
 */
export async function listen(onReading) {
  const moved = (reading) => onReading(0, reading.x, reading.y, reading.z);
  const turned = (reading) => onReading(1, reading.x, reading.y, reading.z);
  // Listening first would start a sensor at 5 Hz, and Android refuses to start one twice.
  await halt();
  try {
    await wx.startAccelerometer({ interval: 'game' });
  } catch (error) {
    throw new Error(/auth|privacy|permission|deny/i.test(error.errMsg) ? 'denied' : 'none');
  }
  wx.onAccelerometerChange(moved);
  await wx.startGyroscope({ interval: 'game' }).then(() => wx.onGyroscopeChange(turned), ignore);
  return () => {
    wx.offAccelerometerChange(moved);
    wx.offGyroscopeChange(turned);
    halt();
  };
}

function halt() {
  return Promise.all([wx.stopAccelerometer().catch(ignore), wx.stopGyroscope().catch(ignore)]);
}

function ignore() {}
