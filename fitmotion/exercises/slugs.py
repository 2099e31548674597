"""The short names by which models, files and the API refer to exercises."""

import re

from fitmotion.errors import InvalidInputError

NONE = "none"
"""The label of a window that shows no known exercise."""

_SLUG = re.compile(r"\w[\w-]{0,63}")


def checked_slug(text: str) -> str:
    """Return `text` as a slug, in lower case and with hyphens for spaces and underscores."""
    slug = "-".join(text.lower().replace("_", " ").split())
    if not _SLUG.fullmatch(slug):
        raise InvalidInputError(
            f"exercise: needs up to 64 letters, digits and hyphens, like push-up; got {text[:80]!r}"
        )
    return slug


def checked_guide(text: str | None) -> str | None:
    """Return the exercise that an athlete says they did, if they said."""
    slug = None if text is None else checked_slug(text)
    if slug == NONE:
        raise InvalidInputError(f"exercise: {NONE} cannot be counted; leave the exercise out")
    return slug
