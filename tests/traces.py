from datetime import date

from apps.dashboard.demo.life import Habit, fixes_record, life_generate
from benchmarks.itinerary import write_csv

CAFE = Habit(("cafe",), "daily", tuple(range(7)), start_min=10 * 60, length_min=60)


def write_trace(path, days, first_day=date(2025, 3, 3)):
    """A made-up person in London's time zone, at one café from ten to eleven each day."""
    steady = {"skipped_share": 0, "jitter_min": 0, "silent_share": 0, "outings_per_week": 0}
    fixes = fixes_record(life_generate(1, days=days, first_day=first_day, habits=[CAFE], **steady), interval_s=120)
    write_csv(fixes, path)
    return path
