"""What one patient's huge import costs everyone else, on the embedded installation.

python -m benchmarks.site.fairness
"""

import time
from datetime import date

from benchmarks.installation import throwaway_installation
from benchmarks.itinerary import write_csv
from benchmarks.server import served, wait_until

HUGE_FILES = 20


def main() -> None:
    from django.conf import settings
    from django.core.files import File

    from apps.core.jobs import is_working
    from apps.core.models import Job
    from apps.dashboard.demo.life import fixes_record, life_generate
    from apps.events.models import Event
    from apps.ingestion.models import Import
    from apps.ingestion.uploads import import_create
    from apps.patients.notices import notice_raise
    from apps.patients.services import patient_create

    def trace(number: int, days: int) -> File:
        path = settings.DATA_DIR / f"{number}.csv"
        life = life_generate(1, days=days, first_day=date(2015 + number // 4, 1 + number % 4 * 3, 1))
        write_csv(fixes_record(life, interval_s=13), path)
        return File(path.open("rb"), path.name)

    busy, other = (patient_create(name=name, timezone="Europe/London", consent_by=name) for name in "AB")
    huge, small = import_create(patient=busy, files=[trace(n, 90) for n in range(HUGE_FILES)]), trace(HUGE_FILES, 3)
    with served():
        wait_until(Import.objects.filter(id=huge.id, state=Import.State.READING).exists)
        began, delays_s, diary_s = time.monotonic(), list[float](), None
        import_create(patient=other, files=[small])
        while is_working(busy.id):
            notice_raise(patient=busy, kind="test", episode=str(len(delays_s)), title="A notice")
            delays_s.append(wait_until(lambda: not Job.objects.filter(kind="friendsourcing.deliver_notice").exists()))
            if diary_s is None and Event.objects.filter(patient=other).exists():
                diary_s = time.monotonic() - began
            time.sleep(0.5)
        huge.refresh_from_db()
        print(f"{huge.report['kept']['fixes']:,} fixes took {time.monotonic() - began:.0f} s to a finished diary")
        print(f"Meanwhile {len(delays_s)} notices were each handled within {max(delays_s):.1f} s")
        print(f"Another patient's import, sent just after, was in their diary after {diary_s or float('inf'):.0f} s")


if __name__ == "__main__":
    with throwaway_installation():
        main()
