import io

import av
import pytest
from PIL import Image

from apps.media.algorithms.facts import read_facts
from apps.media.algorithms.pictures import open_picture, picture_copies
from apps.media.algorithms.recordings import poster_frame, write_playable
from tests.media.samples import photo, recording, red_corner, scene


def copies(file, sides=(48,), turn=0):
    return picture_copies(open_picture(file, read_facts(file, "a").format), sides, turn)


@pytest.mark.parametrize("kind", ["JPEG", "HEIF", "PNG", "TIFF", "WEBP", "AVIF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_every_orientation_is_applied_exactly_once(kind, orientation):
    file = photo(orientation=orientation, kind=kind)
    facts = read_facts(file, "a")
    large, small = (Image.open(io.BytesIO(copy)) for copy in copies(file, (200, 48)))
    assert [(facts.width, facts.height), large.size, small.size] == [(96, 64), (96, 64), (48, 32)]
    assert red_corner(large) == red_corner(small) == ["top left"]
    assert not large.getexif()


def test_a_carers_turn_comes_on_top_of_the_cameras():
    assert red_corner(Image.open(io.BytesIO(copies(photo(orientation=6), turn=90)[0]))) == ["top right"]


def test_a_copy_carries_no_tags_comments_or_trailer():
    file = io.BytesIO()
    scene().save(file, "JPEG", exif=Image.open(photo(position=(1, 2))).getexif(), comment="SECRET", xmp=b"SECRET")
    file.write(b"SECRET")
    [copy] = copies(file, (500,))
    assert b"SECRET" not in copy
    assert b"Exif" not in copy


@pytest.mark.parametrize(("mode", "colour", "grey"), [("I;16", 32_896, 128), ("RGBA", (0, 0, 0, 0), 255)])
def test_deep_and_transparent_pictures_keep_their_look(mode, colour, grey):
    file = io.BytesIO()
    Image.new(mode, (20, 20), colour).save(file, "PNG")
    assert Image.open(io.BytesIO(copies(file)[0])).getpixel((5, 5)) == pytest.approx((grey,) * 3, abs=2)


@pytest.mark.parametrize(
    ("container", "video", "audio"),
    [
        ("mov", "libx264", "aac"),
        ("avi", "mpeg4", None),
        ("webm", "libvpx", "libopus"),
        ("webm", None, "libopus"),
        ("ogg", None, "libopus"),
        ("mp3", None, "libmp3lame"),
        ("wav", None, "pcm_s16le"),
    ],
)
def test_recordings_become_playable_and_lose_their_tags(container, video, audio, tmp_path):
    file = recording(container, video=video, audio=audio, tags={"location": "+35.6800+139.7600/", "title": "SECRET"})
    assert b"SECRET" in file.getvalue()
    facts, target = read_facts(file, "a"), tmp_path / "copy.mp4"
    assert facts.format.kind == ("video" if video else "audio")
    write_playable(file, facts.format, target)
    assert b"SECRET" not in target.read_bytes()
    with av.open(target) as copy:
        assert [s.codec_context.name for s in copy.streams] == ["h264"] * bool(video) + ["aac"] * bool(audio)
        assert copy.duration / av.time_base == pytest.approx(1, abs=0.15)
        assert not any("location" in key for key in copy.metadata)


def test_an_upright_phone_video_stays_upright(tmp_path):
    file, target = recording(rotation=-90), tmp_path / "copy.mp4"
    media_format = read_facts(file, "a").format
    write_playable(file, media_format, target)
    assert red_corner(poster_frame(file, media_format)) == ["top right"]
    assert red_corner(poster_frame(io.BytesIO(target.read_bytes()), media_format)) == ["top right"]
