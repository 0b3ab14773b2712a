"""Generated lives stored as a diary, as if detection had been perfect."""

from datetime import UTC, datetime, timedelta

from django.utils import timezone

from apps.core.models import Job
from apps.dashboard.demo.life import Habit, fixes_record, life_generate
from apps.events.models import Event
from apps.events.refold import events_refold
from apps.ingestion.tracks import track_store
from apps.routines.finding import routines_find
from tests.factories import make_person, make_place

MARKET = Habit(("market",), "weekly", (5,), 570, 50, company=("daughter",))
BAKERY = Habit(("bakery",), "weekly", (1,), 840, 15)
PARK = Habit(("park",), "weekly", (1,), 870, 45, after="bakery")
NAMES = {"daughter": "Maria", "son": "Rui", "grandchild": "Inês", "friend": "Alberto"}


def life_until_yesterday(habits, days=56, seed=1, **options):
    calm = {"skipped_share": 0, "silent_share": 0, "outings_per_week": 0, "jitter_min": 8}
    first_day = timezone.localdate() - timedelta(days=days)
    return life_generate(seed, days=days, first_day=first_day, zone="Europe/Lisbon", habits=habits, **calm | options)


def moment(time_s):
    return datetime.fromtimestamp(time_s, UTC)


def diary_store(patient, life, *, with_fixes=False):
    """Stores it and finds its routines. Returns the places by their key."""
    stays = [
        stay for stay in life.stays if stay.spot.key == "home" or life.day_of(stay.start_s) not in life.silent_days
    ]
    spots = {stay.spot.key: stay.spot for stay in stays}
    places = {key: make_place(patient, spot.name, spot.type, spot.lat, spot.lon) for key, spot in spots.items()}
    roles = sorted({role for stay in stays for role in stay.company})
    people = {role: make_person(patient, NAMES[role], relationship=role) for role in roles}
    silences = [(life.clock_s(day), life.clock_s(day + timedelta(days=1))) for day in life.silent_days]
    events = Event.objects.bulk_create(
        Event(
            patient=patient,
            origins=["stay"],
            detected_start=moment(stay.start_s),
            detected_end=moment(stay.end_s),
            detected_lat=stay.spot.lat,
            detected_lon=stay.spot.lon,
            detected_place=places[stay.spot.key],
            detected_background=stay.spot.key == "home",
            detected_people_ids=[str(people[role].id) for role in stay.company],
            inferred_s=sum(max(0, min(end, stay.end_s) - max(start, stay.start_s)) for start, end in silences),
            confidence=0.9,
            zone=patient.timezone,
        )
        for stay in stays
    )
    events_refold([event.id for event in events])
    if with_fixes:
        track_store(patient=patient, fixes=fixes_record(life, interval_s=240, gap_share=0), source="test")
    Job.objects.all().delete()
    routines_find(patient=patient)
    return places
