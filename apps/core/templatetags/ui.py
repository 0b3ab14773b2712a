"""The design system's template tags. docs/design-system.md shows them in use."""

import json
import re
import zlib
from functools import cache
from pathlib import Path
from typing import Any

import segno
from django import template
from django.contrib.staticfiles import finders
from django.core.serializers.json import DjangoJSONEncoder
from django.template import Context
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _
from leaflet.templatetags.leaflet_tags import leaflet_map

from apps.core import navigation
from apps.core.paths import path_to

register = template.Library()

TONES = 5


def page_state(context: Context) -> dict[Any, Any]:
    """What tags remember for the length of one page, across includes."""
    return context.render_context.dicts[0]


@cache
def icon_shapes() -> dict[str, SafeString]:
    sprite = Path(str(finders.find("vendor/lucide/sprite.svg"))).read_text(encoding="utf-8")
    symbols = re.findall(r'<symbol id="([^"]+)"[^>]*>(.*?)</symbol>', sprite, flags=re.DOTALL)
    shapes = {name: mark_safe(" ".join(drawing.split())) for name, drawing in symbols}
    # An icon's older name only points to its present one.
    aliases = {name: re.search(r'href="#([^"]+)"', drawing) for name, drawing in shapes.items()}
    return shapes | {name: shapes[found[1]] for name, found in aliases.items() if found}


@register.simple_tag
@cache
def icon(name: str) -> SafeString:
    """Drawn inline, so that a page never downloads the whole sprite."""
    return format_html('<svg class="icon" viewBox="0 0 24 24" aria-hidden="true">{}</svg>', icon_shapes()[name])


@register.filter
def tone(name: object) -> str:
    """A colour class that is always the same for the same name."""
    return f"tone-{zlib.crc32(str(name).encode()) % TONES}"


@register.simple_tag
def avatar(who: Any, size: str = "", src: str | None = None) -> SafeString:
    """The face of a patient or person, or initials. Outside the carers' pages, pass `src` ("" for initials)."""
    name = str(getattr(who, "name", who) or "")
    if src is None and getattr(who, "photo_id", None):
        src = path_to("media:file", getattr(who, "patient_id", who.id), who.photo_id, "thumb")
    if src:
        return format_html('<img class="avatar {}" src="{}" alt="" loading="lazy">', size, src)
    initials = [word[0] for word in name.split() if word[0].isalpha()]
    letters = "".join(initials[:1] + initials[1:][-1:]).upper()
    return format_html('<span class="avatar {} {}" aria-hidden="true">{}</span>', size, tone(name), letters)


@register.simple_tag
def qr_code(text: str) -> SafeString:
    return mark_safe(segno.make(text, micro=False).svg_inline(omitsize=True, dark="#2a2521", border=3))


@register.inclusion_tag("parts/map.html", takes_context=True, name="map")
def map_part(context: Context, geojson: Any, label: str = "", size: str = "") -> dict[str, Any]:
    tiles = context.get("tiles")
    # Tile servers ask for a referrer; the origin alone names no patient.
    layers = [("", tiles["url"], {"attribution": tiles["attribution"], "referrerPolicy": "origin"})] if tiles else []
    overrides = {"TILES": layers, "MIN_ZOOM": 2, "MAX_ZOOM": 19, "RESET_VIEW": False, "ATTRIBUTION_PREFIX": ""}
    state = page_state(context)
    state["maps"] = state.get("maps", 0) + 1
    return {
        "needs_assets": state["maps"] == 1,
        "options": leaflet_map("", settings_overrides=overrides)["djoptions"],
        "geojson": json.dumps(geojson or [], cls=DjangoJSONEncoder, separators=(",", ":")),
        "label": label or _("Map"),
        "size": size,
    }


@register.filter
def duration(seconds: float) -> str:
    hours, minutes = divmod(round(seconds / 60), 60)
    if hours >= 48:
        return _("%(days)d days") % {"days": round(hours / 24)}
    if hours and minutes:
        return _("%(hours)d h %(minutes)d min") % {"hours": hours, "minutes": minutes}
    return _("%(hours)d h") % {"hours": hours} if hours else _("%(minutes)d min") % {"minutes": minutes}


@register.filter
def distance(metres: float) -> str:
    return f"{round(metres, -1):.0f} m" if metres < 995 else f"{metres / 1000:.1f} km"


@register.simple_tag(takes_context=True)
def carer_navigation(context: Context) -> navigation.Navigation:
    return navigation.for_patient(context["request"], context["patient"].id, context["navigation_facts"]())


@register.simple_tag(takes_context=True)
def site_navigation(context: Context) -> navigation.Navigation:
    return navigation.for_site(context["request"], context["navigation_facts"]())
