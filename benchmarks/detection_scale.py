"""What detection costs with a month of history and with five years, in CPU time.

python -m benchmarks.detection_scale
"""

import time
from collections.abc import Callable
from datetime import date
from statistics import median

from benchmarks.installation import throwaway_installation


def cpu_ms(work: Callable[..., object], **arguments: object) -> float:
    began = time.process_time()
    work(**arguments)
    return 1000 * (time.process_time() - began)


def measure(days: int) -> None:
    # Models can be imported only once Django is set up.
    from apps.dashboard.demo.life import fixes_record, life_generate
    from apps.events.detection.run import changes_detect, places_detect
    from apps.events.detection.tuning import detection_preview
    from apps.events.models import Event
    from apps.events.review import events_to_review
    from apps.ingestion.tracks import track_store
    from apps.patients.services import patient_create

    patient = patient_create(name="Artur", timezone="Europe/London", consent_by="Artur")
    fixes = fixes_record(life_generate(7, days=days, first_day=date(2019, 1, 7), silent_share=0), interval_s=15)
    track_store(patient=patient, fixes=fixes[:-20], source="phone")
    figures = {"everything": cpu_ms(changes_detect, patient=patient)}
    live = []
    for index in range(len(fixes) - 20, len(fixes)):
        track_store(patient=patient, fixes=fixes[index : index + 1], source="phone")
        live.append(cpu_ms(changes_detect, patient=patient))
    figures["a new fix"] = median(live)
    figures["places again"] = cpu_ms(places_detect, patient=patient)
    figures["order of review"] = median(cpu_ms(events_to_review, patient=patient, limit=20) for _ in range(3))
    figures["preview"] = cpu_ms(detection_preview, patient=patient, shortest_s=900, eagerness=0, learns=True)
    timings = ", ".join(f"{name} {ms:.0f} ms" for name, ms in figures.items())
    print(f"{days} days, {len(fixes)} fixes, {Event.objects.filter(patient=patient).count()} events: {timings}")


if __name__ == "__main__":
    with throwaway_installation():
        measure(30)
        measure(1826)
