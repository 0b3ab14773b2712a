"""Celery wakes workers to look at the job table. A lost message costs a second, never a job."""

import time

from celery import Celery
from celery.beat import EmbeddedService, Scheduler
from django.conf import settings
from django.db import close_old_connections, connections

from apps.core.key import key_has_changed
from workers.runner import HEARTBEAT_EVERY_S, heartbeat_record, run_next, schedule_repeating

SWEEP_EVERY_S = 1

app = Celery("rememberme", broker=settings.REDIS_URL or "memory://localhost", fixups=[])
app.conf.update(
    task_ignore_result=True,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    broker_transport_options={} if settings.REDIS_URL else {"polling_interval": 0.2},
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
)


@app.task(name="sweep")
def sweep(queue: str) -> None:
    close_old_connections()
    beaten_at = time.monotonic()
    while not key_has_changed() and run_next(queue):
        close_old_connections()
        # A long run of short jobs leaves this worker no turn for the heartbeat task.
        if time.monotonic() - beaten_at > HEARTBEAT_EVERY_S:
            heartbeat(queue)
            beaten_at = time.monotonic()


@app.task(name="heartbeat")
def heartbeat(queue: str) -> None:
    close_old_connections()
    heartbeat_record(queue)
    schedule_repeating()


def schedule(queue: str) -> dict[str, dict[str, object]]:
    """Each worker has its own scheduler: a wake-up too many does no harm, and no single one can be lost."""
    return {
        task: {"task": task, "schedule": every_s, "args": [queue], "options": {"queue": queue, "expires": 5 * every_s}}
        for task, every_s in (("sweep", SWEEP_EVERY_S), ("heartbeat", HEARTBEAT_EVERY_S))
    }


def work(queue: str, concurrency: int) -> None:
    """Runs a worker and its scheduler until the process is stopped."""
    app.conf.beat_schedule = schedule(queue)
    heartbeat(queue)
    options = ["--quiet", "worker", "--queues", queue, "--loglevel", "ERROR", "--without-mingle", "--without-gossip"]
    if settings.REDIS_URL:
        # Forked children must not share this process's connection.
        connections.close_all()
        app.worker_main(
            [
                *options,
                "--beat",
                "--scheduler",
                "celery.beat:Scheduler",
                "--concurrency",
                str(concurrency),
                "--hostname",
                f"{queue}@%h",
            ]
        )
    else:
        sweep.apply_async([queue], queue=queue)
        # The broker lives in this process's memory, so the scheduler must be a thread of it.
        EmbeddedService(app, thread=True, scheduler_cls=Scheduler).start()
        app.worker_main([*options, "--pool", "solo", "--without-heartbeat"])
