"""From a phone's trace to a question, in order. Each stage starts the next."""

from functools import cache
from importlib import import_module
from importlib.util import find_spec
from itertools import pairwise

from django.apps import apps

from apps.core.jobs import JobKind

STAGES = [
    "ingestion.import",  # files become fixes, photos and plans
    "events.detect",  # stays and photos become events, at places
    "wellbeing.check_outings",  # an outing on which they may have been lost is held back
    "events.name_places",  # guesses from the map, which also mark clinics as sensitive
    "events.screen",  # new events have passed both checks, and may be shared
    "routines.find",
    "questions.ask",
    "friendsourcing.send",
]
# Most fixes from a live phone change no event, and then nothing later has work to do.
MAY_END_EARLY = {"ingestion.import", "events.detect", "questions.ask"}
# Answers and carers' edits are folded into the diary as they arrive; then the pipeline resumes here.
RESUMES_AT = {"events.follow_claims": "routines.find"}


@cache
def job_kinds() -> dict[str, JobKind]:
    names = [f"{app.name}.jobs" for app in apps.get_app_configs() if app.name.startswith("apps.")]
    modules = [import_module(name) for name in names if find_spec(name)]
    return {kind.name: kind for module in modules for kind in getattr(module, "JOBS", ())}


def stage_after(name: str, *, changed: bool) -> str | None:
    if not changed and name in MAY_END_EARLY:
        return None
    return (dict(pairwise(STAGES)) | RESUMES_AT).get(name)
