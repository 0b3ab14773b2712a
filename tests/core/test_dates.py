from datetime import UTC
from zoneinfo import ZoneInfo

import pytest
from django.utils import translation

from apps.core.dates import when_parse
from apps.core.errors import AppError


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("summer 1968", "summer 1968"),
        ("Verão de 1968", "summer 1968"),
        ("winter 1970", "winter 1970"),
        ("the 1950s", "the 1950s"),
        ("1950's", "the 1950s"),
        ("anos 60", "the 1960s"),
        ("about 1954", "1954"),
        ("MAY 1971", "May 1971"),
        ("5/1971", "May 1971"),
        ("3rd May 1971", "Monday 3 May 1971"),
        ("May 3, 1971", "Monday 3 May 1971"),
        ("1971-05-03", "Monday 3 May 1971"),
        ("25.12.1971", "Saturday 25 December 1971"),
        ("12/25/1971", "Saturday 25 December 1971"),
        ("summer of '69", "summer 1969"),
        ("Christmas 1975", "December 1975"),
        ("1975-05", "May 1975"),
        ("1975-1980", "1975–1980"),
        ("1975/76", "1975–1976"),
        ("entre 1975 e 1980", "1975–1980"),
        ("June or July 1968", "June 1968 – July 1968"),
        ("3 May 1971 to 2 June 1971", "May 1971 – June 1971"),
        ("summer 1968 to winter 1969", "summer 1968 – winter 1969"),
        ("the 1950s or 60s", "the 1950s – the 1960s"),
        ("May 1968 - 1970", "1968–1970"),
        ("", ""),
    ],
)
def test_dates_are_read_as_people_write_them_and_read_back(typed, shown):
    when = when_parse(typed, UTC)
    assert when.text("UTC") == shown
    for language in ("en-gb", "pt"):
        with translation.override(language):
            assert when_parse(when.text("UTC"), UTC) == when


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("3/5/1971", "day first or month first"),
        ("31 February 1971", "not a date"),
        ("the 20s", "not a date"),
        ("long ago", "not a date"),
        ("1955 to 1950", "not a date"),
        ("June, July 1968", "not a date"),
        ("before 1970", "not a date"),
        ("aged 45", "not a date"),
        ("summer, when he was 35", "not a date"),
        ("40 years ago", "not a date"),
        ("2999", "future"),
    ],
)
def test_an_unclear_date_is_refused_with_its_cause(typed, cause):
    with pytest.raises(AppError, match=cause):
        when_parse(typed, UTC)


@pytest.mark.parametrize("zone", ["America/Sao_Paulo", "Asia/Tokyo"])
@pytest.mark.parametrize("typed", ["May 1971", "summer 1968", "1954", "the 1950s", "1975–1980"])
def test_a_period_typed_at_home_reads_the_same_for_a_photo_taken_abroad(typed, zone):
    assert when_parse(typed, ZoneInfo("Europe/Lisbon")).text(zone) == typed


def test_portuguese_months_and_weekdays_are_in_lower_case():
    with translation.override("pt"):
        assert when_parse("15 June 1968").text("UTC") == "sábado, 15 de junho de 1968"
