"""What is kept of a finished workout, packed so that a list of them is quick to read."""

from typing import Self

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from fitmotion.arrays import Floats
from fitmotion.imu.labelled import Label
from fitmotion.imu.recording import Recording
from fitmotion.imu.series import envelope
from fitmotion.movement.sets import Set
from fitmotion.store.packing import pack, unpacker
from server.services.corrections import corrected
from server.services.results import Result


class _Detail(Struct, frozen=True):
    sets: list[Set]
    envelope: Floats


_unpack_detail = unpacker(_Detail)


class Ending(Struct, frozen=True):
    """`found` is the model's result without each repetition; those are packed in `detail`.

    Corrections are laid over it whenever it is read.
    """

    found: Result
    detail: bytes = b""
    declared_batches: int | None = None
    corrections: list[Label] = []
    comment: str = ""

    def holding(self, result: Result, recording: Recording | None) -> Self:
        drawn = envelope(recording.samples) if recording else np.empty((0, 2))
        found = replace(result, sets=list(map(_brief, result.sets)))
        return replace(self, found=found, detail=pack(_Detail(result.sets, drawn)))

    @property
    def summary(self) -> Result:
        return self._showing(self.found.sets)

    @property
    def result(self) -> Result:
        return self._showing(_unpack_detail(self.detail).sets)

    @property
    def envelope(self) -> Floats:
        return _unpack_detail(self.detail).envelope

    def _showing(self, sets: list[Set]) -> Result:
        return replace(self.found, sets=corrected(sets, self.corrections), comment=self.comment)


def _brief(found: Set) -> Set:
    form = found.form and replace(found.form, standard_curve=[], repetitions=[])
    return replace(found, repetitions=[], form=form)
