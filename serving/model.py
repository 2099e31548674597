"""A model that is ready to answer."""

from dataclasses import dataclass
from typing import Protocol, Self

from fitmotion.arrays import Floats
from serving.bundle import LITERT, Bundle, Manifest
from serving.litert import LiteRtRuntime


class Runtime(Protocol):
    def run(self, examples: Floats) -> dict[str, Floats]:
        """Return each named output, with one row for each example. Any thread may call this."""


@dataclass(frozen=True)
class Model:
    manifest: Manifest
    runtime: Runtime

    @classmethod
    def load(cls, bundle: Bundle) -> Self:
        bundle.verify()
        return cls(bundle.manifest, LiteRtRuntime(bundle.files[LITERT]))
