import uuid

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("patients", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Media",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                (
                    "kind",
                    models.CharField(
                        choices=[("photo", "Photo"), ("video", "Video"), ("audio", "Audio")],
                        default="photo",
                        max_length=8,
                    ),
                ),
                ("sha256", models.CharField(max_length=64)),
                ("file", models.FileField(max_length=300, upload_to="")),
                ("name", models.CharField(blank=True, max_length=255)),
                ("format", models.CharField(default="jpeg", max_length=8)),
                ("content_type", models.CharField(max_length=60)),
                ("size_bytes", models.BigIntegerField(default=0)),
                ("width", models.PositiveIntegerField(null=True)),
                ("height", models.PositiveIntegerField(null=True)),
                ("duration_s", models.FloatField(null=True)),
                ("lat", models.FloatField(null=True)),
                ("lon", models.FloatField(null=True)),
                ("zone", models.CharField(max_length=64)),
                ("brought_directly", models.BooleanField(default=True)),
                ("is_prepared", models.BooleanField(default=False)),
                ("detected_start", models.DateTimeField(null=True)),
                ("detected_end", models.DateTimeField(null=True)),
                (
                    "detected_precision",
                    models.CharField(
                        choices=[
                            ("time", "Time"),
                            ("day", "Day"),
                            ("month", "Month"),
                            ("season", "Season"),
                            ("year", "Year"),
                            ("decade", "Decade"),
                            ("unknown", "Unknown"),
                        ],
                        default="unknown",
                        max_length=8,
                    ),
                ),
                ("detected_title", models.TextField(blank=True)),
                (
                    "origin",
                    models.CharField(
                        choices=[
                            ("camera", "Camera"),
                            ("unknown", "Unknown"),
                            ("scan", "Scan"),
                            ("screenshot", "Screenshot"),
                            ("received", "Received"),
                            ("portrait", "Portrait"),
                        ],
                        default="unknown",
                        max_length=12,
                    ),
                ),
                ("time_source", models.CharField(blank=True, max_length=8)),
                ("camera_time", models.CharField(blank=True, max_length=26)),
                ("start", models.DateTimeField(null=True)),
                ("end", models.DateTimeField(null=True)),
                (
                    "precision",
                    models.CharField(
                        choices=[
                            ("time", "Time"),
                            ("day", "Day"),
                            ("month", "Month"),
                            ("season", "Season"),
                            ("year", "Year"),
                            ("decade", "Decade"),
                            ("unknown", "Unknown"),
                        ],
                        default="unknown",
                        max_length=8,
                    ),
                ),
                ("title", models.TextField(blank=True)),
                ("rotation", models.PositiveSmallIntegerField(default=0)),
                (
                    "visibility",
                    models.CharField(
                        choices=[("show", "Show"), ("company", "Only with company"), ("never", "Never show")],
                        default="show",
                        max_length=8,
                    ),
                ),
                ("share", models.BooleanField(null=True)),
                ("is_confirmed", models.BooleanField(default=False)),
                ("is_held", models.BooleanField(default=False)),
                ("is_removed", models.BooleanField(default=False)),
                (
                    "contributor",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="patients.person"
                    ),
                ),
                (
                    "patient",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="patients.patient"
                    ),
                ),
                ("people", models.ManyToManyField(related_name="media", to="patients.person")),
            ],
        ),
        migrations.CreateModel(
            name="Copy",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                (
                    "size",
                    models.CharField(choices=[("thumb", "Thumb"), ("large", "Large"), ("play", "Play")], max_length=8),
                ),
                ("rotation", models.PositiveSmallIntegerField()),
                ("file", models.FileField(max_length=300, upload_to="")),
                (
                    "patient",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="patients.patient"
                    ),
                ),
                (
                    "media",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="copies", to="media.media"
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="media",
            index=models.Index(fields=["patient", "start"], name="media_media_patient_49e3f4_idx"),
        ),
        migrations.AddIndex(
            model_name="media",
            index=models.Index(fields=["patient", "detected_start"], name="media_media_patient_8e0b08_idx"),
        ),
        migrations.AddIndex(
            model_name="media",
            index=models.Index(
                condition=models.Q(("is_prepared", False)), fields=["patient", "start"], name="unprepared_media"
            ),
        ),
        migrations.AddConstraint(
            model_name="media",
            constraint=models.UniqueConstraint(fields=("patient", "sha256"), name="one_copy_of_a_file"),
        ),
        migrations.AddConstraint(
            model_name="copy",
            constraint=models.UniqueConstraint(fields=("media", "size", "rotation"), name="one_copy_a_size"),
        ),
    ]
