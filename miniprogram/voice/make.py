"""Remakes the spoken names that WeChat plays: `python miniprogram/voice/make.py`.

It needs espeak-ng and lame. A recording of a person, saved under the same name, sounds better.
"""

import subprocess
from pathlib import Path

from fitmotion.exercises.catalogue import Text, builtin, builtin_slugs

VOICES = {"en": "en-us", "zh": "cmn-latn-pinyin"}
PHRASES = {"rest": Text("Rest. Next,", "休息，下一个"), "done": Text("Well done", "训练完成")}


def main() -> None:
    names = {slug: exercise.name for slug in builtin_slugs() if (exercise := builtin(slug))}
    for language, voice in VOICES.items():
        folder = Path(__file__).with_name(language)
        folder.mkdir(exist_ok=True)
        for key, text in (names | PHRASES).items():
            speak = ["espeak-ng", "-v", voice, "-s", "150", "--stdout", getattr(text, language)]
            encode = ["lame", "--quiet", "-b", "24", "--resample", "16", "-", folder / f"{key}.mp3"]
            subprocess.run(encode, input=subprocess.check_output(speak), check=True)  # noqa: S603


if __name__ == "__main__":
    main()
