"""Who, where and when, in the words that the person hears."""

from collections.abc import Sequence
from datetime import date, timedelta
from zoneinfo import ZoneInfo

from django.utils import timezone
from django.utils.text import capfirst, get_text_list
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from apps.core.dates import Precision, When
from apps.core.text import plain
from apps.media.models import Media
from apps.patients.models import Patient, Person
from apps.reminiscence.models import Profile

# A relationship that starts like this already says whose it is.
OWNED = ("a", "an", "the", "his", "her", "their", "my", "our", "your")
# The usual relationships are said in the person's language, in whichever one they were typed.
_KIN = {
    "wife esposa mulher": gettext_lazy("your wife"),
    "husband marido": gettext_lazy("your husband"),
    "daughter filha": gettext_lazy("your daughter"),
    "son filho": gettext_lazy("your son"),
    "mother mae": gettext_lazy("your mother"),
    "father pai": gettext_lazy("your father"),
    "sister irma": gettext_lazy("your sister"),
    "brother irmao": gettext_lazy("your brother"),
    "granddaughter neta": gettext_lazy("your granddaughter"),
    "grandson neto": gettext_lazy("your grandson"),
    "niece sobrinha": gettext_lazy("your niece"),
    "nephew sobrinho": gettext_lazy("your nephew"),
    "daughter-in-law nora": gettext_lazy("your daughter-in-law"),
    "son-in-law genro": gettext_lazy("your son-in-law"),
    "friend": gettext_lazy("your friend"),
    "neighbour": gettext_lazy("your neighbour"),
}
KIN = {word: said for words, said in _KIN.items() for word in words.split()}
FRESH_COPY = timedelta(days=90)


def local_today(patient: Patient) -> date:
    return timezone.localdate(timezone=patient.zone)


def relation(person: Person) -> str:
    """It has no verb, so it neither hides nor announces a death."""
    words = person.relationship.strip()
    if plain(words) in KIN:
        return str(KIN[plain(words)])
    if not words or words.split()[0].lower() in OWNED or "'" in words or "’" in words:
        return words
    return _("your %(relationship)s") % {"relationship": words[0].lower() + words[1:]}


def introduced(person: Person) -> str:
    return f"{person.name} ({relation(person)})" if person.relationship.strip() else person.name


def who(people: Sequence[Person], *, by_name: bool = False) -> str:
    names = [introduced(person) if len(people) <= 3 and not by_name else person.name for person in people]
    return _("With %(people)s.") % {"people": get_text_list(list(names), _("and"))} if people else ""


def photo_when(photo: Media) -> When:
    """A snap of an old print carries the day on which it was copied, so a fresh date counts only if someone gave it."""
    is_fresh = photo.start and photo.start == photo.detected_start and photo.created_at - photo.start < FRESH_COPY
    return When() if is_fresh else photo.when


def when_told(when: When, zone: str, today: date | None) -> str:
    """Paper passes no `today`, since "yesterday" would not stay true."""
    text = when.text(zone)
    if when.start and today and when.precision in (Precision.TIME, Precision.DAY):
        day = when.start.astimezone(ZoneInfo(zone)).date()
        if day == today:
            return _("Today, %(date)s.") % {"date": text}
        if day == today - timedelta(days=1):
            return _("Yesterday, %(date)s.") % {"date": text}
    return f"{capfirst(text)}." if text else ""


def called(patient: Patient) -> str:
    """Names do not split alike everywhere, so it is the whole name until a carer gives a shorter one."""
    return Profile.objects.filter(patient=patient).values_list("preferred_name", flat=True).first() or patient.name
