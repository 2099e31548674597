"""A recording together with what is known to be in it."""

from dataclasses import dataclass
from typing import Self

from msgspec import Struct

from fitmotion.imu.recording import Recording


class Label(Struct, frozen=True):
    """What was done in a span of a recording. `reps` is None where nobody counted."""

    exercise: str
    start_s: float
    end_s: float
    reps: int | None = None


@dataclass(frozen=True)
class Labelled:
    """One person's recording. Time outside its labels is rest."""

    source: str
    person: str
    name: str
    recording: Recording
    labels: tuple[Label, ...]

    @property
    def who(self) -> str:
        """The person, as manifests list them."""
        return f"{self.source}/{self.person}"

    @classmethod
    def whole(
        cls,
        source: str,
        person: str,
        name: str,
        recording: Recording,
        exercise: str,
        reps: int | None = None,
    ) -> Self:
        """Label a recording that is one set from end to end."""
        return cls(
            source, person, name, recording, (Label(exercise, 0, recording.duration_s, reps),)
        )
