import json
from argparse import ArgumentParser
from typing import Any

from apps.archive.diary import diary_export
from apps.core import commands
from apps.patients.services import patient_named_by


class Command(commands.Command):
    help = "Prints a patient's events, questions and routines as JSON."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--patient", required=True, metavar="ID")

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write(json.dumps(diary_export(patient_named_by(options["patient"])), indent=2))
