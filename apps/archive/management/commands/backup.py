from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from apps.archive.backup import backup_write
from apps.core import commands


class Command(commands.Command):
    help = "Writes the whole installation, with its photos and its key, to one verified file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        self.stderr.write("Writing and verifying the backup…", style_func=str)
        for name in backup_write(file):
            self.stderr.write(f"The stored file {name} is missing, so the backup lacks it.")
        self.stdout.write(str(file))
