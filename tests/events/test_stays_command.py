import csv
import io

import pytest
from django.core.management import CommandError, call_command

from benchmarks.itinerary import Itinerary, write_csv


def test_it_prints_the_good_files_and_fails_on_the_bad_one_without_a_database(tmp_path):
    good, bad, printed = tmp_path / "a, day.csv", tmp_path / "notes.csv", io.StringIO()
    write_csv(Itinerary().stay(60).go(900).stay(30).fixes(), good)
    bad.write_text("nothing to see")
    with pytest.raises(CommandError, match=r"notes\.csv"):
        call_command("stays", str(bad), str(good), stdout=printed)
    first, second = csv.DictReader(printed.getvalue().splitlines())
    assert (first["file"], first["start"], second["end"]) == (
        str(good),
        "2025-06-02T08:00:00+00:00",
        "2025-06-02T09:41:30+00:00",
    )
    assert float(first["lat"]) == pytest.approx(52.09, abs=1e-4)
