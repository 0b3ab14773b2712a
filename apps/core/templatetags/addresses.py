from django import template

from apps.core import addresses

register = template.Library()
register.filter("reach", addresses.reach_of)
register.filter("who_can_open", addresses.who_can_open)
