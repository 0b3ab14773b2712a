"""Small photos and recordings, made on the spot."""

import io
from fractions import Fraction

import av
import numpy as np
import pillow_heif
from PIL import ExifTags, Image
from PIL.ExifTags import GPS, Base

pillow_heif.register_heif_opener()

RED, BLUE = (220, 20, 20), (20, 20, 220)
# How a camera held each way stores an upright scene.
_STORED = {2: "FLIP_LEFT_RIGHT", 3: "ROTATE_180", 4: "FLIP_TOP_BOTTOM", 5: "TRANSPOSE", 6: "ROTATE_90"}
_STORED |= {7: "TRANSVERSE", 8: "ROTATE_270"}


def scene(size=(96, 64), colour=BLUE):
    """A field of colour with a red top left corner."""
    image = Image.new("RGB", size, colour)
    image.paste(RED, (0, 0, size[0] // 2, size[1] // 2))
    return image


def red_corner(image):
    xs, ys = {"left": image.width // 4, "right": image.width * 3 // 4}, {"top": 1, "bottom": 3}
    corners = {f"{v} {h}": (x, image.height * y // 4) for h, x in xs.items() for v, y in ys.items()}
    return [name for name, point in corners.items() if image.convert("RGB").getpixel(point)[0] > 150]


def photo(taken=None, offset=None, position=None, *, gps=None, tags=None, orientation=1, kind="JPEG", **looks):
    exif, image = Image.Exif(), scene(**looks)
    exif.update(tags or {})
    if orientation != 1:
        exif[Base.Orientation] = orientation
        image = image.transpose(Image.Transpose[_STORED[orientation]])
    details = {Base.DateTimeOriginal: taken, Base.OffsetTimeOriginal: offset}
    if taken:
        exif[ExifTags.IFD.Exif] = {tag: value for tag, value in details.items() if value}
    gps = dict(gps or {})
    if position:
        lat, lon = position
        gps |= {GPS.GPSLatitudeRef: "NS"[lat < 0], GPS.GPSLatitude: (0.0, abs(lat) * 60, 0.0)}
        gps |= {GPS.GPSLongitudeRef: "EW"[lon < 0], GPS.GPSLongitude: (0.0, abs(lon) * 60, 0.0)}
    if gps:
        exif[ExifTags.IFD.GPSInfo] = gps
    file = io.BytesIO()
    image.save(file, kind, exif=exif.tobytes())
    file.seek(0)
    return file


def recording(container="mp4", *, video="libx264", audio="aac", tags=None, rotation=0, seconds=1):
    file = io.BytesIO()
    options = {"movflags": "use_metadata_tags"} if container in ("mp4", "mov") else {}
    with av.open(file, "w", format=container, options=options) as output:
        output.metadata.update(tags or {})
        picture = video and output.add_stream(video, rate=25, width=96, height=64, pix_fmt="yuv420p")
        sound = audio and output.add_stream(audio, rate=48_000, layout="mono")
        if picture:
            picture.set_display_rotation(rotation)
            for index in range(25 * seconds):
                frame = av.VideoFrame.from_image(scene())
                frame.pts, frame.time_base = index, Fraction(1, 25)
                output.mux(picture.encode(frame))
            output.mux(picture.encode(None))
        if sound:
            wave = np.sin(np.arange(48_000 * seconds, dtype=np.float32) / 20)[None] / 2
            tone = av.AudioFrame.from_ndarray(wave, format="fltp", layout="mono")
            tone.sample_rate, tone.pts = 48_000, 0
            output.mux(sound.encode(tone) + sound.encode(None))
    file.seek(0)
    return file
