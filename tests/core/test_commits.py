import os

import pytest
from django.db import OperationalError, connection

from apps.core.commits import shared_commit
from apps.core.models import Job


@pytest.mark.django_db(transaction=True)
def test_a_write_that_cannot_reach_the_disk_is_not_acknowledged(monkeypatch):
    def failing_disk(file):
        raise OSError

    with shared_commit():
        Job.objects.create(kind="kept")
    assert Job.objects.get().kind == "kept"
    if connection.vendor == "sqlite":
        monkeypatch.setattr(os, "fsync", failing_disk)
        with pytest.raises(OperationalError), shared_commit():
            Job.objects.create(kind="in doubt")
