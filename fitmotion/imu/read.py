"""Recordings from a file, a folder or a zip, and back.

Every command and page reads through here.
"""

import io
import zipfile
import zlib
from collections.abc import Callable, Mapping
from functools import partial
from itertools import islice
from pathlib import Path, PurePath
from typing import TypeVar

import numpy as np

from fitmotion.errors import InvalidInputError, TooLargeError, naming
from fitmotion.files import check_size, is_clutter, is_json, read_bytes
from fitmotion.imu.recording import NO_STREAM, Recording, Stream
from fitmotion.imu.resample import RATE_HZ
from fitmotion.imu.sensors import PLAIN, Kind, Sensors, sensors_in
from fitmotion.imu.wechat import lone_recording

LARGEST_FILE_BYTES = 400_000_000
"""Three hours of both sensors at 400 Hz take about 300 MB. It holds for all of a folder or zip."""
MOST_FILES = 200
SUFFIXES = (".csv", ".tsv", ".txt", ".json", ".jsonl", ".zip")

Entry = TypeVar("Entry")
Files = Mapping[PurePath, Callable[[], bytes]]


def read_recording(path: Path) -> Recording:
    if not path.is_dir():
        return parse_recording(read_bytes(path, LARGEST_FILE_BYTES), path.name)
    found = _counted(list(islice(path.rglob("*"), MOST_FILES + 1)))
    files = [each for each in found if each.is_file() and _wanted(each.relative_to(path))]
    check_size(sum(each.stat().st_size for each in files), LARGEST_FILE_BYTES)
    return _from_export(
        {each.relative_to(path): partial(read_bytes, each, LARGEST_FILE_BYTES) for each in files},
        LARGEST_FILE_BYTES,
    )


def parse_recording(
    content: bytes, name: str = "", largest_bytes: int = LARGEST_FILE_BYTES
) -> Recording:
    """Read one file's content. A zip may unpack to `largest_bytes`."""
    if not content or content.isspace():
        raise InvalidInputError("the file is empty")
    if content.startswith(b"PK\x03\x04"):
        return _from_zip(content, largest_bytes)
    if is_json(content):
        return lone_recording(content)
    return _merged(sensors_in(content, PurePath(name).stem, alone=True))


def _from_zip(content: bytes, largest_bytes: int) -> Recording:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if any(name.startswith("xl/") for name in archive.namelist()):
                raise InvalidInputError("this is an Excel file; export or save it as CSV")
            members = [
                each for each in _counted(archive.infolist()) if _wanted(PurePath(each.filename))
            ]
            # No member is read past its declared size, and a zip inside a zip is not opened.
            check_size(sum(each.file_size for each in members), largest_bytes)
            files = {PurePath(each.filename): partial(_unzipped, archive, each) for each in members}
            return _from_export(files, 0)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise InvalidInputError(f"the zip cannot be read: {str(error)[:100]}") from error


def _unzipped(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InvalidInputError("the zip needs the usual compression, which is deflate")
    with archive.open(member) as file:
        return file.read(member.file_size)


def _from_export(files: Files, largest_zip_bytes: int) -> Recording:
    if len(files) == 1:
        ((name, read),) = files.items()
        return parse_recording(read(), name.name, largest_zip_bytes)
    sensors: Sensors = {}
    holders: dict[Kind, PurePath] = {}
    for name in sorted(each for each in files if each.suffix.lower() in SUFFIXES[:3]):
        with naming(name):
            found = sensors_in(files[name](), name.stem, alone=False)
        for kind, stream in found.items():
            if holders.setdefault(kind, name) != name:
                raise InvalidInputError(
                    f"{holders[kind]} and {name} are two recordings of one sensor; give one file, "
                    "or a folder with one recording"
                )
            sensors[kind] = stream
    return _merged(sensors)


def _merged(sensors: Sensors) -> Recording:
    if "accelerometer" in sensors:
        accelerometer = sensors["accelerometer"]()
    elif sensors.keys() >= {"linear", "gravity"}:
        linear, gravity = sensors["linear"](), sensors["gravity"]()
        if not len(gravity.time_s):
            raise InvalidInputError("accelerometer: no gravity; its columns are empty")
        pull = [np.interp(linear.time_s, gravity.time_s, axis) for axis in gravity.xyz.T]
        accelerometer = Stream(linear.time_s, linear.xyz + np.column_stack(pull))
    elif "linear" in sensors:
        raise InvalidInputError(
            "accelerometer: no gravity, as this is linear acceleration; "
            "record acceleration with g, "
            "or give the whole export, with its total acceleration or gravity"
        )
    else:
        held = f"only a {' and '.join(sensors)}" if sensors else "no sensor that we know"
        raise InvalidInputError(f"accelerometer: there is none; this holds {held}")
    return Recording.from_streams(
        accelerometer, sensors["gyroscope"]() if "gyroscope" in sensors else NO_STREAM
    )


def _wanted(path: PurePath) -> bool:
    return path.suffix.lower() in SUFFIXES and not any(map(is_clutter, path.parts))


def _counted(entries: list[Entry]) -> list[Entry]:
    if len(entries) > MOST_FILES:
        raise TooLargeError(f"an export may hold {MOST_FILES} files; give one recording's folder")
    return entries


def plain_csv(recording: Recording, digits: int = 9) -> bytes:
    """Return the recording as a plain CSV file, with no rows in gaps. 9 digits lose nothing."""
    samples = recording.samples
    names = PLAIN[: 4 if np.isnan(samples[:, 3]).all() else 7]
    rows = np.column_stack([np.arange(len(samples)) / RATE_HZ, samples])[:, : len(names)]
    text = io.BytesIO()
    formats = ["%.2f"] + [f"%.{digits}g"] * (len(names) - 1)
    np.savetxt(text, rows[~np.isnan(rows[:, 1])], formats, ",", header=",".join(names), comments="")
    return text.getvalue().replace(b"nan", b"")
