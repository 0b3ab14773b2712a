"""What a released version stored opens, whole, in this one."""

import json
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.installation import Installation

pytestmark = [
    pytest.mark.process,
    pytest.mark.parametrize("release", sorted(Path(__file__).parent.glob("*.zip")), ids=lambda path: path.stem),
]
READ_EVERYTHING = """
import json
from django.apps import apps
from apps.archive.files import file_fields
from apps.patients.links import link_open
from apps.patients.models import User

for model in apps.get_models():
    for row in model._base_manager.all():
        assert all(getattr(row, name).size for name in file_fields(model) if getattr(row, name))
assert link_open({token!r}, screen=False) and "MADEUP" in {{user.totp_secret for user in User.objects.all()}}
print(json.dumps({{model._meta.label: model._base_manager.count() for model in apps.get_models(True)}}))
"""


@pytest.fixture
def expected(release, tmp_path):
    ZipFile(release).extractall(tmp_path / "data")
    return json.loads((tmp_path / "data/expected.json").read_text())


def assert_same_diary(site, expected):
    diary = json.loads(site.run("export_diary", "--patient", expected["patient"]))
    assert diary["fixes"] == expected["diary"]["fixes"] > 0
    for part in ("events", "routines"):
        # Later versions may add keys.
        assert all(then.items() <= now.items() for then, now in zip(expected["diary"][part], diary[part], strict=True))


def test_its_data_folder_opens(expected, tmp_path):
    site = Installation(tmp_path)
    assert_same_diary(site, expected)
    rows = json.loads(site.run("shell", "-v0", "-c", READ_EVERYTHING.format(token=expected["token"])))
    assert [label for label, count in expected["rows"].items() if rows[label] < count] == []


@pytest.mark.parametrize(("command", "file"), [("restore", "backup.zip"), ("import_archive", "archive.zip")])
def test_its_backup_and_its_archive_open(expected, tmp_path, command, file):
    site = Installation(tmp_path / "new")
    site.run(command, tmp_path / "data" / file)
    assert_same_diary(site, expected)
