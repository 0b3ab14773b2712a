import json
from typing import Any

from django.core.management.base import CommandError, CommandParser

from apps.core import commands
from apps.ingestion.inspection import path_inspect
from apps.ingestion.report import problems_in_a_line
from apps.patients.services import zone_check


class Command(commands.Command):
    help = "Prints what each file, folder or archive holds, as a line of JSON. Stores nothing."
    uses_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="+", metavar="FILE")
        parser.add_argument("--timezone", default="UTC", help="for photos that give neither an offset nor a position")

    def handle(self, *args: Any, **options: Any) -> None:
        zone, problems = zone_check(options["timezone"]), []
        for path in options["files"]:
            found = path_inspect(path, zone)
            problems += found["problems"]
            if found["format"]:
                self.stdout.write(json.dumps(found))
        if problems:
            raise CommandError(problems_in_a_line(problems))
