from argparse import ArgumentParser
from typing import Any

from apps.core import commands
from apps.core.addresses import who_can_open
from apps.patients.links import link_url, relative_link_ensure
from apps.patients.services import patient_named_by, person_ensure


class Command(commands.Command):
    help = "Adds a relative or friend, unless one of that name exists, and prints their private link."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--patient", required=True)
        parser.add_argument("--relationship", default="")

    def handle(self, *args: Any, name: str, patient: str, relationship: str, **options: Any) -> None:
        person = person_ensure(patient=patient_named_by(patient), name=name, relationship=relationship[:60])
        url = link_url(relative_link_ensure(person=person))
        self.stdout.write(url)
        self.stderr.write(who_can_open(url), style_func=str)
