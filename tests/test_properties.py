"""What must hold for any input. The examples are the same on every run."""

from contextlib import suppress

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from fitmotion.errors import InvalidInputError
from fitmotion.imu.read import parse_recording
from fitmotion.imu.resample import resample
from fitmotion.movement.repetitions import find_repetitions, learn_pattern
from fitmotion.skeleton.read import parse_skeleton
from tests.bodies import as_json, squats
from tests.imu.test_exports import EXPORTS, zipped
from tests.imu.test_read import HEADER, ROWS, text
from tests.motion import joined, raises, rotation, still
from tests.skeleton.test_skeletons import ntu

seeded = settings(
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
SAMPLES = [
    (parse_recording, text().encode()),
    (parse_recording, EXPORTS["WeChat"]["a.json"].encode()),
    (parse_recording, EXPORTS["Physics Toolbox"]["a.csv"].encode()),
    (parse_recording, zipped(EXPORTS["phyphox"])),
    (parse_skeleton, as_json(squats(0.2))),
    (parse_skeleton, ntu([{1: body} for body in squats(0.2)])),
]


@seeded
@given(
    st.permutations(range(7)),
    st.sampled_from(",;\t"),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.booleans(),
    st.sampled_from(["", "\ufeff", "Legs, day 2\n\n"]),
)
def test_any_way_of_saving_reads_the_same(order, separator, line_end, upper, opening):
    saved = text(ROWS[:, order], ",".join(np.array(HEADER.split(","))[order]))
    saved = saved.replace(",", separator).replace(".", "." if separator == "," else ",")
    saved = (opening + (saved.upper() if upper else saved)).replace("\n", line_end)
    assert np.array_equal(
        parse_recording(saved.encode()).samples, parse_recording(text().encode()).samples
    )


@pytest.mark.parametrize("index", range(len(SAMPLES)))
@seeded
@given(
    place=st.floats(0, 1),
    cut=st.integers(0, 300),
    junk=st.one_of(
        st.binary(max_size=6), st.sampled_from([b"e999", b"-", b"\n", b'"', b"null", b"9" * 30])
    ),
)
def test_a_damaged_file_gives_finite_numbers_or_our_own_error(index, place, cut, junk):
    parse, content = SAMPLES[index]
    at = int(place**3 * len(content))
    with suppress(InvalidInputError):
        read = parse(content[:at] + junk + content[at + cut :])
        assert not np.isinf(next(iter(vars(read).values()))).any()


@seeded
@given(st.floats(15, 400), st.floats(0, 0.4), st.floats(-1e6, 1e6))
def test_slow_motion_survives_any_rate_jitter_and_origin(rate_hz, jitter, origin_s):
    steps = np.arange(6 * rate_hz)
    time_s = (steps + np.random.default_rng(0).uniform(-jitter, jitter, len(steps))) / rate_hz
    rows = resample(origin_s + time_s, np.sin(3 * time_s)[:, None], origin_s + 0.5, 250)
    assert rows[:, 0] == pytest.approx(np.sin(3 * (0.5 + np.arange(250) / 50)), abs=0.06)


@seeded
@given(
    st.integers(3, 30),
    st.floats(0.6, 6),
    st.floats(25, 120),
    st.integers(0, 99),
    st.floats(0.9, 1.1),
)
def test_clean_cycles_are_counted_within_one_and_never_over(
    count, period_s, degrees, turn, misjudged
):
    series = joined(
        still(2 * period_s), raises(count, period_s, degrees), still(2 * period_s)
    ) @ rotation(turn)
    pattern = learn_pattern(
        series, 50, misjudged * period_s, (2 * period_s, (2 + count) * period_s)
    )
    assert len(find_repetitions(series, 50, pattern)) in (count - 1, count)
