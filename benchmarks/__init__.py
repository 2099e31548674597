"""The scripts behind every published figure. Run one as `python -m benchmarks.NAME [--json]`."""
