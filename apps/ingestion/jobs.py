from apps.ingestion.live import jobs as live

JOBS = [*live.JOBS]
