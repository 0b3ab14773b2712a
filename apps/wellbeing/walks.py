"""Unusual walks: finding them, telling carers, holding their outings back, and learning that one was fine."""

from datetime import UTC, datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet, Sum
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.dateformat import format as format_date
from django.utils.translation import gettext as _

from apps.core.geo import distance_m
from apps.core.jobs import job_enqueue
from apps.events.claims import Author, claims_add, claims_withdraw
from apps.events.models import Claim, ClaimKind, Event
from apps.ingestion.changes import moment
from apps.ingestion.live.resting import RESTING_DETECTED_AFTER_S
from apps.ingestion.models import TrackDay
from apps.ingestion.tracks import track_read
from apps.patients.models import Notice, Patient
from apps.patients.notices import notice_raise
from apps.wellbeing.algorithms.concerns import Concern, find_concerns
from apps.wellbeing.algorithms.ways import Ways, followed_lines
from apps.wellbeing.models import KnownWays, Route, UnusualWalk
from apps.wellbeing.routes import REMEMBERED, fixes_by_day, learning_request, route_save, ways_learn, ways_of

CHANNEL = "wellbeing"
WATCHED = timedelta(hours=3)
NEWS_FOR = timedelta(hours=6)
SAME_EPISODE = timedelta(hours=1)
LONGEST_OUTING = timedelta(hours=12)
MARGIN = timedelta(minutes=10)
USUAL_LAPS_WITHIN_M = 300
# Longer than a resting phone's stay lags behind, and shorter than a walk takes to become unusual.
SEEN_AT_HOME_WITHIN = timedelta(seconds=RESTING_DETECTED_AFTER_S + 60)
AT_HOME_EVERY_S = 600


def watches_request(*, patient_ids: QuerySet[Any]) -> None:
    """A job for each person with new fixes, so that other quick work can run in between."""
    now = timezone.now()
    days = TrackDay.objects.filter(patient__in=patient_ids, day__gte=(now - WATCHED).date())
    counts = dict(days.values_list("patient").annotate(Sum("count")).order_by())
    watched = dict(KnownWays.objects.values_list("patient", "watched_fixes"))
    stays = Event.objects.filter(patient__in=patient_ids, end__gt=now - SEEN_AT_HOME_WITHIN)
    at_home = set(stays.filter(is_background=True, is_ongoing=True).values_list("patient", flat=True))
    for patient_id in patient_ids:
        if counts.get(patient_id, 0) != watched.get(patient_id):
            wait_s = AT_HOME_EVERY_S if patient_id in at_home and patient_id in watched else 0
            job_enqueue("wellbeing.watch_walk", patient_id=patient_id, delay_s=wait_s)


def walk_watch(*, patient: Patient) -> None:
    """Reads the last hours of the track itself, so that it never waits for the diary or for an import."""
    now, known = timezone.now(), KnownWays.objects.filter(patient=patient).first()
    if known is None:
        learning_request(patient)
        known = KnownWays.objects.get_or_create(patient=patient)[0]
    count = sum(fixes_by_day(patient, now - WATCHED).values())
    if count != known.watched_fixes:
        _look(patient, ways_of(known), now - WATCHED, now)
        KnownWays.objects.filter(id=known.id).update(watched_fixes=count)


def outings_check(*, patient: Patient) -> None:
    """Looks through the days whose fixes changed, and holds whatever has joined an unusual outing since."""
    for walk in UnusualWalk.objects.filter(patient=patient, was_fine=True, end__gt=timezone.now() - WATCHED):
        if Route.objects.filter(walk=walk).exists():
            _route_from(walk)  # It may have gone on since it was called fine.
    known, since = ways_learn(patient=patient), timezone.now() - REMEMBERED
    days = fixes_by_day(patient, since)
    changed = [day for day in days.keys() | known.checked_days.keys() if days.get(day) != known.checked_days.get(day)]
    ways = ways_of(known) if changed else None
    for day in sorted(changed):
        midnight = datetime.fromisoformat(day).replace(tzinfo=UTC)
        _look(patient, ways, midnight - WATCHED, midnight + timedelta(days=1) + WATCHED)
        if days.get(day, 0) < known.checked_days.get(day, 0) and midnight > since:
            _forget_unfounded(patient, midnight)
    if changed:
        KnownWays.objects.filter(id=known.id).update(checked_days=days)
    recent = datetime.fromisoformat(min(changed, default=max(days, default="9999-01-01"))).replace(tzinfo=UTC)
    for walk in UnusualWalk.objects.filter(patient=patient, was_fine=False, end__gt=recent - timedelta(days=2)):
        _hold(walk)


def _look(patient: Patient, ways: Ways | None, start: datetime, end: datetime) -> None:
    for concern in find_concerns(track_read(patient, start, end), ways):
        _walk_record(patient, concern)


@transaction.atomic
def _walk_record(patient: Patient, concern: Concern) -> None:
    Patient.objects.select_for_update(no_key=True).get(id=patient.id)  # Two jobs may see the same walk at once.
    start, end, walks = moment(concern.start_s), moment(concern.end_s), UnusualWalk.objects.filter(patient=patient)
    walk = walks.filter(start__lte=end + SAME_EPISODE, end__gte=start - SAME_EPISODE).first()
    if walk is None:
        laps = walks.filter(kind=concern.kind, was_fine=True).values_list("lat", "lon")
        if concern.kind == "circling" and any(
            distance_m(concern.lat, concern.lon, *at) < USUAL_LAPS_WITHIN_M for at in laps
        ):
            return
        walk = UnusualWalk(patient=patient, kind=concern.kind, start=start, end=end, lat=concern.lat, lon=concern.lon)
        walk.notice = _tell(walk) if timezone.now() - end < NEWS_FOR else None
    walk.start, walk.end = min(walk.start, start), max(walk.end, end)
    walk.save()
    if not walk.was_fine:
        _hold(walk)


def _tell(walk: UnusualWalk) -> Notice | None:
    patient = walk.patient
    values = {"name": patient.name, "time": f"{walk.start.astimezone(patient.zone):%H:%M}"}
    with translation.override(patient.language):
        if walk.kind == UnusualWalk.Kind.CIRCLING:
            title = _("%(name)s seems to have been walking in circles") % values
            text = _("From about %(time)s they passed the same spot several times on foot.") % values
        else:
            title = _("%(name)s walked away from the familiar routes") % values
            text = _("From about %(time)s they were on foot somewhere they do not usually go.") % values
    path = reverse("wellbeing:walk", args=[patient.id, walk.id])
    return notice_raise(
        patient=patient, kind=walk.kind, episode=str(walk.id), title=title, text=text, path=path, happened_at=walk.end
    )


def outing_span(walk: UnusualWalk) -> tuple[datetime, datetime]:
    """From leaving home to coming back, or as far as an outing is likely to reach."""
    earliest, latest = walk.start - LONGEST_OUTING, walk.end + LONGEST_OUTING
    at_home = Event.objects.filter(patient=walk.patient, detected_background=True, end__gt=earliest, start__lt=latest)
    spans = [(start, end) for start, end in at_home.values_list("start", "end") if start and end]
    left = max((min(end, walk.start) for start, end in spans if start < walk.start), default=earliest)
    back = min((max(start, walk.end) for start, end in spans if end > walk.end), default=latest)
    return left, back


def outing_events(walk: UnusualWalk) -> QuerySet[Event]:
    left, back = outing_span(walk)
    return Event.objects.listed().filter(patient=walk.patient, precision="time", start__lt=back, end__gt=left)


def _hold(walk: UnusualWalk) -> None:
    """Events on which a carer has decided since the walk are left as they decided."""
    claims = Claim.objects.standing().filter(event=OuterRef("pk"))
    decided = claims.filter(by_carer=True, kind__in=[ClaimKind.SHARE, ClaimKind.VISIBILITY], created_at__gt=walk.start)
    events = outing_events(walk).exclude(Exists(claims.filter(action_id=walk.id))).exclude(Exists(decided))
    if statements := [(event, ClaimKind.HOLD, {"reason": walk.kind}) for event in events]:
        claims_add(by=Author(channel=CHANNEL), statements=statements, action_id=walk.id)


def _release(walk: UnusualWalk) -> None:
    claims_withdraw(claims=Claim.objects.filter(patient=walk.patient, action_id=walk.id))


@transaction.atomic
def _forget_unfounded(patient: Patient, midnight: datetime) -> None:
    """When an import is taken back its walks go too. Fixes that merely expired release nothing."""
    for walk in UnusualWalk.objects.filter(patient=patient, start__range=(midnight, midnight + timedelta(days=1))):
        sealed = patient.sealed_before and walk.start < patient.sealed_before
        if not sealed and not len(track_read(patient, walk.start, walk.end)):
            _release(walk)
            Route.objects.filter(walk=walk).delete()
            Notice.objects.filter(patient=patient, episode=str(walk.id)).delete()
            walk.delete()


@transaction.atomic
def walk_judge(*, walk: UnusualWalk, was_fine: bool) -> None:
    """Fine releases the outing and makes its way familiar; not fine undoes that."""
    if walk.was_fine == was_fine:
        return
    walk.was_fine = was_fine
    walk.save(update_fields=["was_fine"])
    if was_fine:
        _release(walk)
        _route_from(walk)
    else:
        _hold(walk)
        Route.objects.filter(walk=walk).delete()
    learning_request(walk.patient)


def _route_from(walk: UnusualWalk) -> None:
    lines = followed_lines(track_read(walk.patient, walk.start - MARGIN, walk.end + MARGIN))
    day = format_date(walk.start.astimezone(walk.patient.zone), _("j F Y"))
    route = Route.objects.filter(walk=walk).first()
    if lines and (route is None or sum(map(len, route.lines)) != sum(map(len, lines))):
        route = route or Route(patient=walk.patient, walk=walk, name=_("The walk of %(day)s") % {"day": day})
        route_save(route=route, lines=lines)
