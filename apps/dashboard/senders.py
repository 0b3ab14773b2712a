"""Who may send the server a large request. Each view still decides what they may do with it."""

from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.sessions.backends.db import SessionStore
from django.http import HttpRequest

from apps.core.tokens import row_in_token
from apps.ingestion.live.devices import secret_in_header
from apps.ingestion.models import Device
from apps.patients.api_tokens import valid_api_tokens
from apps.patients.links import SCREEN_COOKIE, open_links

PATH_PARTS = 5  # No secret stands deeper in a path.


def is_known_sender(request: HttpRequest) -> bool:
    request.session = SessionStore(request.COOKIES.get(settings.SESSION_COOKIE_NAME))
    secrets = [secret_in_header(request), request.COOKIES.get(SCREEN_COOKIE, ""), *request.path.split("/")[:PATH_PARTS]]
    holders = {
        "link": open_links(),
        "device": Device.objects.filter(revoked_at=None),
        "api": valid_api_tokens(),
    }
    return get_user(request).is_authenticated or any(
        row_in_token(purpose, secret, rows) for purpose, rows in holders.items() for secret in secrets
    )
