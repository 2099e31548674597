"""The pages' words, in Chinese or English by the browser's language. English is the key."""

import tomllib
from pathlib import Path

from flask import g, request

from fitmotion.exercises.catalogue import Text

CHINESE: dict[str, str] = tomllib.loads(Path(__file__).with_name("zh.toml").read_text("utf-8"))


def language() -> str:
    if "language" not in g:
        wanted = (tag.lower()[:2] for tag, _ in request.accept_languages)
        g.language = next((each for each in wanted if each in ("en", "zh")), "en")
    return str(g.language)


def translate(english: str, **values: object) -> str:
    """Return plain text, which a template escapes whole. An error's own words stay in English."""
    text = CHINESE.get(english, english) if language() == "zh" else english
    return text.format(**values) if values else text


def said(text: Text) -> str:
    return text.zh if language() == "zh" else text.en
