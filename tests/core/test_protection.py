import logging

import pytest
from django.db import connection
from django.urls import reverse

from apps.core.addresses import base_url, reach_of
from apps.core.logs import DiscreetFormatter
from apps.core.models import Site
from config.assets import fingerprint

pytestmark = pytest.mark.django_db


def test_pages_allow_no_inline_script_and_no_third_party(client):
    policy = client.get(reverse("patients:sign_in"))["Content-Security-Policy"]
    assert policy.startswith("default-src 'self';")
    assert "unsafe" not in policy
    assert "http" not in policy


def test_turning_on_tiles_admits_that_one_host_for_pictures(as_admin):
    url = reverse("patients:admin_map")
    as_admin.post(url, {"action": "own", "tiles_url": "https://a.example;script-src */{z}/{x}/{y}.png"})
    assert Site.load().tiles_url == ""
    as_admin.post(url, {"action": "osm"})
    assert "img-src 'self' data: blob: https://tile.openstreetmap.org;" in as_admin.get(url)["Content-Security-Policy"]


def test_an_unknown_host_is_refused_until_an_admin_names_it(client, as_admin):
    assert client.get("/health/", headers={"Host": "diary.example.org"}).status_code == 400
    as_admin.post(reverse("patients:connect"), {"action": "public", "public_url": "http://diary.example.org"})
    assert client.get("/health/", headers={"Host": "diary.example.org"}).status_code == 400
    as_admin.post(reverse("patients:connect"), {"action": "public", "public_url": "Diary.example.org/"})
    assert client.get("/health/", headers={"Host": "diary.example.org"}).status_code == 200
    assert base_url() == "https://diary.example.org"


def test_cookies_are_secure_over_https(client):
    assert client.get(reverse("patients:sign_in"), secure=True).cookies["csrftoken"]["secure"]


@pytest.mark.parametrize(
    ("url", "reach"),
    [
        ("http://localhost:8000/r/x/", "computer"),
        ("http://127.0.0.1:8000", "computer"),
        ("http://192.168.1.20:8000", "network"),
        ("http://laptop.local", "network"),
        ("https://diary.example.org", "internet"),
    ],
)
def test_who_can_open_a_link(url, reach):
    assert reach_of(url) == reach


def test_a_failure_is_logged_without_its_link_or_its_words(client, relative_link, monkeypatch, caplog):
    position = "38." + "71234"

    def fail(*args, **kwargs):
        raise ValueError(position)

    monkeypatch.setattr("apps.patients.access.link_open", fail)
    client.raise_request_exception = False
    with caplog.at_level(logging.ERROR):
        assert client.get(f"/r/{relative_link.token}/").status_code == 500
    logged = DiscreetFormatter().format(caplog.records[0])
    assert "ValueError" in logged
    assert relative_link.token not in logged
    assert position not in logged


def test_secrets_are_encrypted_in_the_database(carer):
    carer.totp_secret = "PLAINSECRET"
    carer.save()
    carer.refresh_from_db()
    with connection.cursor() as cursor:
        cursor.execute("SELECT totp_secret FROM patients_user")
        assert "PLAINSECRET" not in cursor.fetchone()[0]
    assert carer.totp_secret == "PLAINSECRET"


def test_text_that_no_database_can_store_is_refused(as_carer, patient):
    assert as_carer.post(reverse("patients:screens", args=[patient.id]), {"label": "a\0b"}).status_code == 400


def test_a_changed_file_gives_the_static_files_new_addresses(tmp_path):
    (tmp_path / "css").mkdir()
    (style := tmp_path / "css" / "base.css").write_text("a { color: red }")
    before = fingerprint(tmp_path)
    style.write_text("a { color: tan }")
    assert fingerprint(tmp_path) != before
