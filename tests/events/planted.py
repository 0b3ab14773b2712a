from apps.events.models import Detection, Sighting
from tests.events.gazetteer import planted as gazetteer
from tests.factories import NOON, make_place


def plant(patient):
    Detection.objects.get_or_create(patient=patient, defaults={"shortest_s": 600})
    start_s, place = NOON.timestamp() - 30 * 86400, make_place(patient, lat=38.75)
    where = {"lat": place.lat, "lon": place.lon, "place": place, "zone": patient.timezone}
    stop = {"start_s": start_s, "end_s": start_s + 200, "confidence": 0.5, "is_overlooked": True}
    Sighting.objects.create(patient=patient, source="stay", **stop, **where)
    return gazetteer.plant(patient)
