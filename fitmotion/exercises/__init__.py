"""Exercises and their names."""

from fitmotion.exercises.slugs import NONE, checked_guide, checked_slug

__all__ = ["NONE", "checked_guide", "checked_slug"]
