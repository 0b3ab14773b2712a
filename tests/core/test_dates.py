from datetime import UTC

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
        ("1950 to 1955", "not a date"),
        ("2999", "future"),
    ],
)
def test_an_unclear_date_is_refused_with_its_cause(typed, cause):
    with pytest.raises(AppError, match=cause):
        when_parse(typed, UTC)
