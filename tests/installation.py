"""The product as its users run it: separate processes on a data folder of their own."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
import uuid
from contextlib import contextmanager, suppress
from pathlib import Path

import psycopg
import pytest
import requests

ROOT = Path(__file__).parent.parent
OURS = ("DATABASE_URL", "REDIS_URL", "DJANGO_", "REMEMBERME_")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(requests.ConnectionError):
            if result := condition():
                return result
        time.sleep(0.1)
    raise TimeoutError(f"Waited {seconds} s in vain")


class Installation:
    def __init__(self, folder, command=(sys.executable, ROOT / "manage.py"), **variables):
        self.folder, self.command, self.port = Path(folder), command, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(OURS)}
        self.environment = inherited | {"REMEMBERME_DATA_DIR": str(self.folder / "data"), **variables}
        self.folder.mkdir(exist_ok=True)
        self.log = self.folder / "serve.log"
        self.server = None

    def run(self, *arguments, check=True):
        done = subprocess.run(
            [*self.command, *map(str, arguments)], env=self.environment, cwd=self.folder, capture_output=True, text=True
        )
        assert not check or done.returncode == 0, done.stderr
        return done.stdout.strip() if check else done

    def add_patient(self, *options):
        return self.run("add_patient", "Artur", "--timezone", "Europe/London", "--consent-by", "Artur", *options)

    def start(self, *options):
        with self.log.open("a") as log:
            arguments = [*self.command, "serve", "--port", str(self.port), *options]
            self.server = subprocess.Popen(arguments, env=self.environment, cwd=self.folder, stdout=log, stderr=log)
        wait_for(lambda: self.server.poll() is not None or requests.get(f"{self.url}/health/", timeout=30).ok)
        assert self.server.poll() is None, self.log.read_text()

    def stop(self, how=signal.SIGTERM):
        self.server.send_signal(how)
        self.server.wait(30)

    @contextmanager
    def serving(self, *options):
        self.start(*options)
        try:
            yield self
        finally:
            self.stop()

    def first_admin_link(self):
        return wait_for(lambda: re.search(r"http\S+/welcome/\S+", self.log.read_text()))[0]


@contextmanager
def postgres_database():
    """The address of a new, empty database on the server that TEST_POSTGRES_URL names."""
    if not (server := os.environ.get("TEST_POSTGRES_URL")):
        pytest.skip("TEST_POSTGRES_URL names no PostgreSQL server")
    name = f"rememberme_{uuid.uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        try:
            yield f"{server.rpartition('/')[0]}/{name}"
        finally:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


class Redis:
    def __init__(self):
        if shutil.which("redis-server") is None:
            pytest.skip("redis-server is not on PATH")
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}"

    def __enter__(self):
        arguments = ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen(arguments, stdout=subprocess.DEVNULL)
        return self

    def __exit__(self, *failure):
        self.process.kill()
        self.process.wait()
