from apps.events.models import OverpassCell, PlaceArticle, PlaceCandidate, PlaceRanking
from tests.factories import make_place


def plant(patient):
    place = make_place(patient, "Mill Park", "park", lat=38.75)
    owned = {"patient": patient, "place": place}
    OverpassCell.objects.create(patient=patient, key="1937,-457")
    PlaceRanking.objects.create(digest="planted", **owned)
    PlaceCandidate.objects.create(name="Mill Café", probability=0.4, distance_m=12, lat=38.75, lon=-9.14, **owned)
    PlaceArticle.objects.create(place_name=place.name, summary="A park.", language="en", **owned)
    return {}
