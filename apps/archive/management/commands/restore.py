from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from apps.archive.restore import backup_restore
from apps.core import commands


class Command(commands.Command):
    help = "Replaces the whole installation with a backup, which may come from either database engine."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--force", action="store_true", help="replace an installation that is not empty")

    def handle(self, *args: Any, file: Path, force: bool, **options: Any) -> None:
        if earlier := backup_restore(file, force=force):
            self.stderr.write(f"What was here before is in {earlier}", style_func=str)
        self.stdout.write("Restored. Links and channels are paused until an admin has reviewed them at /admin/status/.")
