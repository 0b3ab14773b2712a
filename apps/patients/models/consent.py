from django.db import models
from django.utils.translation import gettext_lazy as _

from apps.patients.models.patients import PatientRow


class Purpose(models.TextChoices):
    LOCATION = "location", _("Recording where they go")
    FAMILY = "family", _("Sharing with family and friends")
    PUBLIC = "public", _("Posting in public")
    GROUP = "group", _("Appearing in group photos that other families see")
    CONTACTS = "contacts", _("Noting calls and messages")
    ROUTES = "routes", _("Noticing unfamiliar routes")
    ACTIVITY = "activity", _("Measuring daily activity")
    FALLS = "falls", _("Noticing possible falls")


class Consent(PatientRow):
    class Basis(models.TextChoices):
        OWN = "own", _("Their own decision")
        ATTORNEY = "attorney", _("Decided by someone with legal authority")
        BEST_INTERESTS = "best_interests", _("Decided in their best interests")

    purpose = models.CharField(max_length=12, choices=Purpose)
    decided_by = models.CharField(max_length=100)
    basis = models.CharField(max_length=16, choices=Basis, blank=True)
    review_on = models.DateField()
    ended_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["patient", "purpose"], condition=models.Q(ended_at=None), name="one_standing_consent"
            )
        ]


class Pause(PatientRow):
    """A time from which nothing recorded is ever kept."""

    start = models.DateTimeField()
    end = models.DateTimeField(null=True)
    # The time for which consent for location was withdrawn. It concerns positions alone.
    is_withdrawal = models.BooleanField(default=False)
