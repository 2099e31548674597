"""NRLS-A: recursive least squares with forgetting, after Abuduweili and Liu's modified EKF.

    K = P Hᵀ (H P Hᵀ + r I)⁻¹      θ += K (y - ŷ)      P = (P - K H P + ε I) / λ

We depart from the paper in capping P, which otherwise grows without end in directions that are
never observed. Its users adapt an output layer, where H is exact and costs nothing, and not the
encoder.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from fitmotion.arrays import Floats


class Tuning(NamedTuple):
    """The paper's p0, λ, r and ε. No weight's variance ever exceeds `prior`."""

    prior: float
    forgetting: float = 1.0
    noise: float = 1.0
    drift: float = 0.0


@dataclass(frozen=True)
class Estimate:
    """`weights` is (n, outputs). Outputs with the same H share one (n, n) `covariance`."""

    weights: Floats
    covariance: Floats

    @classmethod
    def start(cls, weights: int, outputs: int, tuning: Tuning) -> Self:
        return cls(np.zeros((weights, outputs)), tuning.prior * np.eye(weights))

    def updated(self, jacobian: Floats, misses: Floats, tuning: Tuning) -> Self:
        """Take in m observations: `jacobian` is (m, n), and `misses`, y - ŷ, is (m, outputs)."""
        seen = jacobian @ self.covariance
        spread = seen @ jacobian.T + tuning.noise * np.eye(len(jacobian))
        gain = np.linalg.solve(spread, seen).T
        covariance = self.covariance - gain @ seen
        covariance.flat[:: len(covariance) + 1] += tuning.drift
        # Scaling rows and columns alike keeps it positive, which clipping entries would not.
        scale = np.sqrt(np.minimum(1 / tuning.forgetting, tuning.prior / covariance.diagonal()) / 2)
        covariance = (covariance + covariance.T) * scale * scale[:, None]
        return type(self)(self.weights + gain @ misses, covariance)
