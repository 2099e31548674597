"""Frames from an MP4 or WebM clip, upright and at 20 a second."""

from collections.abc import Iterator
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from fitmotion.errors import InvalidInputError, TooLargeError, needing

RATE_HZ = 20
LARGEST_FILE_BYTES = 500_000_000
LONGEST_S = 600
MOST_PIXELS = 4096 * 2304
_PROBING = {"max_pixels": str(4 * MOST_PIXELS)}
"""Loose enough for an 8K clip to be opened, and so be told why it is refused."""
_MOST_DECODED_FRAMES = 240 * LONGEST_S

Frames = NDArray[np.uint8]
"""(frames, size, size, RGB)."""


def container_of(start: bytes) -> str | None:
    """Name the demuxer by a file's first bytes. Left to guess, FFmpeg would follow playlists."""
    if start[4:8] == b"ftyp":
        return "mp4"
    return "matroska" if start[:4] == b"\x1a\x45\xdf\xa3" else None


def decode_frames(file: IO[bytes], size: int) -> Iterator[Frames]:
    """Yield one (size, size, RGB) frame for each twentieth of a second: the latest one by then."""
    with needing("video"):
        import av

    container = container_of(file.read(12))
    if container is None:
        raise InvalidInputError("not an MP4, MOV or WebM video")
    file.seek(0)
    try:
        with av.open(file, "r", format=container, options=_PROBING) as clip:
            if not clip.streams.video or clip.streams.video[0].codec_context is None:
                raise InvalidInputError("the file holds no video that can be decoded")
            stream = clip.streams.video[0]
            _check_limits(stream.width * stream.height, (clip.duration or 0) / av.time_base)
            stream.codec_context.options = {"max_pixels": str(MOST_PIXELS)}
            yield from _thinned(clip.decode(stream), size)
    except av.FFmpegError as error:
        raise InvalidInputError(f"the video is corrupt: {error.strerror}") from error


def _thinned(decoded: Iterator[Any], size: int) -> Iterator[Frames]:
    first_s, latest, given = None, None, 0
    for count, frame in enumerate(decoded):
        if frame.time is None or count > _MOST_DECODED_FRAMES:
            raise InvalidInputError("the video's frames have no times, or come too fast")
        first_s = frame.time if first_s is None else first_s
        _check_limits(frame.width * frame.height, frame.time - first_s)
        # The millisecond allows for containers that round their times.
        while latest is not None and given / RATE_HZ < frame.time - first_s - 1e-3:
            yield _upright(latest, size)
            given += 1
        latest = frame
    if latest is None or first_s is None:
        raise InvalidInputError("the video has no frames")
    if given / RATE_HZ < latest.time - first_s + 1e-3:
        yield _upright(latest, size)


def _upright(frame: Any, size: int) -> Frames:
    pixels = frame.to_ndarray(width=size, height=size, format="rgb24", interpolation="AREA")
    return np.rot90(pixels, round(frame.rotation / 90))


def _check_limits(pixels: int, duration_s: float) -> None:
    if pixels > MOST_PIXELS:
        raise TooLargeError("the video's frames are over the limit of 4096x2304")
    if duration_s > LONGEST_S:
        raise TooLargeError(f"the video is over the limit of {LONGEST_S // 60} minutes")
