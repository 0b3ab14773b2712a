from django import template
from django.utils.translation import gettext as _

from apps.events.labels import event_date, event_title
from apps.events.models import Event
from apps.friendsourcing.algorithms.agreement import TRUSTED
from apps.friendsourcing.models import Answer, Channel, Wait
from apps.patients.consent import has_consent
from apps.patients.models import Patient, Purpose
from apps.questions.kinds import KINDS

NEARLY_ALWAYS = 0.85

register = template.Library()


@register.simple_tag
def may_post_in_public(patient: Patient) -> bool:
    return Channel.objects.filter(name="facebook").exists() and has_consent(patient, Purpose.PUBLIC)


@register.simple_tag
def sends_mail() -> bool:
    return Channel.objects.filter(name="email").exists()


@register.filter
def event_caption(event: Event) -> str:
    return f"{event_title(event)}, {event_date(event)}"


@register.filter
def trust_words(trust: float) -> str:
    if trust < TRUSTED:
        return _("needs a second voice")
    return _("nearly always right") if trust >= NEARLY_ALWAYS else _("taken at their word")


@register.filter
def weight_words(answer: Answer) -> str:
    """How far the author's word goes on this answer, which is less when it may be a guess."""
    assert answer.author
    if answer.wait != Wait.DOUBTED or answer.author.trust < TRUSTED:
        return trust_words(answer.author.trust)
    return _("was not sure") if KINDS[answer.kind].is_hedged(answer.value) else _("lives far away")
