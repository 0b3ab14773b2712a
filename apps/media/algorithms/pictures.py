"""Opens pictures within limits and makes upright JPEG copies that carry nothing but pixels."""

import io
import struct
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import IO

import pillow_heif
from PIL import ExifTags, Image, ImageCms

from apps.core.errors import AppError
from apps.media.algorithms.formats import MediaFormat
from apps.media.algorithms.limits import MAX_JPEG_PIXELS, MAX_PIXELS

pillow_heif.register_heif_opener()
Image.MAX_IMAGE_PIXELS = MAX_JPEG_PIXELS
warnings.filterwarnings("ignore", module=r"PIL\.")  # Pillow warns of each odd tag, and then copes.

JPEG_QUALITY = 84
_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_TOO_MANY_PIXELS = "This picture has more than {} megapixels. Save a smaller copy and add that."


@contextmanager
def decoding() -> Iterator[None]:
    """Turns the many ways in which Pillow reports a broken file into one refusal."""
    try:
        yield
    except Image.DecompressionBombError as error:
        raise AppError(_TOO_MANY_PIXELS.format(MAX_JPEG_PIXELS // 10**6)) from error
    except (OSError, ValueError, SyntaxError, EOFError, TypeError, LookupError, RuntimeError, struct.error) as error:
        raise AppError("This picture is damaged or cut off. Copy it again from where it came from.") from error


def open_picture(file: IO[bytes], media_format: MediaFormat) -> Image.Image:
    """Reads the header only."""
    file.seek(0)
    with decoding():
        image = Image.open(file, formats=[media_format.decoder])
    limit = MAX_JPEG_PIXELS if media_format.name == "jpeg" else MAX_PIXELS
    if image.width * image.height > limit:
        raise AppError(_TOO_MANY_PIXELS.format(limit // 10**6))
    return image


def stored_exif(image: Image.Image) -> Image.Exif:
    with suppress(AppError), decoding():
        exif = image.getexif()
        dict(exif)  # Tags are parsed lazily; broken ones must fail here.
        return exif
    return Image.Exif()


def orientation_of(image: Image.Image) -> int:
    """The EXIF orientation that is still to be applied. The HEIC and TIFF decoders apply it themselves."""
    if image.format in ("HEIF", "TIFF"):
        return 1
    orientation = stored_exif(image).get(ExifTags.Base.Orientation)
    return orientation if orientation in _UPRIGHT else 1


def check_whole(file: IO[bytes], media_format: MediaFormat) -> None:
    """Refuses a picture that was cut off, decoding it only if its ending leaves a doubt."""
    file.seek(max(0, file.seek(0, io.SEEK_END) - 12))
    ending = {"jpeg": b"\xff\xd9", "png": b"IEND\xaeB`\x82"}.get(media_format.name)
    if ending and file.read().endswith(ending):
        return
    if media_format.name in ("heic", "avif") and _boxes_fill(file):
        return
    image = open_picture(file, media_format)
    with decoding():
        image.draft(None, (1, 1))
        image.load()


def _boxes_fill(file: IO[bytes]) -> bool:
    size, position = file.seek(0, io.SEEK_END), 0
    for _ in range(16):
        file.seek(position)
        header = file.read(16)
        length = int.from_bytes(header[:4])
        position += int.from_bytes(header[8:]) if length == 1 else length
        if position >= size:
            break
    return position == size


def picture_copies(image: Image.Image, longest_sides: Sequence[int], turn_degrees: int = 0) -> list[bytes]:
    """A JPEG for each size from one decoding, upright and then turned clockwise. Give the largest size first."""
    orientation, profile = orientation_of(image), image.info.get("icc_profile")
    copies = []
    with decoding():
        if image.format in ("JPEG", "MPO"):
            image.draft(None, _fitted(image.size, longest_sides[0]))
        image = _opaque(image)
        for side in longest_sides:
            image = image.resize(_fitted(image.size, side), Image.Resampling.HAMMING, reducing_gap=2)
            shown = _in_srgb(image, profile)
            if orientation in _UPRIGHT:
                shown = shown.transpose(_UPRIGHT[orientation])
            shown = shown.rotate(-turn_degrees, expand=True)
            shown.info = {}  # Pillow would carry comments over, and a comment can hold anything.
            buffer = io.BytesIO()
            shown.save(buffer, "JPEG", quality=JPEG_QUALITY)
            copies.append(buffer.getvalue())
    return copies


def _fitted(size: tuple[int, int], longest_side: int) -> tuple[int, int]:
    scale = min(1, longest_side / max(size))
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def _opaque(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I;16"):  # Scanners write 16-bit grey, which a plain conversion clips to white.
        return image.convert("I").point(lambda level: level / 257).convert("RGB")
    if image.has_transparency_data:
        return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA")).convert("RGB")
    return image if image.mode == "RGB" else image.convert("RGB")


def _in_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    """Phones shoot in wide colour, which looks washed out once the profile is dropped."""
    transform = _srgb_transform(profile) if profile else None
    return (transform and ImageCms.applyTransform(image, transform)) or image


@lru_cache(maxsize=8)
def _srgb_transform(profile: bytes) -> ImageCms.ImageCmsTransform | None:
    try:
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        if (source.profile.profile_description or "").startswith("sRGB"):
            return None
        return ImageCms.buildTransform(source, ImageCms.createProfile("sRGB"), "RGB", "RGB")
    except (OSError, ValueError, ImageCms.PyCMSError):
        return None
