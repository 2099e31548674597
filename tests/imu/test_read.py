import numpy as np
import pytest

from fitmotion.errors import InvalidInputError, TooLargeError
from fitmotion.imu import read
from fitmotion.imu.read import parse_recording, plain_csv, read_recording
from tests.motion import GRAVITY, joined, raises

HEADER = "time_s,ax,ay,az,gx,gy,gz"
TIME = np.arange(400)[:, None] / 50
ROWS = np.hstack([TIME, joined(raises(4)), np.tile(np.sin(np.pi * TIME), 3) * 2]).round(3)


def text(rows=ROWS, header=HEADER):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)]) + "\n"


def changed(change):
    rows = ROWS.copy()
    change(rows)
    return text(rows)


SAME = {
    "bom": "\ufeff" + text(),
    "crlf": text().replace("\n", "\r\n"),
    "semicolons and decimal commas": text().replace(",", ";").replace(".", ","),
    "tabs": text().replace(",", "\t"),
    "upper case and spaces": text().upper().replace(",", ", "),
    "quoted": '"' + text().replace(",", '","').replace("\n", '"\n"')[:-1],
    "title and empty rows": "Monday, legs\n\n" + text().replace("\n", "\n,,,,,,\n\n", 3),
    "other order": text(ROWS[:, ::-1], ",".join(HEADER.split(",")[::-1])),
    "another column": text().replace("\n", ",note\n"),
    "trailing separator": text().replace("\n", ",\n"),
    "another origin": text(ROWS + np.eye(7)[0] * 1024),
}


@pytest.mark.parametrize("form", SAME)
def test_a_file_as_people_save_it_reads_like_a_clean_one(form):
    clean = parse_recording(text().encode()).samples
    assert clean == pytest.approx(ROWS[:, 1:], abs=1e-3)
    assert parse_recording(SAME[form].encode()).samples == pytest.approx(clean, abs=1e-4)


def test_the_gyroscope_may_be_absent_or_empty():
    absent = text(ROWS[:, :4], "time_s,ax,ay,az")
    empty = absent.replace("\n", ",,,\n").replace("az,,,", "az,gx,gy,gz")
    for content in (absent, empty):
        assert np.isnan(parse_recording(content.encode()).samples[:, 3:]).all()


def scaled(time=1.0, acceleration=1.0, turning=1.0):
    return text(ROWS * ([time] + [acceleration] * 3 + [turning] * 3))


REFUSED = {
    "the file is empty": "",
    "has no time_s,ax,ay,az": "a,b",
    "time_s: line 2 has '#DIV/0!'": f"{HEADER}\n#DIV/0!,1,2,3,4,5,6",
    "has no az": text(ROWS[:, :3], "time_s,ax,ay"),
    "no rows": HEADER,
    "gyroscope: needs 3 columns; this file has 2": text(ROWS[:, :6], HEADER[:-3]),
    "ax: the header has this column more than once": text(header=f"{HEADER},AX"),
    "ay: line 3 has 'oops'": f"{HEADER}\n0,1,2,3,4,5,6\n1,1,oops,3,4,5,6",
    "gx: line 2 has 4 cells": f"{HEADER}\n0,1,2,3",
    "with decimal commas, separate by semicolons": text().replace(".", ","),
    "accelerometer: reading 8 is NaN": changed(lambda rows: rows.__setitem__((7, 2), np.nan)),
    "gyroscope: reading 8 is NaN": changed(lambda rows: rows.__setitem__((7, 5), np.inf)),
    "time runs backwards at reading 10": changed(lambda rows: rows.__setitem__((9, 0), 0)),
    "too short": text(ROWS[:100]),
    "too slow": text(ROWS[::10]),
    "the limit is 6": scaled(time=1e6),
    "look like g": scaled(acceleration=1 / GRAVITY),
    "smaller unit": scaled(acceleration=GRAVITY),
    "degrees a second": scaled(turning=57.3),
    "no gravity": text(ROWS - np.r_[0, ROWS[:, 1:4].mean(axis=0), 0, 0, 0]),
    "swapped": text(ROWS[:, [0, 4, 5, 6, 1, 2, 3]]),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_bad_input_is_refused_with_its_cause(cause):
    with pytest.raises(InvalidInputError, match=cause):
        parse_recording(REFUSED[cause].encode())


def test_other_encodings_are_refused_with_advice():
    with pytest.raises(InvalidInputError, match="UTF-8"):
        parse_recording(text().encode("utf-16"))


def test_a_file_past_the_limit_is_refused(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(read.LARGEST_FILE_BYTES + 1)
    with pytest.raises(TooLargeError, match="400 MB"):
        read_recording(tmp_path / "huge.csv")


def test_a_recording_with_gaps_is_written_and_read_back(sample):
    again = parse_recording(plain_csv(sample)).samples
    assert again == pytest.approx(sample.samples, abs=1e-4, nan_ok=True)
