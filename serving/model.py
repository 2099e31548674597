"""A model that is ready to answer."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol, Self

from fitmotion.arrays import Floats
from serving.bundle import LITERT, STATISTICS, Bundle, Manifest
from serving.litert import LiteRtRuntime
from serving.statistics import ClassStatistics, Space


class Runtime(Protocol):
    def run(self, examples: Floats) -> dict[str, Floats]:
        """Return each named output, with one row for each example. Any thread may call this."""


@dataclass(frozen=True, eq=False)
class Model:
    manifest: Manifest
    runtime: Runtime
    statistics: bytes = b""

    @classmethod
    def load(cls, bundle: Bundle) -> Self:
        bundle.verify()
        runtime = LiteRtRuntime(bundle.files[LITERT])
        return cls(bundle.manifest, runtime, bundle.files.get(STATISTICS, b""))

    @cached_property
    def space(self) -> Space:
        return Space.of(ClassStatistics.from_bytes(self.statistics))
