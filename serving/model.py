"""A model that is ready to answer."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from fitmotion.arrays import Floats
from serving.bundle import LITERT, STANDARDS, STATISTICS, Bundle, Manifest
from serving.litert import LiteRtRuntime
from serving.statistics import ClassStatistics, Space

_BLOCK = 256


class Runtime(Protocol):
    def run(self, examples: Floats) -> dict[str, Floats]:
        """Return each named output, with one row for each example. Any thread may call this."""


@dataclass(frozen=True, eq=False)
class Model:
    """`files` are what serving needs of the bundle beside the network: statistics and standards."""

    manifest: Manifest
    runtime: Runtime
    files: dict[str, bytes] = field(default_factory=dict)

    @classmethod
    def load(cls, bundle: Bundle) -> Self:
        bundle.verify()
        runtime = LiteRtRuntime(bundle.files[LITERT])
        return cls(
            bundle.manifest,
            runtime,
            {name: bundle.files[name] for name in (STATISTICS, STANDARDS) if name in bundle.files},
        )

    @cached_property
    def space(self) -> Space:
        return Space.of(ClassStatistics.from_bytes(self.files[STATISTICS]))


def in_blocks(
    model: Model, cut: Callable[[Any], Floats], places: NDArray[Any]
) -> dict[str, Floats]:
    """Run the model on `cut(places)` a few at a time, so that memory stays small."""
    blocks = [
        model.runtime.run(cut(block))
        for block in np.split(places, range(_BLOCK, len(places), _BLOCK))
    ]
    return (
        blocks[0]
        if len(blocks) == 1
        else {name: np.concatenate([block[name] for block in blocks]) for name in blocks[0]}
    )
