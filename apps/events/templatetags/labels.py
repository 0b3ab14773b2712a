from django import template

from apps.events import labels
from apps.ontology import place_types

register = template.Library()

register.filter(labels.event_date)
register.filter(labels.event_day)
register.filter(labels.event_hours)
register.filter(labels.event_title)
register.filter(labels.event_when)
register.filter(labels.is_left_open)
register.filter(labels.place_icon)
register.filter(labels.place_title)
register.filter(labels.place_tone)
register.filter("type_label", place_types.label)
