from django import template

from apps.friendsourcing.models import Channel
from apps.patients.consent import has_consent
from apps.patients.models import Patient, Purpose

register = template.Library()


@register.simple_tag
def may_post_in_public(patient: Patient) -> bool:
    return Channel.objects.filter(name="facebook").exists() and has_consent(patient, Purpose.PUBLIC)
