"""Answering a notice, and what “That was fine” teaches. Falls and routines read `was_fine` for themselves."""

from django.db import transaction
from django.utils.translation import gettext_lazy as _

from apps.ingestion.live.watch import QUIET
from apps.ingestion.models import Device
from apps.patients.models import Notice
from apps.patients.notices import notice_close
from apps.wellbeing.models import UnusualWalk
from apps.wellbeing.walks import walk_judge

ANSWERS = ("fine", "seen", "open")
LONGEST_QUIET_H = 24
# By kind: the icon, the tone, and what calling it fine does. With no lesson, it can only be marked as seen.
KINDS = {
    "fall": ("activity", "bad", _("A knock no harder than this, at this time of day, will raise no notice.")),
    "off_route": ("route", "accent", _("This way becomes a familiar route, and the outing is no longer held back.")),
    "circling": ("refresh-cw", "accent", _("Laps here will raise no notice, and the outing is no longer held back.")),
    QUIET: ("smartphone", "warn", _("The phone may stay quiet for longer, up to a day, before the next notice.")),
    "battery_low": ("battery-low", "warn", ""),
}
ROUTINE = ("sun", "info", _("Days like this one will count as usual."))
OTHER = ("bell", "info", "")


def look_of(notice: Notice) -> tuple[str, str, object]:
    return KINDS.get(notice.kind, ROUTINE if notice.kind.startswith("routine") else OTHER)


@transaction.atomic
def notice_answer(*, notice: Notice, answer: str) -> None:
    """The answer "open" takes the last one back, with whatever it taught."""
    was_fine = answer == "fine"
    for walk in UnusualWalk.objects.filter(notice=notice):
        walk_judge(walk=walk, was_fine=was_fine)
    if notice.kind == QUIET and was_fine != notice.was_fine:
        _quiet_teach(notice, was_fine)
    if answer == "open":
        notice.closed_at, notice.was_fine = None, False
        notice.save(update_fields=["closed_at", "was_fine"])
    else:
        notice_close(notice=notice, was_fine=was_fine)


def walk_answer(*, walk: UnusualWalk, answer: str) -> None:
    """A walk that was found in old data has no notice."""
    if walk.notice:
        notice_answer(notice=walk.notice, answer=answer)
    else:
        walk_judge(walk=walk, was_fine=answer == "fine")


def _quiet_teach(notice: Notice, was_fine: bool) -> None:
    for device in Device.objects.filter(patient=notice.patient, id=notice.episode.partition(":")[0]):
        if was_fine:
            notice.evidence["quiet_after_h"] = device.quiet_after_h
            notice.save(update_fields=["evidence"])
        before_h = notice.evidence.get("quiet_after_h", device.quiet_after_h)
        device.quiet_after_h = min(2 * before_h, LONGEST_QUIET_H) if was_fine else before_h
        device.save(update_fields=["quiet_after_h"])
