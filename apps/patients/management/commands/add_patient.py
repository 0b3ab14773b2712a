from argparse import ArgumentParser
from typing import Any

from apps.core import commands
from apps.patients.accounts import sole_user
from apps.patients.services import name_check, patient_create


class Command(commands.Command):
    help = "Adds a patient, with consent for location and family sharing, and prints their id."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--timezone", required=True, help="such as Europe/Lisbon")
        parser.add_argument("--consent-by", required=True, help="who gave the consent")
        parser.add_argument("--auto-share", action="store_true", help="send questions without a carer's approval")

    def handle(self, *args: Any, name: str, timezone: str, consent_by: str, auto_share: bool, **options: Any) -> None:
        patient = patient_create(
            name=name,
            timezone=timezone,
            consent_by=name_check(consent_by),
            auto_share=auto_share,
            carer=sole_user(),
        )
        self.stdout.write(str(patient.id))
