"""Recording possible falls, and telling carers of those that stillness followed."""

from datetime import timedelta

from django.db import transaction
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _

from apps.ingestion.changes import moment
from apps.patients.models import Patient
from apps.patients.notices import notice_raise
from apps.wellbeing.algorithms.falls import Impact
from apps.wellbeing.models import MotionUpload, PossibleFall

SAME_FALL = timedelta(seconds=2)
SAME_EPISODE = timedelta(minutes=15)
HABIT_WITHIN_MIN = 45
HABIT_REMEMBERED = timedelta(days=60)


@transaction.atomic
def fall_record(*, patient: Patient, impact: Impact, source: str, upload: MotionUpload | None) -> None:
    at, falls = moment(impact.time_s), PossibleFall.objects.filter(patient=patient)
    fall = falls.filter(source=source, at__range=(at - SAME_FALL, at + SAME_FALL)).first()
    fall = fall or PossibleFall(patient=patient, source=source, upload=upload, at=at, strength=impact.strength)
    fall.still_after |= impact.still_after
    told = falls.filter(at__range=(at - SAME_EPISODE, at + SAME_EPISODE)).exclude(notice=None).exists()
    if fall.still_after and not told and not _is_known_habit(fall):
        with translation.override(patient.language):
            fall.notice = notice_raise(
                patient=patient,
                kind="fall",
                episode=str(round(impact.time_s)),
                title=_("%(name)s may have had a fall") % {"name": patient.name},
                text=_("The sensor felt a hard knock at %(time)s, and then little movement. Please check on them.")
                % {"time": f"{at.astimezone(patient.zone):%H:%M}"},
                path=reverse("wellbeing:activity", args=[patient.id]) + "#falls",
                happened_at=at,
            )
    fall.save()


def _is_known_habit(fall: PossibleFall) -> bool:
    """No harder than one that a carer called fine, and at that time of day: dropping onto the bed, say."""
    fine = PossibleFall.objects.filter(
        patient=fall.patient, notice__was_fine=True, strength__gte=fall.strength, at__gt=fall.at - HABIT_REMEMBERED
    )
    local = [at.astimezone(fall.patient.zone) for at in (fall.at, *fine.values_list("at", flat=True))]
    now, *others = (60 * at.hour + at.minute for at in local)
    return any(abs((now - other + 720) % 1440 - 720) <= HABIT_WITHIN_MIN for other in others)
