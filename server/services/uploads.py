"""A workout's batches, stored as they were sent, and the live count that follows them."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace

from msgspec import Struct
from msgspec.json import Decoder

from fitmotion.errors import ConflictError, UnavailableError
from fitmotion.exercises.catalogue import is_timed
from fitmotion.imu.batches import Batch, recording_of
from fitmotion.imu.recording import Recording
from fitmotion.imu.units import Source
from fitmotion.store import Collection, Document, Store
from server.services.results import Workout
from serving.imu import Repertoire
from serving.live import Cursor, Live, follow
from serving.model import Model

MOST_BATCHES = 100_000
_BATCHES = "batches"
_decode_batch = Decoder(Batch).decode


class Receipt(Struct, frozen=True):
    """The batch is on disk, and so is every one from 0 to `through_seq` (-1 while 0 is missing).

    `live` is null between sets, and while the model cannot answer.
    """

    through_seq: int
    live: Live | None


class Uploads:
    """Knows nothing of who may upload: `Workouts` decides that."""

    def __init__(self, store: Store, repertoire_of: Callable[[str], Repertoire]) -> None:
        self._store = store
        self._repertoire_of = repertoire_of
        # A cursor lost in a power cut is rebuilt from the batches, so it need not wait for disk.
        self._cursors = Collection(store, "scratch_cursors", Cursor)

    def add(self, workout: Workout, seq: int, sent: bytes, batch: Batch) -> Receipt:
        """Store `sent`, the JSON that `batch` was decoded from. A repeat changes nothing."""
        document = Document(f"{workout.id}/{seq}", sent, workout.id, seq)
        if not self._store.insert(_BATCHES, document) and self._batch(workout.id, seq) != batch:
            raise ConflictError(f"batch {seq} is already stored, with other content")
        try:
            return self._caught_up(workout, {seq: batch}, self._model(workout))
        except UnavailableError:
            return self._caught_up(workout, {seq: batch}, None)

    def cursor(self, workout: str) -> Cursor | None:
        return self._cursors.get(workout)

    def stop_following(self, workout: str) -> None:
        """Free the cursor. A batch that is sent yet again builds it afresh."""
        self._cursors.delete(workout)

    def numbers(self, workout: str) -> list[int]:
        """Return the stored batches' numbers, ascending."""
        return [int(rank) for rank in self._store.ranks(_BATCHES, workout)]

    def recording(self, workout: str, source: Source) -> Recording:
        return recording_of((_decode_batch(sent) for _, sent in self.as_sent(workout)), source)

    def as_sent(self, workout: str) -> Iterator[tuple[int, bytes]]:
        return ((int(each.rank), each.body) for each in self._store.scan(_BATCHES, workout))

    def delete(self, workout: str) -> None:
        self._store.delete_owned(_BATCHES, workout)
        self._cursors.delete(workout)

    def _batch(self, workout: str, seq: int) -> Batch | None:
        document = self._store.get(_BATCHES, f"{workout}/{seq}")
        return None if document is None else _decode_batch(document.body)

    def _caught_up(
        self, workout: Workout, at_hand: dict[int, Batch], model: Model | None
    ) -> Receipt:
        """Move the cursor over every batch that follows on from it."""

        def advanced(cursor: Cursor) -> Cursor:
            while batch := at_hand.get(cursor.next_seq) or self._batch(workout.id, cursor.next_seq):
                cursor = follow(cursor, *batch.rows(workout.source), model, workout.exercise)
            return replace(cursor, heard_at=time.time())

        cursor = self._cursors.update(workout.id, advanced, default=Cursor)
        return Receipt(cursor.next_seq - 1, cursor.live if model else None)

    def _model(self, workout: Workout) -> Model | None:
        guide = workout.exercise
        return (
            None
            if guide and is_timed(guide)
            else self._repertoire_of(workout.athlete).model_for(guide)
        )
