"""Web Push (RFC 8030, 8291 and 8292). The push service sees that and when something is sent, never what."""

import base64
import hashlib
import json
from datetime import timedelta
from urllib.parse import urlsplit

import requests
from django.db.models import QuerySet
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from apps.core.errors import AppError
from apps.core.models import Site
from apps.core.outbound import public_session
from apps.patients.links import open_links
from apps.patients.models import Link, Patient
from apps.patients.visibility import Audience, Role
from apps.reminiscence.agenda import DAY, Agenda, situation_of
from apps.reminiscence.algorithms.fitting import Occurrence, most_fitting
from apps.reminiscence.models import PushSettings, PushSubscription
from apps.reminiscence.telling import local_today

TIMEOUT_S = 5
MOST_FOR_A_LINK = 5
PAUSE_S = 120


def _text(raw: bytes) -> str:
    return base64.urlsafe_b64encode(raw).rstrip(b"=").decode()


def push_set(*, enabled: bool, contact: str) -> None:
    """The keys are made once, because every subscription is tied to them."""
    # Slow to import, and needed only here.
    from cryptography.hazmat.primitives import serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    settings = PushSettings.load()
    settings.enabled, settings.contact = enabled, contact
    if enabled and not settings.private_key:
        key = ec.generate_private_key(ec.SECP256R1())
        settings.private_key = _text(key.private_numbers().private_value.to_bytes(32))
        settings.public_key = _text(
            key.public_key().public_bytes(serialization.Encoding.X962, serialization.PublicFormat.UncompressedPoint)
        )
    settings.save()


def subscription_save(*, link: Link, details: str) -> None:
    if not PushSettings.load().enabled:
        raise AppError(_("An admin has not turned on notifications."))
    try:
        given = json.loads(details[:4000])
        endpoint, keys = given["endpoint"], {name: given["keys"][name] for name in ("p256dh", "auth")}
        usable = urlsplit(endpoint).scheme == "https" and [
            len(base64.urlsafe_b64decode(key + "==")) for key in keys.values()
        ] == [65, 16]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        usable = False
    if not usable:
        raise AppError(_("That is not a push subscription."))
    values = {"patient": link.patient, "link": link, "details": json.dumps({"endpoint": endpoint, "keys": keys})}
    PushSubscription.objects.update_or_create(
        endpoint_sha256=hashlib.sha256(endpoint.encode()).hexdigest(), defaults=values
    )
    newest = PushSubscription.objects.filter(link=link).order_by("-created_at").values_list("id", flat=True)
    PushSubscription.objects.filter(id__in=list(newest[MOST_FOR_A_LINK:])).delete()


def subscriptions_open() -> QuerySet[PushSubscription]:
    if not PushSettings.load().enabled or Site.load().paused:
        return PushSubscription.objects.none()
    return PushSubscription.objects.filter(link__in=open_links(), patient__memorial=False)


def reminders_push(*, patient: Patient) -> None:
    """Sends each phone the most fitting reminder that it has not had yet."""
    now = timezone.now()
    with translation.override(patient.language):
        waiting = Agenda(Audience(patient, Role.PERSON), local_today(patient) - DAY, 3).waiting()
    situation = situation_of(patient)
    for subscription in subscriptions_open().filter(patient=patient).exclude(not_before__gt=now):
        unsent = (due.occurrence for key, due in waiting.items() if key not in subscription.sent_keys)
        if best := most_fitting(unsent, situation, now):
            _send(subscription, best, waiting[best.key].text)


def _send(subscription: PushSubscription, occurrence: Occurrence, text: str) -> None:
    from pywebpush import WebPushException, webpush  # Slow to import.

    settings, now, response = PushSettings.load(), timezone.now(), None
    try:
        with public_session() as session:
            response = webpush(
                json.loads(subscription.details),
                json.dumps({"title": text, "key": occurrence.key}),
                vapid_private_key=settings.private_key,
                vapid_claims={"sub": f"mailto:{settings.contact}"},
                # A reminder that arrives after its time would mislead.
                ttl=int((occurrence.end - now).total_seconds()),
                headers={"Urgency": "high"},
                timeout=TIMEOUT_S,
                requests_session=session,
            )
    except WebPushException as error:
        response = error.response
    except (requests.RequestException, AppError, ValueError):
        pass
    status = response.status_code if isinstance(response, requests.Response) else 0
    row = PushSubscription.objects.filter(id=subscription.id)
    if status in (404, 410):
        row.delete()
    elif 200 <= status < 300:
        row.update(sent_keys=[*subscription.sent_keys[-50:], occurrence.key], not_before=None, problem="")
    else:
        asked = response.headers.get("Retry-After", "") if isinstance(response, requests.Response) else ""
        wait_s = min(int(asked[:6]), 3600) if asked.isdecimal() else PAUSE_S
        row.update(not_before=now + timedelta(seconds=wait_s), problem=f"HTTP {status}" if status else "no answer")
