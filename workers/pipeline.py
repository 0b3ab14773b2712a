"""From a phone's trace to a question, in order. Each stage starts the next, unless it changed nothing."""

from functools import cache
from importlib import import_module
from importlib.util import find_spec

from apps.core.jobs import JobKind

STAGES = [
    "ingestion.import",  # files become fixes, photos and plans
    "events.detect",  # stays and photos become events, at places
    "wellbeing.check_outings",  # an outing on which they may have been lost is held back
    "events.name_places",  # guesses from the map, which also mark clinics as sensitive
    "routines.find",
    "questions.ask",
    "friendsourcing.send",
]
# Answers and carers' edits are folded into the diary as they arrive; then the pipeline resumes here.
RESUMES_AT = {"events.follow_claims": "routines.find"}

APPS = ["media", "ingestion", "events", "routines", "questions", "friendsourcing", "wellbeing", "reminiscence"]
APPS += ["archive"]


@cache
def job_kinds() -> dict[str, JobKind]:
    modules = [import_module(f"apps.{app}.jobs") for app in APPS if find_spec(f"apps.{app}.jobs")]
    return {kind.name: kind for module in modules for kind in module.JOBS}


def stage_after(name: str) -> str | None:
    if name in RESUMES_AT:
        later = STAGES[STAGES.index(RESUMES_AT[name]) :]
    else:
        later = STAGES[STAGES.index(name) + 1 :] if name in STAGES else []
    return next((stage for stage in later if stage in job_kinds()), None)
