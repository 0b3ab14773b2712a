import json
from argparse import ArgumentParser
from typing import Any

from apps.core.addresses import who_can_open
from apps.core.commands import Command as BaseCommand
from apps.ingestion.live.devices import device_add, device_link, device_values
from apps.ingestion.models import Device
from apps.patients.services import patient_named_by


class Command(BaseCommand):
    help = "Connects a phone app, a motion sensor or a photo sender, and prints its address and credential as JSON."

    def add_arguments(self, parser: ArgumentParser) -> None:
        kinds = [kind for kind in Device.Kind.values if kind != Device.Kind.FOLDER]
        parser.add_argument("--patient", required=True, metavar="ID")
        parser.add_argument("--kind", required=True, type=str.lower, choices=kinds)
        parser.add_argument("--label", default="", help="what carers see it called")

    def handle(self, *, patient: str, kind: str, label: str, **options: Any) -> None:
        device = device_add(patient=patient_named_by(patient), kind=kind, label=label[:100])
        values = device_values(device)
        self.stdout.write(json.dumps({**values, "id": f"{device.id}", "setup_link": device_link(device) or None}))
        self.stderr.write(who_can_open(values["url"]), style_func=str)
