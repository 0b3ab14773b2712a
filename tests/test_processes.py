"""The product as separate processes: embedded, on PostgreSQL with Redis, and installed from a wheel."""

import json
import signal
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path
from zipfile import ZipFile

import boto3
import psycopg
import pytest
import requests
from django.conf import settings
from moto.server import ThreadedMotoServer

from tests.installation import ROOT, Installation, Redis, free_port, postgres_database, wait_for
from tests.media.samples import photo
from tests.traces import write_trace

pytestmark = pytest.mark.process


def diary(site, patient):
    return json.loads(site.run("export_diary", "--patient", patient))


def test_a_family_moves_from_sqlite_to_postgresql_redis_and_a_bucket(tmp_path):
    home = Installation(tmp_path / "home")
    patient = home.add_patient()
    (picture := tmp_path / "photo.jpg").write_bytes(photo("2025:03:03 10:30:00").read())
    home.run("import_data", "--patient", patient, write_trace(tmp_path / "trace.csv", days=3), picture)
    before = diary(home, patient)
    home.run("backup", tmp_path / "all.zip")

    bucket = ThreadedMotoServer("127.0.0.1", port := free_port(), verbose=False)
    bucket.start()
    s3 = {"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test", "AWS_DEFAULT_REGION": "us-east-1"}
    client = boto3.client(
        "s3",
        "us-east-1",
        endpoint_url=f"http://127.0.0.1:{port}",
        aws_access_key_id="test",
        aws_secret_access_key="test",
    )
    client.create_bucket(Bucket="media")
    s3 |= {"REMEMBERME_S3_BUCKET": "media", "REMEMBERME_S3_ENDPOINT_URL": f"http://127.0.0.1:{port}"}
    with postgres_database() as database, Redis() as redis:
        site = Installation(tmp_path / "group", DATABASE_URL=database, REDIS_URL=redis.url, **s3)
        site.run("restore", tmp_path / "all.zip")
        assert diary(site, patient) == before
        assert any("/originals/" in one["Key"] for one in client.list_objects_v2(Bucket="media")["Contents"])

        device = json.loads(site.run("add_device", "--patient", patient, "--kind", "overland"))
        with site.serving(), psycopg.connect(database, autocommit=True) as connection:
            redis.__exit__()
            rows = write_trace(tmp_path / "later.csv", days=5).read_text().splitlines()[1:]
            features = [
                {
                    "geometry": {"type": "Point", "coordinates": [float(lon), float(lat)]},
                    "properties": {"timestamp": time},
                }
                for time, lat, lon, _ in (row.split(",") for row in rows)
                if time > "2025-03-06"
            ]
            headers = {"Authorization": f"Bearer {device['token']}"}
            reply = requests.post(f"{site.url}/in/overland/", json={"locations": features}, headers=headers, timeout=60)
            assert reply.json()["result"] == "ok"
            redis.__enter__()
            wait_for(lambda: connection.execute("SELECT 1 FROM events_event WHERE start > '2025-03-07'").fetchone())
        assert len(diary(site, patient)["events"]) > len(before["events"])
    bucket.stop()


def test_workers_die_with_a_killed_server_and_its_printed_link_still_works(tmp_path):
    site = Installation(tmp_path)
    site.start()
    link = site.first_admin_link()
    children = Path(f"/proc/{site.server.pid}/task/{site.server.pid}/children")
    workers = wait_for(lambda: children.read_text().split())
    assert "Cannot listen" in site.run("serve", "--port", site.port, check=False).stderr
    site.stop(signal.SIGKILL)
    wait_for(lambda: not any(Path(f"/proc/{worker}/exe").exists() for worker in workers))
    with site.serving("--no-workers"):
        assert requests.get(link, timeout=30).ok
        # Behind a proxy on this machine, the limit follows the visitor's address and not the proxy's.
        session = requests.Session()
        token = session.get(f"{site.url}/sign-in/").cookies["csrftoken"]

        def attempt(forwarded_for):
            form = {"username": "nobody", "password": "wrong", "csrfmiddlewaretoken": token}
            return session.post(f"{site.url}/sign-in/", form, headers={"X-Forwarded-For": forwarded_for}).status_code

        assert [attempt(f"127.0.2.{n}, 127.0.1.1") for n in range(6)] == [200] * 5 + [429]
        assert attempt("127.0.1.2") == 200
    assert {path.stat().st_mode & 0o077 for path in (tmp_path / "data").rglob("*")} == {0}


def test_a_separate_worker_starts_again_with_a_restored_key(tmp_path):
    with postgres_database() as database, Redis() as redis, psycopg.connect(database, autocommit=True) as connection:
        site = Installation(tmp_path, DATABASE_URL=database, REDIS_URL=redis.url)
        site.add_patient()

        def sweeps():
            connection.execute("UPDATE core_job SET due_at = '2020-01-01' WHERE kind = 'ingestion.watch_devices'")
            watching = "SELECT 1 FROM core_job WHERE kind = 'ingestion.watch_devices' AND due_at > now()"
            return wait_for(lambda: connection.execute(watching).fetchone())

        with subprocess.Popen([*site.command, "work", "--queue", "quick"], env=site.environment) as worker:
            try:
                assert sweeps()
                (tmp_path / "data" / "secret.key").write_text("the restored key " * 4)
                assert sweeps()
            finally:
                worker.terminate()


def test_an_exposed_site_passes_the_deployment_checks(tmp_path):
    site = Installation(tmp_path, REMEMBERME_BASE_URL="https://diary.example.org")
    assert "no issues" in site.run("check", "--deploy", "--fail-level", "WARNING")
    site.run("makemigrations", "--check", "--dry-run")


def test_the_wheel_serves_the_demo_outside_the_checkout(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    venv.create(tmp_path / "venv", symlinks=True)
    packages = next((tmp_path / "venv").glob("lib/*/site-packages"))
    ZipFile(next(tmp_path.glob("*.whl"))).extractall(packages)
    # Only the libraries come from here: a folder named in a .pth file has its own .pth files ignored.
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    site = Installation(tmp_path / "site", command=(tmp_path / "venv/bin/python", "-m", "config.cli"))
    with site.serving("--demo"):
        session = requests.Session()
        token = session.get(link := site.first_admin_link()).cookies["csrftoken"]
        form = {"name": "Nora", "username": "nora", "password": "three plain words", "csrfmiddlewaretoken": token}
        overview = session.post(link, form).url
        wait_for(lambda: "HX-Refresh" in session.get(f"{overview}working/").headers, 240)
        assert "The Blue Teapot" in session.get(f"{overview}places/").text
        assert session.get(f"{site.url}{settings.STATIC_URL}css/base.css").ok
