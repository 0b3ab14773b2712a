"""The account of one file: what it held and what was skipped."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from apps.core.fixes import Fixes
from apps.core.geo import is_position
from apps.ingestion.readers import limits, messages
from apps.ingestion.readers.records import Exchange, Post, Sidecar, Visit
from apps.ingestion.readers.values import EARLIEST_S, is_plausible, latest_s, number, text

BATCH_FIXES = 200_000

FixSink = Callable[[str, Fixes], None]  # Receives a device's name and some of its fixes, in no order.


@dataclass
class Reading:
    """Readers report here. Fixes pass on to the sink in batches, so a file of any size needs little memory."""

    name: str
    sink: FixSink
    format: str | None = None
    fixes: int = 0
    first_s: float | None = None
    last_s: float | None = None
    visits: list[Visit] = field(default_factory=list)
    exchanges: list[Exchange] = field(default_factory=list)
    posts: list[Post] = field(default_factory=list)
    calendar: str = ""
    calendar_entries: int = 0
    sidecar: Sidecar | None = None  # for the picture whose name matches this file's
    described: dict[str, Sidecar] = field(default_factory=dict)  # for pictures named by their path
    skipped: Counter[str] = field(default_factory=Counter)
    remark: str = ""
    problem: str = ""
    _waiting: defaultdict[str, Any] = field(default_factory=lambda: defaultdict(lambda: array("d")))
    _waiting_count: int = 0
    _devices: set[str] = field(default_factory=set)

    @property
    def usable(self) -> int:
        return self.fixes + len(self.visits) + len(self.exchanges) + len(self.posts) + self.calendar_entries

    def skip(self, reason: str, count: int = 1) -> None:
        if count:
            self.skipped[reason] += int(count)

    def told_apart(self, device: str) -> str:
        """Its name, or none once the file has named too many."""
        if device not in self._devices and len(self._devices) >= limits.MAX_DEVICES:
            return ""
        self._devices.add(device)
        return device

    def add_point(self, time_s: float, lat: Any, lon: Any, accuracy_m: Any = None, device: str = "") -> None:
        accuracy_m = np.nan if accuracy_m is None else number(accuracy_m)
        self._waiting[self.told_apart(device)].extend((time_s, number(lat), number(lon), accuracy_m))
        self._waiting_count += 1
        if self._waiting_count >= BATCH_FIXES:
            self.flush()

    def flush(self) -> None:
        self._waiting_count = 0
        while self._waiting:
            device, values = self._waiting.popitem()
            self.add_fixes(Fixes.of(*np.frombuffer(values).reshape(-1, 4).T), device)

    def add_fixes(self, fixes: Fixes, device: str = "") -> None:
        placed = is_position(fixes.lat, fixes.lon)
        untimed = np.isnan(fixes.time_s)
        plausible = (fixes.time_s >= EARLIEST_S) & (fixes.time_s <= latest_s())
        self.skip(messages.NO_POSITION, np.sum(~placed))
        self.skip(messages.NO_TIME, np.sum(placed & untimed))
        self.skip(messages.BAD_TIME, np.sum(placed & ~untimed & ~plausible))
        usable = placed & plausible
        good = fixes if usable.all() else fixes[usable]
        if len(good):
            good.accuracy_m[~((good.accuracy_m > 0) & (good.accuracy_m < 1e7))] = np.nan  # 0 and -1 mean unknown.
            self.fixes += len(good)
            self._cover(good.time_s.min(), good.time_s.max())
            self.sink(text(device, 60), good)

    def add_visit(self, visit: Visit) -> None:
        if not is_position(visit.lat, visit.lon):
            self.skip(messages.NO_POSITION)
        elif self.accepts_time(visit.start_s, visit.end_s):
            self.visits.append(visit)

    def accepts_time(self, start_s: float, end_s: float | None = None) -> bool:
        """Counts the record as skipped if its time is unusable."""
        end_s = start_s if end_s is None else end_s
        if not (is_plausible(start_s) and is_plausible(end_s) and start_s <= end_s):
            self.skip(messages.NO_TIME if np.isnan(start_s + end_s) else messages.BAD_TIME)
            return False
        self._cover(start_s, end_s)
        return True

    def _cover(self, start_s: float, end_s: float) -> None:
        self.first_s = float(min(start_s, self.first_s or start_s))
        self.last_s = float(max(end_s, self.last_s or end_s))
