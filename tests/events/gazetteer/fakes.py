"""A made-up town as an extract, and as Overpass, Wikipedia and Commons would tell of it."""

import re
from xml.sax.saxutils import quoteattr

from apps.core.geo import distance_m, from_metres
from tests.friendsourcing.fakes.server import FakeService
from tests.media.samples import photo

CENTRE = (51.507, -0.113)


def at(east, north):
    return tuple(float(degrees) for degrees in from_metres(east, north, *CENTRE))


PARK = [at(100, -200), at(700, -200), at(700, 400), at(100, 400), at(100, -200)]
TOWN = [
    ({"name": "Corner Café", "amenity": "cafe", "opening_hours": "Mo-Su 07:00-16:00"}, [at(0, 0)]),
    ({"name": "The Plough", "amenity": "pub", "opening_hours": "Mo-Su 17:00-01:00"}, [at(12, 0)]),
    ({"name": "Hill Dental", "amenity": "dentist"}, [at(-15, 10)]),
    ({"name": "Mill Park", "leisure": "park", "wikipedia": "pt:Parque do Moinho"}, PARK),
    ({"name": "Town Museum", "tourism": "museum"}, [at(-400, 0)]),
    ({"name": "A bench", "amenity": "bench"}, [at(1, 1)]),
]


def town_extract():
    nodes, ways = [], []
    for number, (tags, points) in enumerate(TOWN, 1):
        tagged = "".join(f"<tag k={quoteattr(key)} v={quoteattr(value)}/>" for key, value in tags.items())
        ids = {point: number * 100 + index for index, point in enumerate(points[:4])}
        own = tagged if len(points) == 1 else ""
        nodes += [f'<node id="{n}" lat="{lat:.7f}" lon="{lon:.7f}">{own}</node>' for (lat, lon), n in ids.items()]
        if len(points) > 1:
            ways.append(f'<way id="{number}">' + "".join(f'<nd ref="{ids[p]}"/>' for p in points) + f"{tagged}</way>")
    return f'<?xml version="1.0"?><osm version="0.6">{"".join(nodes + ways)}</osm>'.encode()


class FakeOverpass(FakeService):
    def handle(self, request):
        query = request.params.get("data", "")
        box = re.search(r"nwr\(([-\d.,]+)\)", query)
        if request.method != "POST" or not query.startswith("[out:json]") or not box:
            return 400, b"<html>parse error</html>"
        south, west, north, east = map(float, box[1].split(","))
        elements = []
        for number, (tags, points) in enumerate(TOWN, 1):
            geometry = [{"lat": lat, "lon": lon} for lat, lon in points]
            # An outline comes as a relation of open ways, the harder of its two shapes.
            halves = [{"type": "way", "role": "outer", "geometry": half} for half in (geometry[2:], geometry[2::-1])]
            shape = {"type": "node", **geometry[0]} if len(points) == 1 else {"type": "relation", "members": halves}
            if any(south <= lat <= north and west <= lon <= east for lat, lon in points):
                elements.append({"id": number, "tags": tags, **shape})
        return 200, {"version": 0.6, "elements": elements}


class FakeWikimedia(FakeService):
    artist = '<a href="//commons.example/User:A">Ann &amp; Bo</a>'
    picture_host = None

    def handle(self, request):
        query, title = request.params, request.params.get("titles")
        if request.path == "/thumb.jpg":
            return 200, photo(position=CENTRE).read()
        if query.get("list") == "geosearch":
            if not 10 <= int(query["gsradius"]) <= 10_000:
                return 200, {"error": {"code": "outofrange"}}
            near = distance_m(*map(float, query["gscoord"].split("|")), *at(-400, 0)) <= int(query["gsradius"])
            titles = ["Old Gaol", "Town Museum (Milltown)"] if near else []
            return 200, {"query": {"geosearch": [{"title": title} for title in titles]}}
        credit = {"Artist": {"value": self.artist}, "LicenseShortName": {"value": "CC BY-SA 4.0"}}
        thumb = f"{self.picture_host or self.url}/thumb.jpg"
        pages = {
            ("/pt", "Parque do Moinho"): {"langlinks": [{"lang": "en", "title": "Mill Park"}]},
            ("/en", "Mill Park"): {"extract": "Mill Park is a <b>park</b>.", "pageimage": "Mill.jpg"},
            ("/en", "Town Museum (Milltown)"): {"extract": "A museum of milling."},
            ("/commons", "File:Mill.jpg"): {"imageinfo": [{"thumburl": thumb, "extmetadata": credit}]},
        }
        return 200, {"query": {"pages": [{"title": title, **pages.get((request.path, title), {"missing": True})}]}}
