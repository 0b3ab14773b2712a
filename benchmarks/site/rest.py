"""Memory and processor use of the embedded installation at rest, after it has built the demo, and time to restart.

python -m benchmarks.site.rest
"""

import time

import psutil

from benchmarks.installation import throwaway_installation
from benchmarks.server import served, wait_until

WATCHING_S = 60


def cpu_s(web: psutil.Process) -> float:
    """With that of workers which have come and gone."""
    return sum(sum(process.cpu_times()[:4]) for process in (web, *web.children()))


def main() -> None:
    from apps.core.jobs import is_working
    from apps.dashboard.demo.lifecycle import demo_start

    patient = demo_start(carers=[])
    with served() as (server, _):
        print(f"The demo took {wait_until(lambda: not is_working(patient.id)):.0f} s")
        web = psutil.Process(server.pid)
        wait_until(lambda: not is_working(patient.id) and len(web.children()) == 1)
        before_s = cpu_s(web)
        time.sleep(WATCHING_S)
        share = (cpu_s(web) - before_s) / WATCHING_S
        memory = [process.memory_full_info() for process in (web, *web.children())]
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
