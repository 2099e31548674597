"""Chromium as a phone, with emulated sensors."""

import os
import re
import time

import numpy as np

_SENSORS = ("accelerometer", "linear-acceleration", "gyroscope")


class Phone:
    def __init__(self, browser, url, locale="en-GB", sensors=_SENSORS, width=390):
        self.url, self.sensors, self.errors = url, sensors, []
        viewport = {"width": width, "height": 844}
        self.context = browser.new_context(viewport=viewport, locale=locale, device_scale_factor=2)
        self.page = self.context.new_page()
        self.page.set_default_timeout(20_000)
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", self._note_refusal)
        self.page.on("dialog", lambda dialog: dialog.accept())
        self._devtools = self.context.new_cdp_session(self.page)
        for sensor in _SENSORS:
            override = {
                "enabled": True,
                "type": sensor,
                "metadata": {"available": sensor in sensors},
            }
            self._devtools.send("Emulation.setSensorOverrideEnabled", override)
        self._sense([0, 0, 9.8, 0, 0, 0])

    def sign_in(self, code):
        self.page.goto(f"{self.url}/app/#code={code}")
        self.page.locator(".card .play").first.wait_for()
        return self

    def tap(self, *labels):
        for label in labels:
            self.page.get_by_role("button", name=re.compile(re.escape(label))).first.click()

    def sees(self, text):
        self.page.get_by_text(text).first.wait_for()

    def text(self, selector):
        return self.page.locator(selector).first.inner_text()

    def picture(self, name):
        """With FITMOTION_SCREENSHOTS set to a folder, save the page there to be looked at."""
        if folder := os.environ.get("FITMOTION_SCREENSHOTS"):
            self.page.screenshot(path=f"{folder}/{name}.png", full_page=True)

    def move(self, recording):
        """Play a recording through the sensors, in real time."""
        started = time.monotonic()
        while (row := int((time.monotonic() - started) * 50)) < len(recording.samples):
            self._sense(np.nan_to_num(recording.samples[row]).tolist())
            time.sleep(0.01)

    def _note_refusal(self, message):
        if "Content Security Policy" in message.text:
            self.errors.append(message.text)

    def _sense(self, row):
        for sensor, xyz in zip(_SENSORS, (row[:3], [0, 0, 0], row[3:]), strict=True):
            if sensor in self.sensors:
                reading = {"type": sensor, "reading": {"xyz": dict(zip("xyz", xyz, strict=True))}}
                self._devtools.send("Emulation.setSensorOverrideReadings", reading)
