import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("media", "0001_initial"),
        ("patients", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Extract",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("name", models.CharField(max_length=255)),
                ("file", models.FileField(blank=True, max_length=300, upload_to="")),
                ("place_count", models.PositiveIntegerField(default=0)),
                ("is_ready", models.BooleanField(default=False)),
                ("error", models.CharField(blank=True, max_length=200)),
            ],
            options={
                "ordering": ["created_at"],
            },
        ),
        migrations.CreateModel(
            name="Lookups",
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
                ("overpass_on", models.BooleanField(default=False)),
                ("wikipedia_on", models.BooleanField(default=False)),
                ("rest_until", models.DateTimeField(null=True)),
                ("last_error", models.CharField(blank=True, max_length=200)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="ExtractCell",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("key", models.CharField(db_index=True, max_length=20)),
                ("features", models.JSONField()),
                (
                    "extract",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="cells", to="events.extract"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Place",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("lat", models.FloatField(null=True)),
                ("lon", models.FloatField(null=True)),
                ("radius_m", models.FloatField(default=50)),
                ("detected_home", models.BooleanField(default=False)),
                ("reported_name", models.CharField(blank=True, max_length=200)),
                ("guess_name", models.CharField(blank=True, max_length=200)),
                ("guess_type", models.CharField(blank=True, max_length=40)),
                ("may_be_sensitive", models.BooleanField(default=False)),
                ("name", models.CharField(blank=True, max_length=200)),
                ("type", models.CharField(blank=True, max_length=40)),
                (
                    "visibility",
                    models.CharField(
                        choices=[("show", "Show"), ("company", "Only with company"), ("never", "Never show")],
                        default="show",
                        max_length=8,
                    ),
                ),
                ("is_held", models.BooleanField(default=False)),
                ("held_since", models.DateTimeField(null=True)),
                (
                    "merged_into",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="merged",
                        to="events.place",
                    ),
                ),
                (
                    "patient",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="patients.patient"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("origins", models.JSONField(default=list)),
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
                        default="time",
                        max_length=8,
                    ),
                ),
                ("detected_lat", models.FloatField(null=True)),
                ("detected_lon", models.FloatField(null=True)),
                ("detected_title", models.CharField(blank=True, max_length=200)),
                ("detected_text", models.TextField(blank=True)),
                ("detected_key", models.CharField(blank=True, max_length=32)),
                ("detected_media_ids", models.JSONField(default=list)),
                ("detected_people_ids", models.JSONField(default=list)),
                ("detected_background", models.BooleanField(default=False)),
                ("detected_ongoing", models.BooleanField(default=False)),
                ("inferred_s", models.FloatField(default=0)),
                ("confidence", models.FloatField(null=True)),
                ("is_personal", models.BooleanField(default=False)),
                ("is_screened", models.BooleanField(default=True)),
                ("trip_start", models.DateTimeField(null=True)),
                ("trip_distance_m", models.FloatField(null=True)),
                (
                    "trip_mode",
                    models.CharField(
                        blank=True, choices=[("walk", "On foot"), ("vehicle", "By vehicle")], max_length=8
                    ),
                ),
                ("zone", models.CharField(max_length=64)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("active", "Active"),
                            ("deleted", "Deleted"),
                            ("merged", "Merged"),
                            ("unfounded", "Unfounded"),
                        ],
                        default="active",
                        max_length=10,
                    ),
                ),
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
                ("lat", models.FloatField(null=True)),
                ("lon", models.FloatField(null=True)),
                ("title", models.CharField(blank=True, max_length=200)),
                ("is_confirmed", models.BooleanField(default=False)),
                ("is_background", models.BooleanField(default=False)),
                ("is_ongoing", models.BooleanField(default=False)),
                ("is_held", models.BooleanField(default=False)),
                ("share", models.BooleanField(null=True)),
                (
                    "visibility",
                    models.CharField(
                        choices=[("show", "Show"), ("company", "Only with company"), ("never", "Never show")],
                        default="show",
                        max_length=8,
                    ),
                ),
                ("media", models.ManyToManyField(related_name="events", to="media.media")),
                (
                    "merged_into",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="merged",
                        to="events.event",
                    ),
                ),
                (
                    "patient",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="patients.patient"
                    ),
                ),
                ("people", models.ManyToManyField(related_name="events", to="patients.person")),
                (
                    "detected_place",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="detected_events",
                        to="events.place",
                    ),
                ),
                (
                    "place",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="events",
                        to="events.place",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Claim",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("happened", "Happened"),
                            ("time", "Time"),
                            ("title", "Title"),
                            ("place", "Place"),
                            ("person", "Person"),
                            ("media", "Media"),
                            ("story", "Story"),
                            ("name", "Name"),
                            ("home", "Home"),
                            ("merge", "Merge"),
                            ("split", "Split"),
                            ("rotate", "Rotate"),
                            ("share", "Share"),
                            ("visibility", "Visibility"),
                            ("hold", "Hold"),
                        ],
                        max_length=12,
                    ),
                ),
                ("value", models.JSONField(default=dict)),
                ("by_carer", models.BooleanField(default=False)),
                ("channel", models.CharField(max_length=20)),
                ("channel_ref", models.CharField(blank=True, max_length=200)),
                ("action_id", models.UUIDField(db_index=True, default=uuid.uuid4)),
                (
                    "review",
                    models.CharField(
                        choices=[("pending", "Pending"), ("accepted", "Accepted"), ("rejected", "Rejected")],
                        default="accepted",
                        max_length=8,
                    ),
                ),
                ("withdrawn_at", models.DateTimeField(null=True)),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="claims",
                        to="patients.person",
                    ),
                ),
                (
                    "media",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.RESTRICT, related_name="claims", to="media.media"
                    ),
                ),
                (
                    "patient",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="patients.patient"
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="claims_about",
                        to="patients.person",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "event",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="claims",
                        to="events.event",
                    ),
                ),
                (
                    "place",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="claims",
                        to="events.place",
                    ),
                ),
            ],
            options={
                "ordering": ["created_at", "id"],
            },
        ),
        migrations.CreateModel(
            name="PlaceArticle",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("place_name", models.CharField(max_length=200)),
                ("summary", models.TextField(blank=True)),
                ("language", models.CharField(blank=True, max_length=8)),
                ("url", models.TextField(blank=True)),
                ("picture_base64", models.TextField(blank=True)),
                ("picture_artist", models.CharField(blank=True, max_length=200)),
                ("picture_licence", models.CharField(blank=True, max_length=200)),
                ("picture_url", models.TextField(blank=True)),
                (
                    "patient",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="patients.patient"
                    ),
                ),
                (
                    "place",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="article", to="events.place"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="PlaceCandidate",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("name", models.CharField(max_length=200)),
                ("place_type", models.CharField(blank=True, max_length=40)),
                ("probability", models.FloatField()),
                ("distance_m", models.FloatField()),
                ("lat", models.FloatField()),
                ("lon", models.FloatField()),
                ("osm_id", models.CharField(blank=True, max_length=40)),
                ("wikipedia", models.CharField(blank=True, max_length=255)),
                (
                    "patient",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="patients.patient"
                    ),
                ),
                (
                    "place",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="candidates", to="events.place"
                    ),
                ),
            ],
            options={
                "ordering": ["-probability", "name"],
            },
        ),
        migrations.CreateModel(
            name="PlaceRanking",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("digest", models.CharField(max_length=64)),
                (
                    "patient",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="patients.patient"
                    ),
                ),
                (
                    "place",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="ranking", to="events.place"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Sighting",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                (
                    "source",
                    models.CharField(
                        choices=[("stay", "Stay"), ("visit", "Visit"), ("photos", "Photos"), ("post", "Post")],
                        max_length=6,
                    ),
                ),
                ("key", models.CharField(blank=True, max_length=32)),
                ("start_s", models.FloatField()),
                ("end_s", models.FloatField()),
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
                        default="time",
                        max_length=8,
                    ),
                ),
                ("zone", models.CharField(max_length=64)),
                ("lat", models.FloatField(null=True)),
                ("lon", models.FloatField(null=True)),
                ("radius_m", models.FloatField(default=50)),
                ("accuracy_m", models.FloatField(default=0)),
                ("inferred_s", models.FloatField(default=0)),
                ("frozen", models.FloatField(default=0)),
                ("ongoing", models.BooleanField(default=False)),
                ("errand", models.BooleanField(default=False)),
                ("confidence", models.FloatField(null=True)),
                ("is_overlooked", models.BooleanField(default=False)),
                ("personal_confidence", models.FloatField(null=True)),
                ("is_visit", models.BooleanField(default=False)),
                ("reported_name", models.CharField(blank=True, max_length=200)),
                ("reported_home", models.BooleanField(default=False)),
                ("trip_start_s", models.FloatField(null=True)),
                ("trip_distance_m", models.FloatField(null=True)),
                (
                    "trip_mode",
                    models.CharField(
                        blank=True, choices=[("walk", "On foot"), ("vehicle", "By vehicle")], max_length=8
                    ),
                ),
                ("media_ids", models.JSONField(default=list)),
                ("people_ids", models.JSONField(default=list)),
                ("text", models.TextField(blank=True)),
                ("has_post", models.BooleanField(default=False)),
                ("at_home", models.BooleanField(default=False)),
                (
                    "patient",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="patients.patient"
                    ),
                ),
                (
                    "place",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="events.place"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Detection",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("shortest_s", models.PositiveIntegerField(default=300)),
                ("eagerness", models.FloatField(default=0)),
                ("learns", models.BooleanField(default=True)),
                ("learned", models.JSONField(default=dict)),
                ("decision_count", models.PositiveIntegerField(default=0)),
                ("photo_weights", models.JSONField(default=list)),
                (
                    "patient",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="patients.patient"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("patient",), name="one_detection_per_patient")],
            },
        ),
        migrations.CreateModel(
            name="OverpassCell",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("key", models.CharField(db_index=True, max_length=20)),
                ("features", models.JSONField(default=list)),
                ("fetched_at", models.DateTimeField(null=True)),
                ("wanted_at", models.DateTimeField(null=True)),
                (
                    "patient",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="patients.patient"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("patient", "key"), name="one_reply_a_cell")],
            },
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(fields=["patient", "start"], name="events_even_patient_d66071_idx"),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(fields=["patient", "end"], name="events_even_patient_13e91a_idx"),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(fields=["patient", "detected_end"], name="events_even_patient_e879a0_idx"),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(condition=models.Q(("is_screened", False)), fields=["patient"], name="events_to_screen"),
        ),
        migrations.AddIndex(
            model_name="claim",
            index=models.Index(fields=["patient", "-created_at"], name="events_clai_patient_33cc0d_idx"),
        ),
        migrations.AddIndex(
            model_name="sighting",
            index=models.Index(fields=["patient", "start_s"], name="events_sigh_patient_080013_idx"),
        ),
        migrations.AddIndex(
            model_name="sighting",
            index=models.Index(fields=["patient", "end_s"], name="events_sigh_patient_c85915_idx"),
        ),
    ]
