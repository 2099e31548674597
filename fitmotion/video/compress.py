"""The paper's PCA compression, which we read as keeping each frame's own leading components."""

import numpy as np

from fitmotion.arrays import Floats
from fitmotion.video.read import Frames


def compressed(frames: Frames, components: int) -> Floats:
    """Return the frames from 0 to 1, rebuilt from so many components each; 0 keeps all."""
    scaled = frames.astype(np.float32) / 255
    if not components:
        return scaled
    rows = scaled.reshape(*frames.shape[:2], -1)
    mean = rows.mean(axis=1, keepdims=True)
    rows = rows - mean
    kept = np.linalg.eigh(rows @ rows.swapaxes(1, 2)).eigenvectors[:, :, -components:]
    return np.asarray(mean + kept @ (kept.swapaxes(1, 2) @ rows)).reshape(frames.shape)
