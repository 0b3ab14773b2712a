"""An import's report as pages show it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils.translation import gettext, ngettext_lazy

from apps.ingestion.models import Import

_KINDS = {
    "fixes": ("route", ngettext_lazy("position", "positions")),
    "visits": ("map-pin", ngettext_lazy("visit", "visits")),
    "media": ("images", ngettext_lazy("photo or recording", "photos and recordings")),
    "posts": ("message-square-text", ngettext_lazy("post", "posts")),
    "plans": ("calendar-days", ngettext_lazy("plan", "plans")),
    "exchanges": ("phone", ngettext_lazy("call or message", "calls and messages")),
}


@dataclass
class ReportWords:
    origin: Import

    @cached_property
    def kinds(self) -> list[dict[str, Any]]:
        kept, duplicate = (self.origin.report.get(name, {}) for name in ("kept", "duplicate"))
        return [
            {
                "icon": icon,
                "kept": kept.get(kind, 0),
                "duplicate": duplicate.get(kind, 0),
                "noun": noun % kept.get(kind, 0),
            }
            for kind, (icon, noun) in _KINDS.items()
            if kind in kept or kind in duplicate
        ]

    @property
    def icon(self) -> str:
        return self.kinds[0]["icon"] if self.kinds else "file"

    @property
    def summary(self) -> str:
        return ", ".join(f"{intcomma(kind['kept'])} {kind['noun']}" for kind in self.kinds if kind["kept"])

    @property
    def skipped(self) -> list[tuple[str, int]]:
        by_size = sorted(self.origin.report.get("skipped", {}).items(), key=lambda item: -item[1])
        return [(gettext(reason), count) for reason, count in by_size]

    @property
    def problems(self) -> list[tuple[str, str]]:
        return [(problem["file"], gettext(problem["message"])) for problem in self.origin.report.get("problems", [])]

    @property
    def remarks(self) -> list[str]:
        return [gettext(remark) for remark in self.origin.report.get("remarks", [])]
