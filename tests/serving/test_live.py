from itertools import pairwise

import numpy as np
import pytest

from fitmotion.imu.batches import Batch, batches_of
from fitmotion.imu.recording import Recording
from fitmotion.store.packing import pack, unpacker
from serving.imu import analyze
from serving.live import Cursor, follow

unpack = unpacker(Cursor)


def cursors(batches, model, source="si"):
    cursor = Cursor()
    for batch in batches:
        cursor = unpack(pack(follow(cursor, *batch.rows(source), model, None)))
        yield cursor


@pytest.mark.parametrize("batch_s", [0.2, 1, 7, 130])
def test_the_live_count_rises_to_the_final_one(model, sample, batch_s):
    tallies = [cursor.tally for cursor in cursors(batches_of(sample, batch_s), model)]
    assert all((a.number, a.reps) <= (b.number, b.reps) for a, b in pairwise(tallies))
    final = analyze(model, sample).sets
    assert tallies[-1].number == len(final)
    for tally in {tally.number: tally for tally in tallies if tally.number}.values():
        assert tally.exercise == final[tally.number - 1].exercise
        assert tally.reps == pytest.approx(final[tally.number - 1].reps, abs=1)


def test_the_count_trails_the_movement_by_under_two_seconds(model, sample, batches):
    ends_s = np.array([each.end_s for each in analyze(model, sample).sets[0].repetitions])
    for second, cursor in enumerate(cursors(batches[: int(ends_s[-1])], model), start=1):
        if second > ends_s[4]:
            assert cursor.live.reps >= (ends_s < second - 2).sum()


def test_between_sets_nothing_is_live(model, batches):
    numbers = [cursor.live and cursor.live.set for cursor in cursors(batches, model)]
    assert [b for a, b in pairwise(numbers) if a != b] == [1, None, 2]


def test_the_cursor_does_not_grow(model, sample):
    long = Recording(np.tile(sample.samples, (4, 1)))
    sizes = [len(pack(cursor)) for cursor in cursors(batches_of(long), model)]
    assert max(sizes[-120:]) <= 1.05 * max(sizes[:120])


def test_motion_sent_while_the_model_was_down_is_counted_when_it_is_back(model, batches):
    *_, cursor = cursors(batches[:15], None)
    assert cursor.live is None
    assert follow(cursor, *batches[15].rows("si"), model, None).live.reps >= 5


def test_wrong_units_give_no_live_guess(model, batches):
    assert not any(cursor.live for cursor in cursors(batches, model, "wechat-ios"))


@pytest.mark.parametrize("time_ms", [-1e300, -5.0, 1e9, 1e300])
def test_a_wild_clock_does_not_stop_the_cursor(model, batches, time_ms):
    wild = Batch([(time_ms + 20 * index, 0, 0, 9.8) for index in range(50)])
    *_, cursor = cursors([*batches[:20], wild, *batches[20:25]], model)
    assert cursor.next_seq == 26
    assert len(pack(cursor)) < 60_000
