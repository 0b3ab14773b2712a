"""Reading positions without storing them."""

from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from apps.core.errors import AppError
from apps.core.fixes import Fixes
from apps.ingestion.algorithms.sources import track_merge
from apps.ingestion.readers import messages
from apps.ingestion.readers.records import Visit
from apps.ingestion.readers.registry import entry_read
from apps.ingestion.readers.walk import path_entries, unpack


@dataclass(frozen=True)
class Track:
    fixes: Fixes  # tidy, and without devices that were left behind
    visits: list[Visit]
    problem: str  # what was wrong with a file of which some could be read


def path_track(path: str | Path) -> Track:
    """The track in a file, folder or archive. Raises AppError if a problem left nothing to read."""
    parts: defaultdict[tuple[str, str], list[Fixes]] = defaultdict(list)

    def keep(file: str, device: str, fixes: Fixes) -> None:
        parts[("" if device else file, device)].append(fixes)

    entries = (entry for chosen in path_entries(Path(path), str(path)) for entry in unpack(chosen))
    readings = [entry_read(entry, partial(keep, entry.name)) for entry in entries]
    visits = sorted({visit for reading in readings for visit in reading.visits}, key=lambda v: (v.start_s, v.end_s))
    recognised = [reading for reading in readings if reading.format]
    problem = next((reading.problem for reading in recognised or readings if reading.problem), "")
    if not (parts or visits) and (problem or not recognised):
        raise AppError(problem or messages.NOTHING_FOUND)
    return Track(track_merge([Fixes.join(batches) for batches in parts.values()]), visits, problem)
