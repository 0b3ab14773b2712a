from apps.patients.models.accounts import ApiToken, Invitation, User
from apps.patients.models.consent import Consent, Pause, Purpose
from apps.patients.models.patients import Level, Link, Patient, PatientRow, Person, Stage
from apps.patients.models.records import AuditEntry, Notice

__all__ = [
    "ApiToken",
    "AuditEntry",
    "Consent",
    "Invitation",
    "Level",
    "Link",
    "Notice",
    "Patient",
    "PatientRow",
    "Pause",
    "Person",
    "Purpose",
    "Stage",
    "User",
]
