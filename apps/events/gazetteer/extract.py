"""Reads the named places out of an OpenStreetMap extract."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from apps.core.errors import AppError
from apps.events.gazetteer.features import Feature
from apps.events.gazetteer.tags import TYPES_BY_TAG

_NOT_AN_EXTRACT = "This is not an OpenStreetMap extract. Its name should end in .osm.pbf or .osm."


def extract_format(head: bytes) -> str:
    """Osmium's name for the format that these first bytes announce."""
    if b"OSMHeader" in head[:32]:
        return "pbf"
    if b"<osm" in head:
        return "osm"
    for magic, name in ((b"BZh", "osm.bz2"), (b"\x1f\x8b", "osm.gz")):
        if head.startswith(magic):
            return name
    raise AppError(_NOT_AN_EXTRACT)


def read_extract(path: Path) -> Iterator[Feature]:
    import osmium  # Only this job needs it.

    with path.open("rb") as file:
        source = osmium.io.File(f"{path}", extract_format(file.read(1024)))
    named, visited = osmium.filter.KeyFilter("name", "brand"), osmium.filter.KeyFilter(*TYPES_BY_TAG)
    # A country's node positions do not fit in memory.
    with TemporaryDirectory() as folder:
        processor = osmium.FileProcessor(source).with_locations(f"sparse_file_array,{Path(folder) / 'nodes'}")
        processor.with_areas(named, visited).with_filter(osmium.filter.EntityFilter(osmium.osm.NODE | osmium.osm.AREA))
        try:
            for item in processor.with_filter(named).with_filter(visited):
                if feature := _feature(item):
                    yield feature
        except (RuntimeError, ValueError, osmium.InvalidLocationError) as error:
            raise AppError("This extract is damaged or cut off. Download it again.") from error


def _feature(item: Any) -> Feature | None:
    if item.is_node():
        return Feature.from_osm(f"node/{item.id}", dict(item.tags), [[(item.lat, item.lon)]])
    rings = [ring for outer in item.outer_rings() for ring in (outer, *item.inner_rings(outer))]
    osm_id = f"{'way' if item.from_way() else 'relation'}/{item.orig_id()}"
    return Feature.from_osm(osm_id, dict(item.tags), [[(node.lat, node.lon) for node in ring] for ring in rings])
