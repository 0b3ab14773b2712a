from datetime import datetime
from typing import Any

from django import template
from django.template import Context
from django.utils import timezone
from django.utils.dateformat import time_format
from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext as _

from apps.events.models import Event
from apps.reminiscence import telling
from apps.reminiscence.cards import Card
from apps.reminiscence.reminders import may_send

register = template.Library()
register.filter("introduced", telling.introduced)
register.filter("relation", telling.relation)
register.filter("called", telling.called)
register.simple_tag(may_send, name="may_send_reminders")


@register.simple_tag(takes_context=True)
def door_url(context: Context, name: str, *args: Any) -> str:
    return str(context["door"].url(name, *args))


@register.simple_tag(takes_context=True)
def route_with_photo(context: Context, card: Card) -> list[dict[str, Any]]:
    """The route, with the stop's photo above its last pin."""
    *earlier, stop = card.route
    pins = [{"image": context["door"].url("file", photo.id, "thumb"), "kind": "photo"} for photo in card.pictures]
    return [*earlier, stop, *({**stop, "properties": pin} for pin in pins)]


@register.filter
def when_words(event: Event | Card) -> str:
    return event.when.text(event.zone)


@register.filter
def epoch(moment: datetime) -> str:
    return str(int(moment.timestamp()))


@register.filter
def clock(moment: datetime) -> str:
    """As the language says it: 3:30 pm, or 15:30."""
    return time_format(timezone.localtime(moment), _("g:i a")).replace(".", "")


@register.filter
def weekday_names(weekdays: list[int]) -> str:
    return ", ".join(str(WEEKDAYS[day]) for day in weekdays) if 0 < len(weekdays) < 7 else _("Every day")
