import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fitmotion.imu.recording import Recording, Stream
from fitmotion.imu.resample import resample
from fitmotion.imu.windows import cut_windows, window_starts
from tests.motion import raises, stream

GRID = np.arange(500) / 50


def wave(time_s, hz=1.0):
    return np.sin(2 * np.pi * hz * time_s)[:, None]


@pytest.mark.parametrize("rate", [10, 17, 23.5, 50, 60, 83, 100, 400])
def test_a_slow_wave_survives_any_rate(rate):
    time_s = np.arange(0, 10.2, 1 / rate)
    result = resample(time_s, wave(time_s), 0, 500)
    assert result[5:] == pytest.approx(wave(GRID)[5:], abs=0.05)


@pytest.mark.parametrize(("rate", "hz"), [(100, 48), (200, 51), (400, 99)])
def test_vibration_does_not_fold_into_slow_motion(rate, hz):
    time_s = np.arange(0, 10.2, 1 / rate)
    assert np.abs(resample(time_s, wave(time_s, hz), 0, 500)[10:]).max() < 0.02


@pytest.mark.parametrize("burst", [2, 5, 20, 100])
def test_bursts_with_equal_stamps_are_spread_out_again(burst):
    taken_s = np.arange(1200) / 100
    arrived_s = np.repeat(taken_s[burst - 1 :: burst], burst)
    result = resample(arrived_s, wave(taken_s), 0, 500)
    assert result[5:] == pytest.approx(wave(GRID)[5:], abs=0.02)


def test_a_gap_stays_empty():
    time_s = GRID[(GRID < 4) | (GRID >= 6)]
    silent = np.isnan(resample(time_s, wave(time_s), 0, 500)[:, 0])
    assert silent[201:299].all()
    assert not silent[:199].any()
    assert not silent[301:].any()


def test_a_burst_after_a_locked_screen_is_not_stretched_over_the_gap():
    time_s = np.concatenate([GRID[:200], np.full(25, 8.0), GRID[401:]])
    silent = np.isnan(resample(time_s, np.ones((len(time_s), 1)), 0, 500)[:, 0])
    assert silent[201:375].all()
    assert not silent[377:].any()


def test_the_sensors_are_paired_by_time_and_not_by_index():
    gyroscope_s = np.arange(2, 8, 1 / 17)
    gyroscope = Stream(gyroscope_s, np.tile(wave(gyroscope_s), 3))
    samples = Recording.from_streams(stream(raises(5)), gyroscope).samples
    assert samples[110:390, 3:4] == pytest.approx(wave(GRID)[110:390], abs=0.03)
    assert np.isnan(samples[:90, 3:]).all()


def test_windows_overlap_by_half_avoid_gaps_and_zero_a_missing_gyroscope():
    samples = np.ones((512, 6), np.float32)
    samples[200] = np.nan
    samples[500, 3:] = np.nan
    starts = window_starts(samples)
    assert starts.tolist() == [0, 64, 256, 320, 384]
    assert cut_windows(samples, starts)[:, 0, 3].tolist() == [1, 1, 1, 1, 0]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([0, 0.001, 0.02, 0.1, 0.39, 5]), max_size=300))
def test_a_constant_stays_constant_under_any_timing(steps_s):
    time_s = np.cumsum(steps_s)
    result = resample(time_s, np.full((len(time_s), 1), 3.0), 0, 200)
    assert result[~np.isnan(result)] == pytest.approx(3.0)
