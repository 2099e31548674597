"""Data sets, networks, fitting, evaluation and export."""
