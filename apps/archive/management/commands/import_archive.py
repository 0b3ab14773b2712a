from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from apps.archive.transfer import archive_import
from apps.core import commands
from apps.patients.accounts import sole_user


class Command(commands.Command):
    help = "Adds a patient from their archive, and prints their id."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        self.stdout.write(str(archive_import(file, carer=sole_user()).id))
