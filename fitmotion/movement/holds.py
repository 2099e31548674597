"""How long was a position held?"""

import numpy as np

from fitmotion.arrays import Floats
from fitmotion.movement.runs import true_runs
from fitmotion.movement.sets import Set

_SHORTEST_HOLD_S = 3


def find_holds(series: Floats, rate_hz: int, steady: float, exercise: str) -> list[Set]:
    """Return each stretch in which every second's RMS swing is under `steady`. A gap ends one.

    This says that the sensor was still, not that the body was in the right position.
    """
    seconds = series[: len(series) // rate_hz * rate_hz].reshape(-1, rate_hz, series.shape[1])
    still = np.sqrt(seconds.var(axis=1).sum(axis=1)) < steady
    return [
        Set(exercise, float(start_s), float(end_s), 0, 0.0, None, None, [])
        for start_s, end_s in true_runs(still)
        if end_s - start_s >= _SHORTEST_HOLD_S
    ]
