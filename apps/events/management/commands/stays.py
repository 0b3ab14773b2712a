import csv
from argparse import ArgumentParser
from datetime import UTC, datetime
from typing import Any

from django.core.management.base import CommandError

from apps.core.commands import Command as BaseCommand
from apps.core.errors import AppError
from apps.events.algorithms.stays import DEFAULTS, detect_stays
from apps.events.algorithms.visits import combine, visit_stay
from apps.ingestion.readers.tracks import path_track


class Command(BaseCommand):
    help = "Prints the stays in each file as CSV, home included. Stores nothing."
    uses_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", metavar="FILE")

    def handle(self, *args: Any, files: list[str], **options: Any) -> None:
        table = csv.writer(self.stdout, lineterminator="\n")
        table.writerow(["file", "start", "end", "lat", "lon", "confidence", "inferred_s"])
        problems = []
        for file in files:
            try:
                track = path_track(file)
            except (AppError, OSError) as error:
                problems.append(f"{file}: {error}")
                continue
            if track.problem:
                problems.append(f"{file}: {track.problem}")
            visits = [visit_stay(v.start_s, v.end_s, v.lat, v.lon) for v in track.visits if v.level == 0]
            visits = [visit for visit in visits if visit.duration_s >= DEFAULTS.shortest_s]
            for stay, _, _ in combine(detect_stays(track.fixes), visits, track.fixes):
                start, end = (datetime.fromtimestamp(time_s, UTC).isoformat() for time_s in (stay.start_s, stay.end_s))
                table.writerow([file, start, end, stay.lat, stay.lon, stay.confidence, round(stay.inferred_s)])
        if problems:
            raise CommandError(" ".join(" ".join(problems).split()))
