import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import apps.core.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="User",
            fields=[
                ("password", models.CharField(max_length=128, verbose_name="password")),
                ("last_login", models.DateTimeField(blank=True, null=True, verbose_name="last login")),
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("username", models.CharField(max_length=254, unique=True)),
                ("name", models.CharField(max_length=100)),
                ("email", models.EmailField(blank=True, max_length=254)),
                ("is_admin", models.BooleanField(default=False)),
                ("is_active", models.BooleanField(default=True)),
                ("units", models.JSONField(default=list)),
                ("totp_secret", apps.core.fields.EncryptedTextField(blank=True)),
                ("totp_last_step", models.BigIntegerField(default=0)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="ApiToken",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("label", models.CharField(max_length=100)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="api_tokens",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Patient",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("name", models.CharField(max_length=100)),
                ("photo_id", models.UUIDField(blank=True, null=True)),
                ("birth_year", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("timezone", models.CharField(max_length=64)),
                ("home_lat", models.FloatField(blank=True, null=True)),
                ("home_lon", models.FloatField(blank=True, null=True)),
                (
                    "language",
                    models.CharField(
                        choices=[("en-gb", "English"), ("pt", "Português")], default="en-gb", max_length=8
                    ),
                ),
                (
                    "stage",
                    models.CharField(
                        choices=[
                            ("early", "Enjoys a conversation and tells stories"),
                            ("middle", "Prefers short, simple invitations"),
                            ("late", "Enjoys looking and listening, with few words"),
                        ],
                        default="early",
                        max_length=8,
                    ),
                ),
                ("unit", models.CharField(blank=True, max_length=60)),
                ("auto_share", models.BooleanField(default=False)),
                ("tracking_on", models.BooleanField(default=False)),
                ("keep_fixes_days", models.PositiveIntegerField(blank=True, null=True)),
                ("sealed_before", models.DateTimeField(blank=True, null=True)),
                ("memorial", models.BooleanField(default=False)),
                ("is_demo", models.BooleanField(default=False)),
                ("carers", models.ManyToManyField(blank=True, related_name="patients", to=settings.AUTH_USER_MODEL)),
            ],
            options={
                "ordering": ["name", "id"],
            },
        ),
        migrations.CreateModel(
            name="Pause",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("start", models.DateTimeField()),
                ("end", models.DateTimeField(null=True)),
                ("is_withdrawal", models.BooleanField(default=False)),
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
            name="Person",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("name", models.CharField(max_length=100)),
                ("relationship", models.CharField(blank=True, max_length=60)),
                ("photo_id", models.UUIDField(blank=True, null=True)),
                ("email", models.EmailField(blank=True, max_length=254)),
                ("phone", models.CharField(blank=True, max_length=40)),
                (
                    "language",
                    models.CharField(blank=True, choices=[("en-gb", "English"), ("pt", "Português")], max_length=8),
                ),
                ("birthday", models.DateField(blank=True, null=True)),
                ("lives_nearby", models.BooleanField(default=True)),
                ("known_since_year", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("has_died", models.BooleanField(default=False)),
                ("agreed_words", models.TextField(blank=True)),
                ("is_listed", models.BooleanField(default=True)),
                ("trust", models.FloatField(default=0.7)),
                (
                    "visibility",
                    models.CharField(
                        choices=[("show", "Show"), ("company", "Only with company"), ("never", "Never show")],
                        default="show",
                        max_length=8,
                    ),
                ),
                (
                    "patient",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="patients.patient"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["name", "id"],
            },
        ),
        migrations.CreateModel(
            name="Link",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("label", models.CharField(blank=True, max_length=100)),
                ("last_used_at", models.DateTimeField(null=True)),
                ("revoked_at", models.DateTimeField(null=True)),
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
                        related_name="links",
                        to="patients.person",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("name", models.CharField(blank=True, max_length=100)),
                ("is_admin", models.BooleanField(default=False)),
                ("units", models.JSONField(default=list)),
                ("expires_at", models.DateTimeField()),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("patients", models.ManyToManyField(related_name="invitations", to="patients.patient")),
                (
                    "person",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="patients.person"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="AuditEntry",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("actor", models.CharField(max_length=120)),
                ("changed", models.BooleanField()),
                ("route", models.CharField(max_length=100)),
                ("subject", models.JSONField(default=dict)),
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
                    "patient",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="patients.patient"
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="patients.person"
                    ),
                ),
            ],
            options={
                "ordering": ["-created_at"],
            },
        ),
        migrations.CreateModel(
            name="Notice",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("kind", models.CharField(max_length=30)),
                ("episode", models.CharField(max_length=120)),
                ("title", models.CharField(max_length=200)),
                ("text", models.TextField(blank=True)),
                ("path", models.CharField(blank=True, max_length=300)),
                ("evidence", models.JSONField(default=dict)),
                ("happened_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("closed_at", models.DateTimeField(null=True)),
                ("was_fine", models.BooleanField(default=False)),
                (
                    "patient",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="patients.patient"
                    ),
                ),
            ],
            options={
                "ordering": ["-happened_at"],
                "constraints": [
                    models.UniqueConstraint(fields=("patient", "kind", "episode"), name="one_notice_an_episode")
                ],
            },
        ),
        migrations.CreateModel(
            name="Consent",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                (
                    "purpose",
                    models.CharField(
                        choices=[
                            ("location", "Recording where they go"),
                            ("family", "Sharing with family and friends"),
                            ("public", "Posting in public"),
                            ("group", "Appearing in group photos that other families see"),
                            ("contacts", "Noting calls and messages"),
                            ("routes", "Noticing unfamiliar routes"),
                            ("activity", "Measuring daily activity"),
                            ("falls", "Noticing possible falls"),
                        ],
                        max_length=12,
                    ),
                ),
                ("decided_by", models.CharField(max_length=100)),
                (
                    "basis",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("own", "Their own decision"),
                            ("attorney", "Decided by someone with legal authority"),
                            ("best_interests", "Decided in their best interests"),
                        ],
                        max_length=16,
                    ),
                ),
                ("review_on", models.DateField()),
                ("ended_at", models.DateTimeField(null=True)),
                (
                    "patient",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="patients.patient"
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("ended_at", None)),
                        fields=("patient", "purpose"),
                        name="one_standing_consent",
                    )
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="person",
            constraint=models.CheckConstraint(condition=models.Q(("trust__range", (0, 1))), name="trust_from_0_to_1"),
        ),
        migrations.AddConstraint(
            model_name="link",
            constraint=models.UniqueConstraint(
                condition=models.Q(("revoked_at", None)), fields=("person",), name="one_link"
            ),
        ),
        migrations.AddIndex(
            model_name="auditentry",
            index=models.Index(fields=["patient", "-created_at"], name="patients_au_patient_47d7c7_idx"),
        ),
    ]
