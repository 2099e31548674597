"""A made-up gym, whose people do two moves that no model knows."""

import numpy as np

from fitmotion.imu.labelled import GYM, Labelled
from fitmotion.imu.read import plain_csv
from fitmotion.imu.recording import Recording
from tests.motion import RATE, rotation, still, stream


def move(name, seed, reps=12):
    random = np.random.default_rng(seed)
    period_s = random.uniform(1.5, 1.8)
    phase = 2 * np.pi * np.arange(round(reps * period_s * RATE)) / (period_s * RATE)
    swing = {
        "halo": [4 * np.sin(phase), 4 * np.cos(phase), 2 * np.sin(2 * phase)],
        "chop": [7 * np.sin(phase) ** 5, 0 * phase, 5 * np.sin(3 * phase) * (np.sin(phase) > 0)],
    }[name]
    motion = still(len(phase) / RATE) + random.uniform(0.9, 1.1) * np.column_stack(swing)
    motion += random.normal(0, 0.1, motion.shape)
    return Recording.from_streams(stream(motion @ rotation(seed)))


def gym(people, sets=1):
    plan = [(p, name, s) for p in range(people) for name in ("halo", "chop") for s in range(sets)]
    return [
        Labelled.whole(GYM, f"p{p}", f"{name}{s}", move(name, 100 * p + s), name)
        for p, name, s in plan
    ]


def write_gym(folder, items):
    for item in items:
        path = folder / item.person / item.labels[0].exercise / f"{item.name}.csv"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(plain_csv(item.recording))
    return folder
