from apps.core.errors import AppError
from apps.media.copies import copy_bytes
from apps.media.models import Media


def picture_bytes(media: Media | None, size: str = "large") -> bytes | None:
    """A copy with no location in it. A damaged picture does not stop its message."""
    try:
        return copy_bytes(media, size) if media else None
    except AppError:
        return None
