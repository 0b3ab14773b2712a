from django import template
from django.utils.translation import gettext as _

from apps.friendsourcing.algorithms.agreement import TRUSTED
from apps.friendsourcing.models import Channel
from apps.patients.consent import has_consent
from apps.patients.models import Patient, Purpose

NEARLY_ALWAYS = 0.85

register = template.Library()


@register.simple_tag
def may_post_in_public(patient: Patient) -> bool:
    return Channel.objects.filter(name="facebook").exists() and has_consent(patient, Purpose.PUBLIC)


@register.filter
def trust_words(trust: float) -> str:
    if trust < TRUSTED:
        return _("needs a second voice")
    return _("nearly always right") if trust >= NEARLY_ALWAYS else _("taken at their word")
