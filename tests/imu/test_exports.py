"""The apps' exports, written here in their layouts from one known motion."""

import io
import json
import zipfile

import numpy as np
import pytest

from fitmotion.errors import InvalidInputError
from fitmotion.imu.read import parse_recording, read_recording
from tests.imu.test_read import ROWS, text

T, A, W = ROWS[:, :1], ROWS[:, 1:4], ROWS[:, 4:]
G, PULL = 9.80665, 0.9 * ROWS[:, 1:4]


def table(header, *columns):
    return text(np.hstack(columns), header)


def phyphox(name, unit, values):
    return table('"Time (s)",' + ",".join(f'"{name} {axis} ({unit})"' for axis in "xyz"), T, values)


def logger(values):
    return table("time,seconds_elapsed,z,y,x", 1.7e18 + T * 1e9, T, values[:, ::-1])


def axes(*prefixes):
    return ",".join(prefix + axis for prefix in prefixes for axis in "XYZ")


RECORD = {"timeSs": (1.6e12 + 1000 * T[:, 0]).tolist()} | {
    f"{name}{axis}s": column.tolist()
    for name, values in (("acc", -A / G), ("gyr", W))
    for axis, column in zip("XYZ", values.T, strict=True)
}
GYROSCOPE = phyphox("Gyroscope", "rad/s", W)
LINEAR = phyphox("Linear Acceleration", "m/s^2", A - PULL)
EXPORTS = {
    "phyphox": {
        "Accelerometer.csv": phyphox("Acceleration", "m/s^2", A)
        .replace(",", ";")
        .replace(".", ","),
        "Gyroscope.csv": GYROSCOPE,
        "Linear Acceleration.csv": LINEAR,
        "meta/time.csv": '"event","experiment time"\n"START",0',
        "__MACOSX/._Accelerometer.csv": "\0",
    },
    "Sensor Logger on Android": {
        "TotalAcceleration.csv": logger(A),
        "Accelerometer.csv": logger(A - PULL),
        "Gyroscope.csv": logger(W),
        "Magnetometer.csv": logger(9 * A),
        "Annotation.csv": "",
    },
    "Sensor Logger on iOS": {
        "Gravity.csv": logger(PULL),
        "Accelerometer.csv": logger(A - PULL),
        "Gyroscope.csv": logger(W),
    },
    "Sensor Logger on a watch": {
        "WristMotion.csv": table(
            "seconds_elapsed," + axes("rotationRate", "gravity", "acceleration"),
            T,
            W,
            PULL / G,
            (A - PULL) / G,
        )
    },
    "Physics Toolbox": {
        "a.csv": "\n"
        + table(f"time,{axes('gF', 'a', 'w')}", T, A / G, A - PULL, W).replace("\n", ",\n")
    },
    "WeChat": {"a.json": json.dumps(RECORD) + "\n"},
    "WeChat, laid out": {"a.json": "\ufeff\n" + json.dumps([RECORD], indent=1)},
}


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, each in files.items():
            archive.writestr(f"export/{name}", each)
    return content.getvalue()


@pytest.mark.parametrize("app", EXPORTS)
def test_an_export_reads_as_a_folder_and_as_a_zip_and_imports(app, tmp_path, fitmotion):
    folder = tmp_path / "gym/person/squat/export"
    zipfile.ZipFile(io.BytesIO(zipped(EXPORTS[app]))).extractall(folder.parent)
    for recording in (read_recording(folder), parse_recording(zipped(EXPORTS[app]))):
        assert recording.samples == pytest.approx(ROWS[:, 1:], abs=2e-3)
    assert "1 imported" in fitmotion("data", "import", tmp_path / "gym").stdout


REFUSED = {
    "only a gyroscope": GYROSCOPE,
    "no gravity, as this is linear": zipped({"Raw Data.csv": LINEAR}),
    "two recordings": zipped({"a.csv": text(), "b.csv": text()}),
    "for several": f"{json.dumps(RECORD)}\n" * 2,
    "may hold 200 files": zipped({f"{number}.csv": "" for number in range(201)}),
    "over the limit of 1 MB": zipped({"a.csv": "0" * 2_000_000}),
    "over the limit of 0 MB": zipped({"a.zip": zipped({"a.csv": text()})}),
    "zip cannot be read": zipped({"a.csv": text()})[:500],
    "nested too deeply": "[" * 100_000,
}


@pytest.mark.parametrize("cause", REFUSED)
def test_what_is_ambiguous_or_too_large_is_refused_with_its_cause(cause):
    content = REFUSED[cause]
    with pytest.raises(InvalidInputError, match=cause):
        parse_recording(content.encode() if isinstance(content, str) else content, "", 1_000_000)


def test_the_real_exports_have_their_known_lengths(datasets):
    lengths_s = {
        "phyphox-comma": 46.6,
        "physics-toolbox": 71.7,
        "sensor-logger-android": 8.4,
        "sensor-logger-watch": 31,
        "wechat-single-record": 19.9,
    }
    found = {name: read_recording(datasets / "app-exports" / name).duration_s for name in lengths_s}
    assert found == pytest.approx(lengths_s, abs=0.1)
