"""How long asking and answering take in a made-up diary of five years and of ten.

python -m benchmarks.family_speed
"""

import random
import statistics
import time
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from benchmarks.installation import throwaway_installation

OUTINGS_A_DAY = 3
ROUNDS = 9


def build(years: int) -> Any:
    """Nothing is named or confirmed and everything is shared, which leaves the most gaps."""
    from django.utils import timezone

    from apps.events.models import Event, Place
    from apps.events.refold import events_refold
    from apps.patients.links import relative_link_ensure
    from apps.patients.models import Person, User
    from apps.patients.services import patient_create

    rng, carer = random.Random(years), User.objects.create(username=f"carer{years}", name="Carer")
    patient = patient_create(name="Artur", timezone="Europe/Lisbon", consent_by="Artur", carer=carer, auto_share=True)
    places = Place.objects.bulk_create(Place(patient=patient, lat=38.7, lon=-9.1) for _ in range(60 * years))
    starts = [timezone.now() - timedelta(days=1 + n / OUTINGS_A_DAY) for n in range(365 * years * OUTINGS_A_DAY)]
    events = Event.objects.bulk_create(
        Event(
            patient=patient,
            origins=["stay"],
            detected_start=start,
            detected_end=start + timedelta(minutes=rng.randrange(15, 180)),
            detected_place=places[int(len(places) * rng.random() ** 4)],
            confidence=rng.uniform(0.5, 1),
            zone=patient.timezone,
        )
        for start in starts
    )
    events_refold(event.id for event in events)
    for number in range(5):
        link = relative_link_ensure(person=Person.objects.create(patient=patient, name=f"Relative {number}"))
    return patient, carer, link


def measure(years: int) -> dict[str, tuple[float, float]]:
    from django.test import Client

    from apps.events.models import Place
    from apps.questions.asking import asks_plan
    from apps.questions.gaps import questions_make
    from apps.questions.models import Question

    patient, carer, link = build(years)
    relative, signed_in = Client(SERVER_NAME="localhost"), Client(SERVER_NAME="localhost")
    signed_in.force_login(carer)

    def ask() -> None:
        questions_make(patient=patient)
        asks_plan(patient=patient)

    def page(client: Client, path: str) -> Callable[[], None]:
        def get() -> None:
            if client.get(path).status_code != 200:
                raise SystemExit(f"A page failed: {path}")

        return get

    def answer() -> None:
        question = Question.objects.filter(patient=patient, kind="where", is_settled=False).earliest("-worth")
        relative.post(f"/r/{link.token}/questions/{question.id}/", {"text": f"Place {question.id}"})
        if not Place.objects.get(id=question.about_id).name:
            raise SystemExit("An answer did not reach the diary.")

    steps = {
        "Find gaps and choose whom to ask": ask,
        "A relative's questions": page(relative, f"/r/{link.token}/"),
        "The family's feed": page(relative, f"/r/{link.token}/diary/"),
        "An answer, from its arrival to the diary": answer,
        "The carer's queue": page(signed_in, f"/p/{patient.id}/questions/"),
        "The carer's list of answers": page(signed_in, f"/p/{patient.id}/answers/"),
    }
    return {name: timed(step) for name, step in steps.items()}


def timed(step: Callable[[], None]) -> tuple[float, float]:
    """The median and the worst CPU time in ms, after one run that loads code and templates."""
    step()
    times = []
    for _ in range(ROUNDS):
        start = time.process_time()
        step()
        times.append(1000 * (time.process_time() - start))
    return statistics.median(times), max(times)


def main() -> None:
    with throwaway_installation():
        five, ten = measure(5), measure(10)
    print("| CPU ms: median (worst) | Five years | Ten years |\n| --- | --- | --- |")
    for name in five:
        print(f"| {name} | {five[name][0]:.0f} ({five[name][1]:.0f}) | {ten[name][0]:.0f} ({ten[name][1]:.0f}) |")


if __name__ == "__main__":
    main()
