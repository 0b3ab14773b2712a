import uuid

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("events", "0001_initial"),
        ("media", "0001_initial"),
        ("patients", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Preferences",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("weekly_budget", models.PositiveSmallIntegerField(default=3)),
                ("quiet_from_hour", models.PositiveSmallIntegerField(default=21)),
                ("quiet_until_hour", models.PositiveSmallIntegerField(default=9)),
                ("timezone", models.CharField(blank=True, max_length=64)),
                ("is_unsubscribed", models.BooleanField(default=False)),
                ("wants_email", models.BooleanField(default=True)),
                ("wants_digest", models.BooleanField(default=True)),
                (
                    "patient",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="patients.patient"
                    ),
                ),
                (
                    "person",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="preferences", to="patients.person"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Question",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("kind", models.CharField(max_length=12)),
                ("about_id", models.UUIDField()),
                ("worth", models.FloatField(default=0)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("held", "Waiting for you"),
                            ("queued", "Ready to ask"),
                            ("sent", "Asked"),
                            ("answered", "Answered"),
                            ("expired", "Nobody knew"),
                            ("withdrawn", "Withdrawn"),
                        ],
                        default="held",
                        max_length=10,
                    ),
                ),
                ("sent_at", models.DateTimeField(null=True)),
                ("closed_at", models.DateTimeField(null=True)),
                ("own_text", models.CharField(blank=True, max_length=300)),
                ("is_kept_back", models.BooleanField(default=False)),
                ("is_dropped", models.BooleanField(default=False)),
                ("is_settled", models.BooleanField(default=False)),
                ("in_conflict", models.BooleanField(default=False)),
                ("wants_check", models.BooleanField(default=False)),
                (
                    "event",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="questions",
                        to="events.event",
                    ),
                ),
                (
                    "media",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="questions",
                        to="media.media",
                    ),
                ),
                (
                    "patient",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="patients.patient"
                    ),
                ),
                (
                    "place",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="questions",
                        to="events.place",
                    ),
                ),
            ],
            options={
                "ordering": ["-worth", "about_id", "kind"],
            },
        ),
        migrations.CreateModel(
            name="Ask",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("is_check", models.BooleanField(default=False)),
                ("is_seen", models.BooleanField(default=False)),
                ("knew", models.BooleanField(null=True)),
                (
                    "patient",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="patients.patient"
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="asks", to="patients.person"
                    ),
                ),
                (
                    "question",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="asks", to="questions.question"
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="question",
            index=models.Index(fields=["patient", "state"], name="questions_q_patient_ac15a3_idx"),
        ),
        migrations.AddConstraint(
            model_name="question",
            constraint=models.UniqueConstraint(fields=("patient", "kind", "about_id"), name="one_question_a_gap"),
        ),
        migrations.AddIndex(
            model_name="ask",
            index=models.Index(fields=["patient", "-created_at"], name="questions_a_patient_88d3af_idx"),
        ),
        migrations.AddConstraint(
            model_name="ask",
            constraint=models.UniqueConstraint(fields=("question", "person"), name="asked_once"),
        ),
    ]
