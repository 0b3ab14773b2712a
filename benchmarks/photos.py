"""Twelve-megapixel photos through `import_data` with the server running, and thumbnails against other recipes.

    python -m benchmarks.photos [COUNT] [PEER_PYTHON]

COUNT is 1,000 by default, which needs 7 GB of temporary space. PEER_PYTHON has benchmarks/peers-photos.txt installed.
"""

import io
import subprocess
import sys
import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import requests
from PIL import ExifTags, Image, ImageOps

from apps.media.algorithms.formats import FORMATS
from apps.media.algorithms.pictures import open_picture, picture_copies
from benchmarks.installation import throwaway_installation
from benchmarks.server import COMMAND, served, wait_until

SIDE = 480
ROUNDS = 30
VIPS = f"""import pyvips, sys, time
pyvips.cache_set_max(0)
started = time.process_time()
for _ in range({ROUNDS}):
    pyvips.Image.thumbnail(sys.argv[1], {SIDE}).jpegsave_buffer(Q=84, keep="none")
print((time.process_time() - started) / {ROUNDS})"""


def write_photos(folder: Path, count: int) -> None:
    """Outings of ten photos. The pixels are shared, and grainy enough to weigh what a phone's photo does."""
    random, encoded = np.random.default_rng(1), io.BytesIO()
    shapes = Image.fromarray(random.integers(30, 220, (75, 100, 3), dtype=np.uint8)).resize((4000, 3000))
    grain = random.integers(0, 14, (3000, 4000, 1), dtype=np.uint8)
    Image.fromarray(np.asarray(shapes) + grain).save(encoded, "JPEG", quality=92)
    for number in range(count):
        outing, exif = number // 10, Image.Exif()
        taken = datetime(2025, 1, 1, 11, tzinfo=UTC) + timedelta(days=outing, minutes=4 * (number % 10))
        exif[ExifTags.Base.Orientation] = 6
        exif[ExifTags.IFD.Exif] = {ExifTags.Base.DateTimeOriginal: f"{taken:%Y:%m:%d %H:%M:%S}"}
        exif[ExifTags.IFD.GPSInfo] = {1: "N", 2: (38.0, 30.0 + outing % 20, 0.0), 3: "W", 4: (9.0, 8.0, 0.0)}
        tags = exif.tobytes()
        header = b"\xff\xd8\xff\xe1" + (len(tags) + 2).to_bytes(2) + tags
        (folder / f"IMG_{number:05}.jpg").write_bytes(header + encoded.getvalue()[2:])


def import_while_browsing(folder: Path, count: int) -> None:
    # Models can be imported only once Django is set up.
    from django.test import Client

    from apps.events.models import Event
    from apps.media.models import Media
    from apps.patients.models import User
    from apps.patients.services import patient_create

    carer, client = User.objects.create(username="carer", name="Carer"), Client()
    patient = patient_create(name="Person", timezone="Europe/Lisbon", consent_by="Themselves", carer=carer)
    client.force_login(carer)
    waiting, cookies = Media.objects.filter(is_prepared=False), {key: one.value for key, one in client.cookies.items()}
    with served() as (_, port):

        def milliseconds(path: str) -> float:
            asked = time.perf_counter()
            requests.get(
                f"http://127.0.0.1:{port}/p/{patient.id}/{path}", cookies=cookies, timeout=60
            ).raise_for_status()
            return (time.perf_counter() - asked) * 1000

        started = time.monotonic()
        importing = subprocess.Popen(
            [*COMMAND, "import_data", "--patient", f"{patient.id}", f"{folder}"], stdout=subprocess.DEVNULL
        )
        wait_until(lambda: Media.objects.count() == count)
        print(f"Stored: {count / (time.monotonic() - started):.0f} photos a second")
        wait_until(Event.objects.listed().exists)
        print(f"Events in the diary after {time.monotonic() - started:.0f} s, with {waiting.count()} thumbnails to go")
        pages_ms = [milliseconds(f"diary/2025-01-{day:02}/") for day in range(1, 11)]
        oldest = waiting.order_by("start").values_list("id", flat=True)[:10]
        thumbs_ms = [milliseconds(f"media/{media_id}/thumb/") for media_id in oldest]
        print(f"Meanwhile: a day page {np.median(pages_ms):.0f} ms, a missing thumbnail {np.median(thumbs_ms):.0f} ms")
        wait_until(lambda: not waiting.exists())
        print(f"Stored and thumbnailed: {count / (time.monotonic() - started):.0f} photos a second")
        importing.wait()


def compare_thumbnails(path: Path, peer_python: str) -> None:
    def ours() -> None:
        with path.open("rb") as file:
            picture_copies(open_picture(file, FORMATS["jpeg"]), [SIDE])

    def pillow() -> None:
        image = Image.open(path)
        image.thumbnail((SIDE, SIDE))
        ImageOps.exif_transpose(image).save(io.BytesIO(), "JPEG", quality=84)

    def cpu_s(make: Callable[[], None]) -> float:
        started = time.process_time()
        for _ in range(ROUNDS):
            make()
        return (time.process_time() - started) / ROUNDS

    costs = {"RememberMe": cpu_s(ours), "Pillow's thumbnail()": cpu_s(pillow)}
    if peer_python:
        costs["libvips"] = float(subprocess.check_output([peer_python, "-c", VIPS, f"{path}"]))
    print(f"CPU for one thumbnail of {path.stat().st_size / 1e6:.1f} MB:")
    for name, cost_s in costs.items():
        print(f"  {name:22} {cost_s * 1000:.0f} ms")


if __name__ == "__main__":
    how_many = int(sys.argv[1]) if len(sys.argv) > 1 else 1000
    with TemporaryDirectory() as photos, throwaway_installation():
        write_photos(Path(photos), how_many)
        compare_thumbnails(Path(photos, "IMG_00000.jpg"), sys.argv[2] if len(sys.argv) > 2 else "")
        import_while_browsing(Path(photos), how_many)
