from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from apps.archive.export import archive_write
from apps.archive.packages import written_whole
from apps.core import commands
from apps.patients.services import patient_named_by


class Command(commands.Command):
    help = "Writes one patient's archive: a zip that opens in a browser, and that another installation can import."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--patient", required=True)

    def handle(self, *args: Any, file: Path, patient: str, **options: Any) -> None:
        with written_whole(file) as out:
            archive_write(patient_named_by(patient), out)
        self.stdout.write(str(file))
