import uuid

import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Attempt",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("bucket", models.CharField(db_index=True, max_length=64)),
                ("expires_at", models.DateTimeField(db_index=True)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Heartbeat",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("queue", models.CharField(max_length=20, unique=True)),
                ("seen_at", models.DateTimeField()),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("kind", models.CharField(max_length=60)),
                ("patient_id", models.UUIDField(db_index=True, null=True)),
                ("key", models.CharField(blank=True, max_length=200)),
                ("payload", models.JSONField(default=dict)),
                ("due_at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ("waiting_as", models.CharField(blank=True, max_length=300, null=True, unique=True)),
                ("lock", models.CharField(blank=True, max_length=300, null=True, unique=True)),
                ("lease_until", models.DateTimeField(null=True)),
                ("attempts", models.PositiveIntegerField(default=0)),
                ("error", models.TextField(blank=True)),
                ("given_up", models.BooleanField(default=False)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Site",
            fields=[
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                (
                    "id",
                    models.UUIDField(
                        default=uuid.UUID("00000000-0000-0000-0000-000000000001"),
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("served_url", models.CharField(blank=True, max_length=200)),
                ("network_address", models.CharField(blank=True, max_length=45)),
                ("public_url", models.URLField(blank=True)),
                ("tiles_url", models.CharField(blank=True, max_length=300)),
                ("tiles_attribution", models.CharField(blank=True, max_length=200)),
                ("paused", models.BooleanField(default=False)),
            ],
            options={
                "abstract": False,
            },
        ),
    ]
