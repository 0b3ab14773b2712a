import json
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from apps.core import commands
from apps.ingestion.importing import import_run
from apps.ingestion.models import Import
from apps.ingestion.readers.values import text
from apps.ingestion.readers.walk import path_entries
from apps.ingestion.report import problems_in_a_line
from apps.patients.services import patient_named_by
from workers.runner import run_until_idle


class Command(commands.Command):
    help = "Imports files, folders or archives, brings the diary up to date, and prints the report as JSON."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--patient", required=True, metavar="ID")
        parser.add_argument("paths", nargs="+", metavar="PATH")

    def handle(self, *args: Any, **options: Any) -> None:
        patient, paths = patient_named_by(options["patient"]), options["paths"]
        chosen = [entry for path in paths for entry in path_entries(Path(path), text(path, 1000))]
        name = text(Path(paths[0]).absolute().name, 255)
        origin = Import.objects.create(patient=patient, name=name, file_count=len(paths), state=Import.State.WAITING)
        self._shown = ("", -1)
        report = import_run(origin=origin, chosen=chosen, on_progress=self._show)
        run_until_idle(patient.id)
        dates = {"first": origin.first_at, "last": origin.last_at}
        summary = {"id": str(origin.id), **report.as_json(), **{k: at and at.isoformat() for k, at in dates.items()}}
        self.stdout.write(json.dumps(summary))
        if report.problems:
            raise CommandError(problems_in_a_line(report.problems))

    def _show(self, origin: Import) -> None:
        step = (origin.state, origin.percent // 10)
        if origin.is_busy and origin.percent and step != self._shown:
            self._shown = step
            self.stderr.write(f"{origin.get_state_display()}: {origin.percent}%", style_func=str)
