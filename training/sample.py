"""Remakes the sample workout: `python -m training.sample FOLDER_OF_SPAR`."""

import sys
from pathlib import Path

import numpy as np

from fitmotion import sample
from fitmotion.imu.read import plain_csv
from fitmotion.imu.recording import Recording
from fitmotion.imu.resample import RATE_HZ
from fitmotion.imu.windows import CHANNELS
from training.datasets.public import read_public

PERSON = "spar/10"
"""No shipped model may be trained on this person."""
_PARTS = ("10-ABD-0", "10-PEN-0", "10-ABD-1")
_GAP_S = 3


def main(folder: Path) -> None:
    by_name = {item.name: item.recording.samples for item in read_public("spar", folder)}
    gap = np.full((_GAP_S * RATE_HZ, CHANNELS), np.nan)
    pieces = [piece for name in _PARTS for piece in (by_name[name], gap)][:-1]
    sample.PATH.write_bytes(plain_csv(Recording(np.concatenate(pieces).round(2)), digits=5))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
