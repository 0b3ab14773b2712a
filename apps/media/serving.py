"""The one way that a media file leaves the server."""

import re
from pathlib import PurePath
from uuid import UUID

from django.core.files.storage import default_storage
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, HttpResponseBase, HttpResponseNotModified
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header

from apps.core.errors import AppError
from apps.media.algorithms.formats import FORMATS
from apps.media.copies import copy_ensure, play_state
from apps.media.models import Media, Size
from apps.patients.visibility import Audience, Role, visible

ORIGINAL = "original"
MAX_RANGE_BYTES = 8 * 2**20  # Players ask for "the rest", and ask again when they need more.
_HEADERS = {
    # Opened in a tab of its own, the file still cannot run anything or reach the site's cookies.
    "Content-Security-Policy": "default-src 'none'; sandbox",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    # Browsers keep the bytes but ask each time, so hiding a picture or revoking a link holds at once.
    "Cache-Control": "private, no-cache",
    "Accept-Ranges": "bytes",
}


def media_response(request: HttpRequest, *, audience: Audience, media_id: UUID, size: str) -> HttpResponseBase:
    """`size` is thumb, large or play; carers may also have the original, which may hold a position."""
    media = get_object_or_404(visible(Media.objects.all(), audience), id=media_id)
    is_carer = audience.role == Role.CARER
    if size not in Size.values and not (size == ORIGINAL and is_carer):
        raise Http404
    if request.headers.get("If-None-Match") == _tag(media, size):
        return HttpResponseNotModified(headers={**_HEADERS, "ETag": _tag(media, size)})
    if size == Size.PLAY and play_state(media) != "ready":
        return HttpResponse(status=503, headers={"Retry-After": "10"})
    try:
        if size != ORIGINAL:
            content_type = f"{media.kind}/mp4" if size == Size.PLAY else "image/jpeg"
            return _send(request, f"{copy_ensure(media, size).file}", content_type, _tag(media, size))
        response = _send(request, f"{media.file}", FORMATS[media.format].content_type, _tag(media, size))
    except (AppError, FileNotFoundError) as error:
        raise Http404 from error
    # Saved under the name that it came with, a picture called "a.html" would open as a page.
    name = f"{PurePath(media.name).stem or media.id}.{FORMATS[media.format].extension}"
    response["Content-Disposition"] = content_disposition_header(True, name) or ""
    return response


def _tag(media: Media, size: str) -> str:
    return f'"{media.id.hex}-{size}-{media.rotation}"'


def _send(request: HttpRequest, path: str, content_type: str, tag: str) -> HttpResponseBase:
    if not path:
        raise FileNotFoundError
    file, headers = default_storage.open(path), {**_HEADERS, "ETag": tag}
    asked = re.fullmatch(r"bytes=(\d{0,18})-(\d{0,18})", request.headers.get("Range", ""))
    if not asked or not any(asked.groups()) or request.headers.get("If-Range", tag) != tag:
        return FileResponse(file, content_type=content_type, headers=headers)
    with file:
        first = int(asked[1]) if asked[1] else max(0, file.size - int(asked[2]))
        last = min(int(asked[2]) if all(asked.groups()) else file.size, file.size - 1, first + MAX_RANGE_BYTES - 1)
        if first > last:
            return HttpResponse(status=416, headers={**headers, "Content-Range": f"bytes */{file.size}"})
        file.seek(first)
        headers["Content-Range"] = f"bytes {first}-{last}/{file.size}"
        return HttpResponse(file.read(last - first + 1), content_type, status=206, headers=headers)
