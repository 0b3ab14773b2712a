from argparse import ArgumentParser
from typing import Any

from apps.core import commands
from apps.core.addresses import who_can_open
from apps.patients.links import link_url, screen_link_create
from apps.patients.services import patient_named_by


class Command(commands.Command):
    help = "Prints the link that pairs a screen."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--patient", required=True)
        parser.add_argument("--label", default="", help="such as “Kitchen tablet”")

    def handle(self, *args: Any, patient: str, label: str, **options: Any) -> None:
        url = link_url(screen_link_create(patient=patient_named_by(patient), label=label[:100]))
        self.stdout.write(url)
        self.stderr.write(who_can_open(url), style_func=str)
