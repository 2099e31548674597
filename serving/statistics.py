"""Where each class lies in a model's embedding: a few Gaussians to a class.

They let a later model rehearse classes whose recordings it does not have.
"""

import io
from dataclasses import asdict, dataclass
from typing import Self

import numpy as np

from fitmotion.arrays import Floats, Ints

_SHRINKAGE = 0.3


@dataclass(frozen=True)
class ClassStatistics:
    """One row a Gaussian, with covariance `factors.T @ factors + diag(spreads ** 2)`.

    `labels` index the manifest's labels, and `shares` sum to 1 over all rows.
    """

    labels: Ints
    shares: Floats
    means: Floats
    factors: Floats
    spreads: Floats

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        return cls(**np.load(io.BytesIO(content), allow_pickle=False))

    def to_bytes(self) -> bytes:
        content = io.BytesIO()
        np.savez_compressed(content, **asdict(self))
        return content.getvalue()

    def draw(self, count: int, random: np.random.Generator) -> tuple[Floats, Ints]:
        """Return embeddings such as the model's training windows had, and their labels."""
        counts = random.multinomial(count, self.shares / self.shares.sum())
        drawn = [
            mean
            + random.normal(size=(size, len(factors))) @ factors
            + random.normal(size=(size, len(mean))) * spread
            for size, mean, factors, spread in zip(
                counts, self.means, self.factors, self.spreads, strict=True
            )
        ]
        return np.concatenate(drawn).astype(np.float32), np.repeat(self.labels, counts)


@dataclass(frozen=True)
class Space:
    """The embedding, evened out so that the cosine measures likeness.

    `landmarks` are the directions of the model's own Gaussians.
    """

    centre: Floats
    whitening: Floats
    landmarks: Floats

    @classmethod
    def of(cls, statistics: ClassStatistics) -> Self:
        means, factors, spreads = (
            each.astype(np.float32)
            for each in (statistics.means, statistics.factors, statistics.spreads)
        )
        shares = statistics.shares.astype(np.float32)
        centre = shares @ means
        parts = np.concatenate([(means - centre)[:, None], factors], axis=1)
        parts = (parts * np.sqrt(shares)[:, None, None]).reshape(-1, len(centre))
        variances, axes = np.linalg.eigh(parts.T @ parts + np.diag(shares @ spreads**2))
        whitening = axes / np.sqrt(variances + _SHRINKAGE * variances.mean())
        return cls(centre, whitening, cls(centre, whitening, means).directions(means))

    def directions(self, embeddings: Floats) -> Floats:
        evened = (embeddings - self.centre) @ self.whitening
        return np.asarray(evened / (np.linalg.norm(evened, axis=1, keepdims=True) + 1e-9))
