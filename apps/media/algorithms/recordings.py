"""Reads video and audio, and rewrites them as MP4 that browsers play and that says nothing of where it was made."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from typing import IO, Any

import av
from av.container import InputContainer, OutputContainer
from PIL import Image

from apps.core.errors import AppError
from apps.core.geo import is_position
from apps.media.algorithms.clock import read_clock
from apps.media.algorithms.formats import MediaFormat
from apps.media.algorithms.limits import MAX_DURATION_S, MAX_VIDEO_PIXELS
from apps.media.algorithms.readings import Readings

MAX_PLAYED_SIDE = 1280
_ISO_6709 = re.compile(r"([+-]\d+(?:\.\d+)?)([+-]\d+(?:\.\d+)?)")
_DAMAGED = "This recording is damaged or cut off. Copy it again from where it came from."
_FRAME_TICK = Fraction(1, 90_000)
_SOUND_RATE = 48_000


@contextmanager
def _opened(file: IO[bytes], media_format: MediaFormat) -> Iterator[InputContainer]:
    file.seek(0)
    try:
        # A named demuxer and no protocols: a file cannot send FFmpeg to other files or to the network.
        options = {"protocol_whitelist": "none", "max_pixels": f"{MAX_VIDEO_PIXELS}"}
        with av.open(file, "r", format=media_format.decoder, options=options) as container:
            yield container
    except (av.FFmpegError, ValueError, OverflowError, StopIteration, OSError) as error:
        raise AppError(_DAMAGED) from error


def _streams(container: InputContainer) -> tuple[Any, Any]:
    """The picture and the sound, either of which may be None. Cover art is not a picture."""
    videos = [s for s in container.streams.video if not s.disposition & av.stream.Disposition.attached_pic]
    video, audio = (next((s for s in group if s.codec_context), None) for group in (videos, container.streams.audio))
    if video is None and audio is None:
        raise AppError(_DAMAGED)
    return video, audio


def read_recording(file: IO[bytes], media_format: MediaFormat) -> Readings:
    with _opened(file, media_format) as container:
        video, audio = _streams(container)
        duration_s = container.duration / av.time_base if container.duration else None
        if (duration_s or 0) > MAX_DURATION_S:
            raise AppError(f"This recording is longer than {MAX_DURATION_S // 3600} hours. Add a shorter part of it.")
        first = next(container.decode(video or audio))
        width = height = None
        if isinstance(first, av.VideoFrame):
            width, height = (first.height, first.width) if first.rotation % 180 else (first.width, first.height)
        tags = {key.lower().removeprefix("com.apple.quicktime."): text for key, text in container.metadata.items()}
    # FFmpeg joins the values of a repeated tag with semicolons.
    clock = read_clock(tags.get("creationdate")) or read_clock(tags.get("creation_time", "").split(";")[0])
    written = _ISO_6709.match(tags.get("location.iso6709") or tags.get("location") or "")
    position = (float(written[1]), float(written[2])) if written else None
    position = position if position and is_position(*position) else None
    filmed = video is not None and (position or {"make", "com.android.version"} & tags.keys())
    return Readings(width, height, duration_s, clock, position=position, origin="camera" if filmed else "unknown")


def poster_frame(file: IO[bytes], media_format: MediaFormat) -> Image.Image:
    """An upright frame from about a second in, since many clips start black."""
    with _opened(file, media_format) as container:
        frames = container.decode(_streams(container)[0])
        frame = next(frames)
        for _, frame in zip(range(24), frames, strict=False):  # noqa: B007
            pass
        return frame.to_image().rotate(frame.rotation, expand=True)


def write_playable(file: IO[bytes], media_format: MediaFormat, target: Path, turn_degrees: int = 0) -> None:
    """All is encoded afresh: tags, data tracks and messages inside the picture stream can each hold a position."""
    with (
        _opened(file, media_format) as container,
        av.open(f"{target}", "w", format="mp4", options={"movflags": "+faststart"}) as output,
    ):
        video, audio = _streams(container)
        picture = _PictureWriter(output, video, _shape(container, video, turn_degrees)) if video else None
        sound = output.add_stream("aac", rate=_SOUND_RATE, layout="stereo") if audio else None
        resampler = av.AudioResampler("fltp", "stereo", _SOUND_RATE)
        samples = 0
        for frame in container.decode(*(stream for stream in (video, audio) if stream)):
            if isinstance(frame, av.VideoFrame) and picture:
                picture.write(frame)
            elif isinstance(frame, av.AudioFrame) and sound:
                for part in resampler.resample(frame):
                    part.pts, part.time_base = samples, Fraction(1, _SOUND_RATE)
                    samples += part.samples
                    output.mux(sound.encode(part))
                if samples > MAX_DURATION_S * _SOUND_RATE:
                    break  # The file understated its length.
        for stream in (picture and picture.stream, sound):
            if stream:
                output.mux(stream.encode(None))


def _shape(container: InputContainer, video: Any, turn_degrees: int) -> tuple[int, int, int]:
    """The width and height to play at, and the clockwise turn that makes the frames upright."""
    first = next(container.decode(video))
    container.seek(0)
    turn = (turn_degrees - first.rotation) % 360
    width, height = first.width * float(video.sample_aspect_ratio or 1), first.height
    scale = min(1, MAX_PLAYED_SIDE / max(width, height))
    return max(2, round(width * scale / 2) * 2), max(2, round(height * scale / 2) * 2), turn


class _PictureWriter:
    def __init__(self, output: OutputContainer, source: Any, shape: tuple[int, int, int]) -> None:
        self.output, (self.width, self.height, turn) = output, shape
        options = {"preset": "veryfast", "crf": "24", "g": "60"}
        self.stream = output.add_stream("libx264", rate=source.guessed_rate or 30, options=options)
        encoder = self.stream.codec_context
        encoder.width, encoder.height, encoder.pix_fmt = self.width, self.height, "yuv420p"
        encoder.time_base = _FRAME_TICK
        self.stream.set_display_rotation(-turn)
        self.start_s: float | None = None
        self.last_tick = -1

    def write(self, frame: av.VideoFrame) -> None:
        time_s = frame.time or 0
        if self.start_s is None:
            self.start_s = time_s
        self.last_tick = max(self.last_tick + 1, round((time_s - self.start_s) / _FRAME_TICK))
        # Rebuilding the frame from its pixels leaves its side data behind.
        pixels = frame.reformat(self.width, self.height, "yuv420p").to_ndarray()
        clean = av.VideoFrame.from_ndarray(pixels, format="yuv420p")
        clean.pts, clean.time_base = self.last_tick, _FRAME_TICK
        self.output.mux(self.stream.encode(clean))
