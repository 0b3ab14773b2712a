"""Why an event is in the diary, in plain words."""

from typing import TYPE_CHECKING

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from apps.core.templatetags.ui import duration

if TYPE_CHECKING:
    from apps.events.models import Event

ROUGH_BELOW = 0.6


def event_reason(event: "Event") -> str:
    if event.detected_start is None or event.detected_end is None:
        return _("Added by hand.")
    if not event.origins:
        return _("The recordings no longer show this, but it is kept because someone has added to it.")
    sentences = []
    if "stay" in event.origins:
        sentences.append(_stayed((event.detected_end - event.detected_start).total_seconds(), event.inferred_s))
        if event.is_personal:
            likely = (event.confidence or 0) >= ROUGH_BELOW
            sentences.append(
                _("It is like events that you have kept.") if likely else _("Your earlier answers leave it in doubt.")
            )
        elif (event.confidence or 0) < ROUGH_BELOW:
            sentences.append(_("It may have been only a pause on the way."))
    if "visit" in event.origins:
        sentences.append(_("Google’s timeline lists a visit."))
    if "photos" in event.origins:
        count = len(event.detected_media_ids)
        text = ngettext("%(count)s photo was taken then.", "%(count)s photos were taken close together.", count)
        sentences.append(text % {"count": count})
    if "post" in event.origins:
        sentences.append(_("It was posted on Facebook."))
    return " ".join(sentences)


def _stayed(stay_s: float, inferred_s: float) -> str:
    lengths = {"time": duration(stay_s), "silent": duration(inferred_s)}
    if inferred_s > 0.9 * stay_s:
        return _("The phone fell silent here and woke %(time)s later, so the stay is inferred.") % lengths
    if inferred_s >= 120:
        return (
            _("The phone stayed here for %(time)s; it was silent for %(silent)s of that, which is inferred.") % lengths
        )
    return _("The phone stayed here for %(time)s.") % lengths
