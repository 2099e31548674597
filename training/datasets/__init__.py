"""Labelled recordings: the public sets in their upstream layouts, and a gym's own."""
