import os

import pytest
from django.core.cache import cache
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from apps.patients.links import relative_link_ensure
from tests.factories import api_of, make_patient, make_person, make_user, screen_of, signed_in

pytest_plugins = ["tests.browser"]

hypothesis_settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=25, suppress_health_check=list(HealthCheck)
)
hypothesis_settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.get_closest_marker("django_db") or {"db", "transactional_db"} & set(item.fixturenames):
            item.add_marker("database")
        if "chromium" in item.fixturenames:
            item.add_marker("browser")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("REMEMBERME_NO_SKIPS"):
        report.outcome = "failed"
    return report


@pytest.fixture(autouse=True)
def _own_files(settings, tmp_path_factory):
    folder = tmp_path_factory.mktemp("data", numbered=True)
    settings.MEDIA_ROOT, settings.BACKUP_DIR = folder / "media", folder / "backups"
    settings.ALLOWED_HOSTS = ["*"]
    cache.clear()


@pytest.fixture(autouse=True)
def _test_client_host(monkeypatch):
    monkeypatch.setattr("apps.core.addresses.socket.gethostname", lambda: "testserver")


@pytest.fixture
def carer(db):
    return make_user("Clara")


@pytest.fixture
def admin(db):
    return make_user("Ada", is_admin=True)


@pytest.fixture
def patient(carer):
    return make_patient(carer=carer)


@pytest.fixture
def relative(patient):
    return make_person(patient, "Maria", relationship="daughter")


@pytest.fixture
def relative_link(relative):
    return relative_link_ensure(person=relative)


@pytest.fixture
def as_carer(carer):
    return signed_in(carer)


@pytest.fixture
def as_admin(admin):
    return signed_in(admin)


@pytest.fixture
def as_screen(patient):
    return screen_of(patient)


@pytest.fixture
def api(carer):
    return api_of(carer)
