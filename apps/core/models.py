import uuid
from typing import Self

from django.db import models
from django.utils import timezone


class Row(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        abstract = True


class Singleton(Row):
    """Settings of the whole installation."""

    ID = uuid.UUID(int=1)

    id = models.UUIDField(primary_key=True, default=ID, editable=False)

    class Meta:
        abstract = True

    @classmethod
    def load(cls) -> Self:
        # Every request loads one, and building an ORM query costs more than running it.
        stored = cls._default_manager.raw(f"SELECT * FROM {cls._meta.db_table}")
        return next(iter(stored), None) or cls._default_manager.get_or_create(pk=cls.ID)[0]


class Site(Singleton):
    served_url = models.CharField(max_length=200, blank=True)
    # The one address opened to the home network. On another network the laptop has another, and stays closed.
    network_address = models.CharField(max_length=45, blank=True)
    public_url = models.URLField(blank=True)
    tiles_url = models.CharField(max_length=300, blank=True)
    tiles_attribution = models.CharField(max_length=200, blank=True)
    # Set by a restore, which may bring back links and channels that had since been revoked.
    paused = models.BooleanField(default=False)


class Job(Row):
    """Work that is owed. The row goes only when the work is done."""

    kind = models.CharField(max_length=60)
    patient_id = models.UUIDField(null=True, db_index=True)
    key = models.CharField(max_length=200, blank=True)
    payload = models.JSONField(default=dict)
    due_at = models.DateTimeField(default=timezone.now, db_index=True)
    # Set until the job is first claimed, so that asking again for waiting work adds nothing.
    waiting_as = models.CharField(max_length=300, null=True, blank=True, unique=True)
    # Set while it runs, so that the database itself keeps rival jobs apart.
    lock = models.CharField(max_length=300, null=True, blank=True, unique=True)
    lease_until = models.DateTimeField(null=True)
    attempts = models.PositiveIntegerField(default=0)
    error = models.TextField(blank=True)
    given_up = models.BooleanField(default=False)


class Heartbeat(Row):
    queue = models.CharField(max_length=20, unique=True)
    seen_at = models.DateTimeField()


class Attempt(Row):
    """One use of something that is rate-limited."""

    bucket = models.CharField(max_length=64, db_index=True)
    expires_at = models.DateTimeField(db_index=True)
