from apps.core.jobs import JobKind
from apps.core.models import Job
from apps.dashboard.demo.lifecycle import BUILD_JOB
from apps.patients.models import Patient


def build_demo(job: Job) -> None:
    from apps.dashboard.demo.building import demo_build  # It imports nearly everything, and is needed once.

    if job.patient_id and (patient := Patient.objects.filter(id=job.patient_id, is_demo=True).first()):
        demo_build(patient)


JOBS = [JobKind(BUILD_JOB, build_demo, queue="bulk")]
