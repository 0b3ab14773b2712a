"""The account of an import: every record is kept, a duplicate, or skipped for a reason."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

MOST_LISTED = 100  # files named in each list of a report


@dataclass
class Report:
    kept: Counter[str] = field(default_factory=Counter)  # by kind: fixes, visits, media, plans, posts, exchanges
    duplicate: Counter[str] = field(default_factory=Counter)
    skipped: Counter[str] = field(default_factory=Counter)  # by reason
    formats: Counter[str] = field(default_factory=Counter)
    problems: list[dict[str, str]] = field(default_factory=list)
    remarks: set[str] = field(default_factory=set)
    passed_over: list[str] = field(default_factory=list)
    planned_s: list[float] = field(default_factory=list)
    undated: int = 0
    first_s: float | None = None
    last_s: float | None = None

    def count(self, kind: str, *, kept: int, of: int) -> None:
        self.kept[kind] += kept
        self.duplicate[kind] += of - kept

    def problem(self, file: str, message: str) -> None:
        self.problems.append({"file": file, "message": message})

    def cover(self, *times_s: float | None) -> None:
        known = [time_s for time_s in (self.first_s, self.last_s, *times_s) if time_s is not None]
        self.first_s, self.last_s = min(known, default=None), max(known, default=None)

    def as_json(self) -> dict[str, Any]:
        return {
            **{name: dict(+getattr(self, name)) for name in ("kept", "duplicate", "skipped", "formats")},
            "undated": self.undated,
            "problem_count": len(self.problems),
            "problems": self.problems[:MOST_LISTED],
            "remarks": sorted(self.remarks),
            "passed_over": self.passed_over[:MOST_LISTED],
        }


def problems_in_a_line(problems: list[dict[str, str]]) -> str:
    listed = [f"{problem['file']}: {problem['message']}" for problem in problems[:MOST_LISTED]]
    more = f" And {len(problems) - len(listed)} more." if len(problems) > len(listed) else ""
    return " ".join(" ".join(listed).split()) + more
