"""The scripts behind every published figure. Run one as `python -m benchmarks.NAME [--json]`."""

import os

# As the command and uWSGI do, before NumPy loads.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
