import errno
import threading
from datetime import timedelta
from uuid import uuid4

import pytest
import time_machine
from django.db import connection
from django.urls import reverse
from django.utils import timezone

from apps.core.jobs import JobKind, job_enqueue
from apps.core.models import Job
from workers import runner
from workers.pipeline import STAGES, job_kinds, stage_after

pytestmark = pytest.mark.django_db
ONE, TWO = uuid4(), uuid4()


@pytest.fixture
def define(monkeypatch):
    return lambda name, handler, **options: monkeypatch.setitem(job_kinds(), name, JobKind(name, handler, **options))


def drain():
    while runner.run_next("quick"):
        pass


def test_every_stage_has_a_handler_and_leads_to_the_next():
    assert set(STAGES) <= job_kinds().keys()
    assert [stage_after(stage, changed=True) for stage in STAGES] == [*STAGES[1:], None]
    assert stage_after("events.detect", changed=False) is None


def test_waiting_work_is_asked_for_once_but_running_work_again(define):
    runs = []

    def handler(job):
        runs.append(job.key)
        if len(runs) == 1:
            job_enqueue("test", key="a")

    define("test", handler)
    job_enqueue("test", key="a", delay_s=600)
    job_enqueue("test", key="a")
    drain()
    assert (runs, Job.objects.count()) == (["a", "a"], 0)


def test_a_dead_workers_job_runs_again_after_its_lease(define):
    class Killed(BaseException):
        pass

    def handler(job):
        if job.attempts == 1:
            raise Killed

    define("test", handler)
    job_enqueue("test")
    with pytest.raises(Killed):
        runner.run_next("quick")
    assert not runner.run_next("quick")
    with time_machine.travel(timezone.now() + runner.LEASE + timedelta(seconds=1)):
        drain()
    assert not Job.objects.exists()


def test_one_patient_is_never_worked_on_twice_at_once_and_others_go_ahead(define):
    order = []

    def first(job):
        drain()
        order.append("first ends")

    define("first", first, lock="diary")
    define("second", lambda job: order.append(job.patient_id), lock="diary")
    for kind, patient_id in (("first", ONE), ("second", ONE), ("second", TWO)):
        job_enqueue(kind, patient_id=patient_id)
    drain()
    assert order == [TWO, "first ends", ONE]


def test_a_long_job_calls_for_a_second_worker_only_when_another_patient_waits(define):
    answers = []

    def long_job(job):
        for patient_id in (ONE, TWO):
            job_enqueue("short", patient_id=patient_id, delay_s=-10)
            answers.append(runner.keeps_another_waiting("quick"))

    define("long", long_job)
    define("short", bool)
    job_enqueue("long", patient_id=ONE)
    drain()
    assert answers == [False, True]


def test_a_job_that_keeps_failing_blocks_nothing_and_is_shown_without_its_words(define, as_admin):
    done, position = [], "38." + "71234"

    def failing(job):
        raise ValueError(position)

    define("failing", failing, lock="diary")
    define("sound", done.append, lock="diary")
    job_enqueue("failing", patient_id=ONE)
    job_enqueue("sound", patient_id=ONE)
    for hours in range(0, 2 * runner.MOST_ATTEMPTS, 2):
        with time_machine.travel(timezone.now() + timedelta(hours=hours)):
            drain()
        assert len(done) == 1
    page = as_admin.get(reverse("archive:status")).content.decode()
    assert "Given up" in page
    assert "ValueError" in page
    assert position not in page
    as_admin.post(reverse("archive:job", args=[Job.objects.get().id]))
    assert not Job.objects.get().given_up


def test_work_resumes_however_long_the_disk_was_full(define):
    runs = []

    def handler(job):
        runs.append(job)
        if len(runs) <= 2 * runner.MOST_ATTEMPTS:
            raise OSError(errno.ENOSPC, "No space left")

    define("test", handler)
    job_enqueue("test")
    for hours in range(1 + 2 * runner.MOST_ATTEMPTS):
        with time_machine.travel(timezone.now() + timedelta(hours=hours)):
            drain()
    assert not Job.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_rival_workers_run_each_job_once(define):
    runs = []
    define("test", lambda job: runs.append(job.patient_id))
    patients = [uuid4() for _ in range(30)]
    for patient_id in patients:
        job_enqueue("test", patient_id=patient_id)
    workers = [threading.Thread(target=lambda: (drain(), connection.close())) for _ in range(4)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    assert sorted(runs) == sorted(patients)


def test_a_later_stage_does_not_queue_again_behind_a_backlog(define, monkeypatch):
    order = []
    for name in ("first", "second"):
        define(name, lambda job: order.append((job.kind, job.patient_id)))
    monkeypatch.setattr("workers.pipeline.STAGES", ["first", "second"])
    job_enqueue("first", patient_id=ONE, delay_s=-20)
    job_enqueue("first", patient_id=TWO, delay_s=-10)
    drain()
    assert order == [("first", ONE), ("second", ONE), ("first", TWO), ("second", TWO)]
