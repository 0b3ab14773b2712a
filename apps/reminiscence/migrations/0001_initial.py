import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import apps.core.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("events", "0001_initial"),
        ("ingestion", "0001_initial"),
        ("media", "0001_initial"),
        ("patients", "0001_initial"),
        ("routines", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="PushSettings",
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
                ("enabled", models.BooleanField(default=False)),
                ("contact", models.EmailField(blank=True, max_length=254)),
                ("public_key", models.CharField(blank=True, max_length=100)),
                ("private_key", apps.core.fields.EncryptedTextField(blank=True)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Activity",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("group", models.UUIDField(db_index=True, default=uuid.uuid4)),
                (
                    "kind",
                    models.CharField(
                        choices=[("visit", "A visit"), ("activity", "An activity"), ("outing", "An outing")],
                        max_length=8,
                    ),
                ),
                ("title", models.CharField(blank=True, max_length=140)),
                ("place_name", models.CharField(blank=True, max_length=200)),
                ("day", models.DateField()),
                ("time", models.TimeField(null=True)),
                ("weekly", models.BooleanField(default=False)),
                (
                    "patient",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="patients.patient"
                    ),
                ),
                (
                    "visitor",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="patients.person"
                    ),
                ),
            ],
            options={
                "ordering": ["time", "created_at"],
            },
        ),
        migrations.CreateModel(
            name="AllowedSender",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                (
                    "patient",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="patients.patient"
                    ),
                ),
                (
                    "person",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="allowed_sender", to="patients.person"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="GroupPhoto",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("group", models.UUIDField(db_index=True)),
                ("tagged", models.PositiveSmallIntegerField()),
                (
                    "media",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="group_photos",
                        to="media.media",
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
            name="Memory",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                (
                    "chapter",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("childhood", "Childhood"),
                            ("youth", "Younger years"),
                            ("work", "Work"),
                            ("family", "Family"),
                            ("places", "Places lived"),
                            ("later", "Later years"),
                        ],
                        max_length=12,
                    ),
                ),
                ("favourite", models.BooleanField(default=False)),
                (
                    "event",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="memory", to="events.event"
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
            name="PushSubscription",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("endpoint_sha256", models.CharField(db_index=True, max_length=64)),
                ("details", apps.core.fields.EncryptedTextField()),
                ("sent_keys", models.JSONField(default=list)),
                ("not_before", models.DateTimeField(null=True)),
                ("problem", models.CharField(blank=True, max_length=200)),
                (
                    "link",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="patients.link"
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
            name="Reminder",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("text", models.CharField(max_length=140)),
                (
                    "trigger",
                    models.CharField(
                        choices=[
                            ("time", "At a time"),
                            ("at_home", "While at home"),
                            ("before_outing", "Before a usual outing"),
                            ("coming_back", "On coming back"),
                        ],
                        default="time",
                        max_length=14,
                    ),
                ),
                ("day", models.DateField(blank=True, null=True)),
                ("weekdays", models.JSONField(blank=True, default=list)),
                ("start", models.TimeField(blank=True, null=True)),
                ("end", models.TimeField(blank=True, null=True)),
                ("important", models.BooleanField(default=False)),
                ("channel_ref", models.CharField(blank=True, max_length=200)),
                (
                    "patient",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="patients.patient"
                    ),
                ),
                (
                    "routine",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="routines.routine",
                    ),
                ),
                (
                    "sender",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="patients.person"
                    ),
                ),
            ],
            options={
                "ordering": ["start", "created_at"],
            },
        ),
        migrations.CreateModel(
            name="Session",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("choice", models.CharField(max_length=60)),
                ("cards", models.JSONField(default=list)),
                ("with_company", models.BooleanField(default=False)),
                ("took_place", models.BooleanField(default=False)),
                (
                    "mood",
                    models.CharField(
                        blank=True,
                        choices=[("happy", "Happy"), ("calm", "Calm"), ("tired", "Tired"), ("unsettled", "Unsettled")],
                        max_length=10,
                    ),
                ),
                (
                    "engagement",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("talked", "Talked"),
                            ("looked", "Looked and listened"),
                            ("declined", "Preferred not to"),
                        ],
                        max_length=10,
                    ),
                ),
                ("note", models.TextField(blank=True, max_length=2000)),
                (
                    "patient",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="patients.patient"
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
            ],
            options={
                "ordering": ["-created_at"],
            },
        ),
        migrations.CreateModel(
            name="Showing",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("card", models.CharField(max_length=60)),
                (
                    "response",
                    models.CharField(
                        blank=True,
                        choices=[("enjoyed", "Enjoyed"), ("skipped", "Skipped"), ("unsettled", "Unsettled")],
                        max_length=10,
                    ),
                ),
                ("rests_until", models.DateTimeField(null=True)),
                (
                    "patient",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="patients.patient"
                    ),
                ),
                (
                    "session",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="showings", to="reminiscence.session"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ShownCalendar",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                (
                    "calendar",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="shown", to="ingestion.calendar"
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
            name="Song",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("title", models.CharField(max_length=200, verbose_name="Song")),
                ("artist", models.CharField(blank=True, max_length=200, verbose_name="Singer or band")),
                ("note", models.CharField(blank=True, max_length=300, verbose_name="Why it matters")),
                (
                    "patient",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="patients.patient"
                    ),
                ),
                (
                    "recording",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="media.media",
                    ),
                ),
            ],
            options={
                "ordering": ["created_at"],
            },
        ),
        migrations.CreateModel(
            name="Step",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("position", models.PositiveSmallIntegerField()),
                ("text", models.CharField(max_length=140)),
                (
                    "patient",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="patients.patient"
                    ),
                ),
                (
                    "picture",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="reminder_steps",
                        to="media.media",
                    ),
                ),
                (
                    "reminder",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="steps", to="reminiscence.reminder"
                    ),
                ),
            ],
            options={
                "ordering": ["position"],
            },
        ),
        migrations.CreateModel(
            name="Acknowledgement",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("key", models.CharField(max_length=80)),
                ("at", models.DateTimeField()),
                (
                    "patient",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="patients.patient"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("patient", "key"), name="one_acknowledgement")],
            },
        ),
        migrations.CreateModel(
            name="Attendance",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("day", models.DateField()),
                (
                    "activity",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="attendances",
                        to="reminiscence.activity",
                    ),
                ),
                (
                    "event",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="events.event"),
                ),
                (
                    "patient",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="patients.patient"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("activity", "day"), name="one_attendance_a_day")],
            },
        ),
        migrations.CreateModel(
            name="Profile",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("preferred_name", models.CharField(blank=True, max_length=100, verbose_name="Likes to be called")),
                (
                    "background",
                    models.TextField(
                        blank=True,
                        help_text="Where they grew up, their work, their languages and beliefs.",
                        max_length=1500,
                        verbose_name="Background",
                    ),
                ),
                ("enjoys", models.TextField(blank=True, max_length=1500, verbose_name="Enjoys")),
                (
                    "habits",
                    models.TextField(
                        blank=True,
                        help_text="Sleep, meals, and how they like things done.",
                        max_length=1500,
                        verbose_name="Daily habits",
                    ),
                ),
                ("worries", models.TextField(blank=True, max_length=1500, verbose_name="What worries or upsets")),
                ("calms", models.TextField(blank=True, max_length=1500, verbose_name="What calms")),
                (
                    "communication",
                    models.TextField(blank=True, max_length=1500, verbose_name="Hearing, sight and talking"),
                ),
                ("avoid", models.TextField(blank=True, max_length=1500, verbose_name="Topics to avoid")),
                (
                    "description",
                    models.TextField(
                        blank=True,
                        help_text="Height, build, hair, glasses, marks, and how they walk.",
                        max_length=1500,
                        verbose_name="Description",
                    ),
                ),
                ("health", models.TextField(blank=True, max_length=1500, verbose_name="Health and medicines")),
                ("address", models.TextField(blank=True, max_length=1500, verbose_name="Home address and phone")),
                (
                    "former_addresses",
                    models.TextField(blank=True, max_length=1500, verbose_name="Former homes and workplaces"),
                ),
                (
                    "travel",
                    models.TextField(
                        blank=True,
                        help_text="A bus pass, a car, money, how far they can walk.",
                        max_length=1500,
                        verbose_name="Ways of getting about",
                    ),
                ),
                (
                    "found_before",
                    models.TextField(blank=True, max_length=1500, verbose_name="Where they were found before"),
                ),
                (
                    "patient",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="patients.patient"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("patient",), name="one_profile_a_patient")],
            },
        ),
        migrations.AddIndex(
            model_name="session",
            index=models.Index(fields=["patient", "-created_at"], name="reminiscenc_patient_26ce38_idx"),
        ),
        migrations.AddIndex(
            model_name="showing",
            index=models.Index(fields=["patient", "created_at"], name="reminiscenc_patient_093977_idx"),
        ),
        migrations.AddIndex(
            model_name="showing",
            index=models.Index(fields=["patient", "rests_until"], name="reminiscenc_patient_471845_idx"),
        ),
        migrations.AddIndex(
            model_name="showing",
            index=models.Index(fields=["patient", "response"], name="reminiscenc_patient_262bbf_idx"),
        ),
        migrations.AddConstraint(
            model_name="showing",
            constraint=models.UniqueConstraint(fields=("session", "card"), name="one_showing_a_session"),
        ),
    ]
