import csv
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from apps.core import commands
from apps.core.errors import AppError
from apps.wellbeing.algorithms.activity import spans
from apps.wellbeing.readers.recording import path_recording


class Command(commands.Command):
    help = "Prints the activities and possible falls in motion recordings, as CSV. Stores nothing."
    uses_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--worn", choices=["waist", "wrist"], default="waist", help="where the sensor was")
        parser.add_argument("files", nargs="+", metavar="FILE", help="CSV (time, ax, ay, az) or a BNO055 dump")

    def handle(self, *args: Any, **options: Any) -> None:
        rows, problems = csv.writer(self.stdout, lineterminator="\n"), []
        rows.writerow(["file", "start", "end", "activity"])
        for file in options["files"]:
            try:
                recording = path_recording(file)
                found = list(spans(recording.motion, options["worn"]))
                if not found:
                    raise AppError("The recording has no unbroken second of samples.")
            except AppError as error:
                problems.append(f"{file}: {error}")
                continue
            rows.writerows((file, *map(recording.time_text, (s.start_s, s.end_s)), s.activity) for s in found)
            for count, what in ((recording.lost_packets, "lost packets"), (recording.skipped_rows, "unreadable rows")):
                if count:
                    self.stderr.write(f"{file}: {what}: {count}", style_func=str)
        if problems:
            raise CommandError(" ".join(problems))
