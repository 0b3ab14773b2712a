"""Memory and processor use of the embedded installation at rest, after it has built the demo, and time to restart.

python -m benchmarks.site.rest
"""

import time

import psutil

from benchmarks.installation import throwaway_installation
from benchmarks.server import served, wait_until

SETTLING_S = WATCHING_S = 60


def main() -> None:
    from apps.core.jobs import is_working
    from apps.dashboard.demo.lifecycle import demo_start

    patient = demo_start(carers=[])
    with served() as (server, _):
        print(f"The demo took {wait_until(lambda: not is_working(patient.id)):.0f} s")
        time.sleep(SETTLING_S)
        processes = [psutil.Process(server.pid), *psutil.Process(server.pid).children(recursive=True)]
        before_s = sum(sum(process.cpu_times()[:2]) for process in processes)
        time.sleep(WATCHING_S)
        share = (sum(sum(process.cpu_times()[:2]) for process in processes) - before_s) / WATCHING_S
        memory = [process.memory_full_info() for process in processes]
        resident, proportional = (sum(getattr(one, name) for one in memory) / 1e6 for name in ("rss", "pss"))
        print(
            f"At rest: {share:.1%} of a core; {resident:.0f} MB resident, {proportional:.0f} MB with shared pages split"
        )
    began = time.monotonic()
    with served():
        print(f"Ready {time.monotonic() - began:.1f} s after a restart")


if __name__ == "__main__":
    with throwaway_installation():
        main()
