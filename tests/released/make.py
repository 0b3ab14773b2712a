"""Keeps a data folder of this version for later ones to open: python -m tests.released.make NAME

Run it once for each release that changes a stored format. Everything in the folder is made up, its key included.
"""

import json
import shutil
import sys
from pathlib import Path

from benchmarks.installation import throwaway_installation


def main(name):
    from django.apps import apps
    from django.conf import settings
    from django.core.management import call_command
    from django.db import connection

    from apps.archive.backup import backup_write, kept_models
    from apps.archive.diary import diary_export
    from apps.archive.export import archive_write
    from tests.factories import make_patient, make_user
    from tests.traces import write_trace
    from tests.world import plant

    patient = make_patient("Made-up Artur", carer=make_user(totp_secret="MADEUP"), timezone="Europe/London")
    call_command("import_data", trace := write_trace(settings.DATA_DIR / "trace.csv", days=3), patient=str(patient.id))
    trace.unlink()
    planted = plant(patient)
    with (settings.DATA_DIR / "archive.zip").open("wb") as archive:
        archive_write(patient, archive)
    expected = {
        "patient": str(patient.id),
        "token": planted["token"],
        "diary": diary_export(patient),
        "rows": {model._meta.label: model._base_manager.count() for model in kept_models(apps)},
    }
    (settings.DATA_DIR / "expected.json").write_text(json.dumps(expected, indent=1))
    backup_write(settings.DATA_DIR / "backup.zip")
    connection.close()
    shutil.make_archive(str(Path(__file__).with_name(name)), "zip", settings.DATA_DIR)


if __name__ == "__main__":
    with throwaway_installation():
        main(sys.argv[1])
