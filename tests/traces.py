from datetime import UTC, date, datetime

from apps.dashboard.demo.life import Habit, fixes_record, life_generate

CAFE = Habit(("cafe",), "daily", tuple(range(7)), start_min=10 * 60, length_min=60)


def write_trace(path, days, first_day=date(2025, 3, 3)):
    """A made-up person in London's time zone, at one café from ten to eleven each day."""
    steady = {"skipped_share": 0, "jitter_min": 0, "silent_share": 0, "outings_per_week": 0}
    fixes = fixes_record(life_generate(1, days=days, first_day=first_day, habits=[CAFE], **steady), interval_s=120)
    rows = (
        f"{datetime.fromtimestamp(time_s, UTC).isoformat()},{lat:.6f},{lon:.6f},{accuracy_m:.0f}\n"
        for time_s, lat, lon, accuracy_m in zip(*fixes.columns, strict=True)
    )
    path.write_text("time,lat,lon,accuracy\n" + "".join(rows))
    return path
