"""A short real workout, for the demo and for trying the product out.

Three smartwatch recordings of person 10 in seglearn 1.2.5 (Burns et al. 2018, BSD 3-Clause: see
LICENSE here), whom no shipped model was trained on. They are set end to end, with gaps between.
`training/sample.py` makes the file.
"""

from pathlib import Path

from fitmotion.imu.read import read_recording
from fitmotion.imu.recording import Recording

PATH = Path(__file__).with_name("workout.csv")
DESCRIPTION = (
    "The sample workout: 20 lateral raises, some arm swinging, then 20 with the other arm.\n"
    "Recorded by Burns et al. (2018), from a person whom the starter model never met."
)


def sample_workout() -> Recording:
    return read_recording(PATH)
