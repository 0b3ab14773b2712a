import io
from datetime import UTC, date, datetime

import numpy as np
import openpyxl
import pytest

from apps.core.errors import AppError
from apps.ingestion.readers import messages
from apps.ingestion.tables import table, table_read
from apps.ingestion.tables.moments import dates_of
from tests.ingestion.files import POINTS, T0, csv, points_of, read

CLEAN = csv()


def column(*cells):
    return table_read("\n".join(["x;y", *(f"{cell};" for cell in cells)]).encode(), {"x": []}, ["x"])


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t").replace("\n", "\r"),
        CLEAN.replace(",", ", "),
        CLEAN.replace(",-", ",−"),
        "sep=|\n" + CLEAN.replace(",", "|"),
        ("Passeio de verão\n\n" + CLEAN + "\n,,\n  \n").encode("cp1252"),
        CLEAN.replace("time,lat,lon", '"Time Stamp", "LATITUDE (°)", "Longitude [deg]"'),
        CLEAN.replace("lon\n", "lon,accuracy\n"),
        CLEAN.replace("lon\n", "lon\nUTC,°,°\n"),
        CLEAN.replace("time", "Time (UTC)").replace("Z", ""),
        CLEAN.replace("time", "Time (GMT+1)").replace("Z", "").replace("T18", " 19"),
        CLEAN.replace("time", "date,time").replace("2024-05-29T", "29/05/2024,"),
        CLEAN.replace("time", "date,time").replace("2024-05-29T", "45441,"),
        CLEAN.replace(",-9.14", ",W 9.14"),
        CLEAN.replace("lat,lon", "LATITUDE,N/S,LONGITUDE,E/W").replace(",-", ",N,").replace("\n2", ",W\n2").rstrip()
        + ",W",
    ],
    ids=range(15),
)
def test_a_table_as_people_save_it_gives_the_same_fixes(content):
    reading, fixes = read(content)
    assert (reading.problem, points_of(fixes)) == ("", POINTS)


@pytest.mark.parametrize(
    "written",
    [
        *("2024-05-29 18:40Z", "2024-05-30T00:10:00+05:30", "2024-05-29T13:40:00.000-0500", "20240529T184000Z"),
        *("29/05/2024 18:40:00 UTC", "5/29/24 6:40 PM GMT", "29.05.2024 20:40 CEST", "2024/05/29 19:40 GMT+1"),
        *("29 May 2024 18:40:00 +00:00", "Wed, May 29, 2024 at 6:40 pm UTC", T0, T0 * 1000, f"{T0},0", T0 * 10**9),
    ],
)
def test_times_in_any_spelling(written):
    moments = column(written).moments("x")
    assert (moments.seconds[0], moments.zoned[0]) == (T0, True)


@pytest.mark.parametrize(
    "written", ["2024-05-29", "18:40", "2024-13-45 18:40", "May 2024 18:40", "2024-05-29 18:40 XYZ", "45441"]
)
def test_half_a_time_is_not_completed_by_guessing(written):
    assert np.isnan(column(written).moments("x").seconds[0])


def test_a_time_with_no_zone_is_local_time_at_its_position():
    reading, fixes = read("time,lat,lon\n2024-05-29 19:40,38.71,-9.14\n45441.61180555556,40.71,-74.0\n")
    assert (fixes.time_s.tolist(), reading.remark) == ([T0, T0 + 60], messages.LOCAL_TIMES)


def test_the_hour_that_autumn_repeats_is_told_apart_by_order():
    rows = "".join(
        f"2024-10-27 {clock},38.71,-9.14\n" for clock in ("00:40", "01:10", "01:40", "01:10", "01:40", "02:10")
    )
    assert set(np.diff(read("time,lat,lon\n" + rows)[1].time_s)) == {1800}


def test_day_and_month_are_never_guessed():
    with pytest.raises(AppError, match="01/02/2024 could have the day or the month first"):
        column("01/02/2024 10:00").moments("x")
    assert dates_of(["01/02/2024", "13/02/2024"])[0] == date(2024, 2, 1)
    assert dates_of(["01/02/2024", "02/13/2024"])[0] == date(2024, 1, 2)
    assert dates_of(["3 May 41", "1941"]) == [date(1941, 5, 3), None]


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1,234.5", "1,234", "12.5"], [1234.5, 1234, 12.5]),
        (["1.234,5", "1.234", "12,5", "1\xa0234,5"], [1234.5, 1234, 12.5, 1234.5]),
        (["52,376", "4,944"], [52.376, 4.944]),
        (["−4.5", "(4.5)", "4.5-", "4.5°S", "4°30'0\"W", "１２ m"], [-4.5] * 5 + [12]),
        (["about 3", "n/a", "inf", "#DIV/0!", "3 km"], [np.nan] * 5),
    ],
)
def test_numbers_in_any_spelling(cells, numbers):
    assert np.array_equal(column(*cells).numbers("x"), numbers, equal_nan=True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_names_survive_each_encoding_that_spreadsheets_save(encoding):
    names = ["João Conceição", "Mary O’Neill"]
    assert table_read("\n".join(["Name", *names]).encode(encoding), {"name": []}, ["name"]).texts("name") == names


def test_three_decimals_are_not_taken_for_thousands():
    fixes = read(f'time,lat,lon,accuracy\n{T0},52.371,4.941,"1,050"\n')[1]
    assert (fixes.lat[0], fixes.accuracy_m[0]) == (52.371, 1050)


def test_decimal_commas_between_comma_separators_are_refused_not_misread():
    assert read(CLEAN.replace(".", ","))[0].problem == messages.ONLY_OVERFULL


def test_a_missing_column_or_unreadable_time_is_named():
    assert "no column named “time”." in read(CLEAN.replace("time", "moment"))[0].problem
    assert "no column named “time” or “lat” or “lon”" in read(CLEAN.partition("\n")[2])[0].problem
    assert "Row 2 has “noon”" in read("time,lat,lon\nnoon,1,1\n")[0].problem


def rows(stamps, rest="38.71,-9.14", header="time,lat,lon"):
    return "\n".join([header, *(f"{stamp},{rest}" for stamp in stamps)])


EVERY_TEN_MINUTES = [f"{hour:02}:{minute}0" for hour in (0, 1, 1, 2) for minute in range(6)]
LONG_TABLES = {
    "a last date that settles the order": rows([*(f"05/{day:02}/2024 10:00" for day in range(1, 14))]),
    "a first date that settles it": rows([f"{day:02}/05/2024 10:00" for day in range(13, 0, -1)]),
    "the repeated hour": rows([f"2024-10-{day} {clock}" for day in (26, 27) for clock in EVERY_TEN_MINUTES]),
    "the same backwards": rows([f"2024-10-27 {clock}" for clock in EVERY_TEN_MINUTES[::-1]]),
    "line breaks in cells": rows(range(T0, T0 + 20), '38.71,-9.14,"a\n""b"",\nc",5" high', "time,lat,lon,note,size"),
    "a late decimal mark": rows(range(T0, T0 + 20), '38.71,-9.14,"1,050"', "time,lat,lon,acc") + f'\n{T0},1,1,"2,5"',
    "a late accent": (rows(range(T0, T0 + 20)) + f"\n{T0 + 20},38.71°,9.14°W").encode("cp1252"),
    "utf-16 and CR": rows(range(T0, T0 + 20)).replace("\n", "\r").encode("utf-16"),
    "cut off": rows(range(T0, T0 + 20)).removesuffix(",-9.14"),
    "an open quote": rows(range(T0, T0 + 20)) + f'\n{T0},1,"1\n{T0},2,2\n',
}


@pytest.mark.parametrize("content", LONG_TABLES.values(), ids=LONG_TABLES)
def test_blocks_of_any_size_give_what_the_whole_file_gives(content, monkeypatch):
    whole, fixes = read(content)
    assert len(fixes) >= 13
    for size in (61, 97, 150):
        monkeypatch.setattr(table, "BLOCK_BYTES", size)
        reading, again = read(content)
        assert (reading.problem, reading.skipped) == (whole.problem, whole.skipped)
        assert np.array_equal(again.tidy().columns, fixes.tidy().columns, equal_nan=True)


def test_dates_that_contradict_each_other_far_apart_keep_nothing(monkeypatch):
    monkeypatch.setattr(table, "BLOCK_BYTES", 60)
    reading, fixes = read(rows(["13/01/2024 10:00"] * 10 + ["01/13/2024 10:00"] * 10))
    assert (len(fixes), "the day or the month first" in reading.problem) == (0, True)


def test_the_last_row_may_hold_a_line_break_and_end_without_one():
    content = rows(range(T0, T0 + 3), '38.71,-9.14,"two\nlines"', "time,lat,lon,note")
    reading, fixes = read(content)
    assert (reading.problem, len(fixes)) == ("", 3)


def test_utf_16_that_stops_within_a_letter_keeps_its_rows():
    content = "name\nAna\nRui\n".encode("utf-16") + b"E"
    assert table_read(content, {"name": []}, ["name"]).texts("name") == ["Ana", "Rui"]


def test_an_open_quote_does_not_swallow_rows_silently():
    assert "never closed" in read(LONG_TABLES["an open quote"])[0].problem


def test_a_workbook_with_a_notes_sheet_and_a_sheet_for_each_part():
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Read me"])
    for points in (POINTS[:1], POINTS[1:]):
        sheet = book.create_sheet()
        for row in (["Walks"], [], [None, "Date", "Time (UTC)", "Lat", "Lng"]):
            sheet.append(row)
        for time_s, lat, lon in points:
            at = datetime.fromtimestamp(time_s, UTC)
            sheet.append([None, at.date(), at.time(), lat, lon])
    book.save(file)
    reading, fixes = read(file)
    assert (reading.format, points_of(fixes)) == ("xlsx", POINTS)
