"""Which pages the frames link to, and which of them the visitor is in."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any
from uuid import UUID

from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from apps.core.paths import path_to

SEVERAL = "several patients"


@dataclass(frozen=True)
class Entry:
    url_name: str
    label: Any
    icon: str = ""
    # Shown only if one of these holds: a purpose of consent, or SEVERAL.
    needs: tuple[str, ...] = ()


@dataclass(frozen=True)
class Section:
    label: Any
    icon: str
    entries: Sequence[Entry]


@dataclass(frozen=True)
class Link:
    url: str
    label: Any
    icon: str
    is_current: bool = False


@dataclass
class Navigation:
    sections: list[Link] = field(default_factory=list)
    tabs: list[Link] = field(default_factory=list)
    tools: list[Link] = field(default_factory=list)
    everyone: list[Link] = field(default_factory=list)
    account: list[Link] = field(default_factory=list)


PATIENT_SECTIONS = [
    Section(_("Overview"), "house", [Entry("dashboard:overview", _("Overview"))]),
    Section(
        _("Diary"),
        "calendar-days",
        [
            Entry("dashboard:calendar", _("Calendar")),
            Entry("dashboard:review", _("Needs a look")),
            Entry("dashboard:places", _("Places")),
            Entry("dashboard:people", _("People")),
            Entry("ingestion:calendars", _("Plans")),
            Entry("ingestion:imports", _("Add files")),
        ],
    ),
    Section(
        _("Memories"),
        "images",
        [
            Entry("reminiscence:together", _("Look together")),
            Entry("reminiscence:story", _("Life story")),
            Entry("dashboard:library", _("Photos")),
            Entry("reminiscence:paper", _("On paper")),
        ],
    ),
    Section(
        _("Family"),
        "message-circle-heart",
        [
            Entry("questions:queue", _("Questions")),
            Entry("friendsourcing:answers", _("Answers")),
            Entry("friendsourcing:relatives", _("Relatives")),
        ],
    ),
    Section(
        _("Routines"),
        "sun",
        [
            Entry("routines:week", _("Typical week")),
            Entry("reminiscence:reminders", _("Today and reminders")),
            Entry("wellbeing:routes", _("Familiar routes"), needs=("routes",)),
            Entry("wellbeing:activity", _("Activity"), needs=("activity", "falls")),
            Entry("routines:trends", _("Trends")),
            Entry("routines:explore", _("Explore")),
        ],
    ),
    Section(
        _("Settings"),
        "settings-2",
        [
            Entry("dashboard:profile", _("Profile")),
            Entry("patients:consent", _("Consent")),
            Entry("ingestion:devices", _("Phones")),
            Entry("events:detection", _("Events")),
            Entry("patients:screens", _("Screens")),
            Entry("wellbeing:settings", _("Wellbeing")),
            Entry("archive:data", _("Their data")),
        ],
    ),
]
PATIENT_TOOLS = [
    Entry("dashboard:search", _("Search"), "search"),
    Entry("wellbeing:notices", _("Notices"), "bell"),
]
EVERYONE = [
    Entry("patients:home", _("Everyone you care for"), "users"),
    Entry("reminiscence:care_home", _("Sessions and activities"), "clipboard-list", needs=(SEVERAL,)),
]
ADMIN = [Entry("patients:admin_patients", _("Site settings"), "sliders-horizontal")]
ADMIN_SECTIONS = [
    Section(
        _("People"),
        "contact-round",
        [
            Entry("patients:admin_patients", _("People cared for")),
            Entry("patients:admin_staff", _("Carers")),
        ],
    ),
    Section(
        _("Connect"),
        "wifi",
        [
            Entry("patients:connect", _("Other devices")),
            Entry("friendsourcing:channels", _("Channels")),
            Entry("patients:admin_map", _("Streets on maps")),
            Entry("events:place_names", _("Place names")),
            Entry("reminiscence:admin_push", _("Notifications")),
        ],
    ),
    Section(
        _("Upkeep"),
        "shield-check",
        [
            Entry("archive:status", _("Status")),
            Entry("archive:backups", _("Backups")),
        ],
    ),
]
ACCOUNT = [
    Entry("patients:account", _("Your account"), "key-round"),
    Entry("friendsourcing:notices", _("Your notices"), "bell-ring"),
]


def for_patient(request: HttpRequest, patient_id: UUID, facts: set[str]) -> Navigation:
    navigation = _with_sections(request, PATIENT_SECTIONS, facts, patient_id)
    navigation.tools = _links(PATIENT_TOOLS, facts, patient_id)
    navigation.everyone = _links(EVERYONE, facts)
    return navigation


def for_site(request: HttpRequest, facts: set[str]) -> Navigation:
    own = ADMIN_SECTIONS if _is_admin(request) else [Section(_("Your account"), "key-round", ACCOUNT)]
    return _with_sections(request, [Section(_("Diaries"), "book-heart", EVERYONE), *own], facts)


def _is_admin(request: HttpRequest) -> bool:
    return getattr(request.user, "is_admin", False)


def _links(entries: Sequence[Entry], facts: set[str], *args: UUID) -> list[Link]:
    shown = [entry for entry in entries if not entry.needs or facts & set(entry.needs)]
    return [Link(path_to(entry.url_name, *args), entry.label, entry.icon) for entry in shown]


def _with_sections(request: HttpRequest, sections: Sequence[Section], facts: set[str], *args: UUID) -> Navigation:
    """A page belongs to the entry with the longest address that its own address begins with."""
    pages = [(section, _links(section.entries, facts, *args)) for section in sections]
    # The first address begins every other, so it counts only when it is the page itself.
    root, *others = (link.url for _section, links in pages for link in links)
    above = [url for url in others if request.path.startswith(url)]
    current = root if request.path == root else max(above, key=len, default=None)
    navigation = Navigation(account=_links(ACCOUNT + (ADMIN if _is_admin(request) else []), facts))
    for section, links in pages:
        is_current = any(link.url == current for link in links)
        navigation.sections.append(Link(links[0].url, section.label, section.icon, is_current))
        if is_current:
            navigation.tabs = [replace(link, is_current=link.url == current) for link in links]
    return navigation
