"""A care home's residents, from the spreadsheet that it already keeps."""

import re
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import timezone as clock
from django.utils.translation import gettext as _

from apps.core.errors import AppError
from apps.core.text import plain
from apps.patients.models import Patient, User
from apps.patients.services import patient_create

SPREADSHEET_DAY_ZERO = date(1899, 12, 30)
MAX_BYTES = 5 * 2**20
MAX_RESIDENTS = 2000
MOST_PROBLEMS_SHOWN = 20
COLUMNS = {
    "name": ["full name", "resident", "resident name", "first name", "forename", "nome"],
    "surname": ["last name", "family name", "apelido"],
    "born": ["birth year", "year of birth", "date of birth", "dob", "birthday", "data de nascimento"],
    "unit": ["floor", "wing", "ward", "house", "unidade"],
    "language": ["idioma", "lingua"],
}
# What a list of rooms says of one with no resident.
NOBODY = {"vacant", "empty", "vago", "livre"}
LANGUAGES = {"en": "en-gb", "en-": "en-gb", "eng": "en-gb", "ing": "en-gb", "pt": "pt", "pt-": "pt", "por": "pt"}


@dataclass
class Report:
    added: list[Patient] = field(default_factory=list)
    already_here: list[str] = field(default_factory=list)
    given_english: list[str] = field(default_factory=list)


@transaction.atomic
def residents_import(*, data: bytes, timezone: str, carer: User | None) -> Report:
    """All rows or none. It records no consent, which is a decision for each person."""
    from apps.ingestion.tables.table import table_read  # pyarrow is slow to import.

    if len(data) > MAX_BYTES:
        raise AppError(_("The file is larger than 5 MB, which is too large for a list of residents."))
    table = table_read(data, COLUMNS, ["name"])
    if table.cut_off or table.overfull.any():
        raise AppError(_("A row has more or fewer cells than the headings. Save the file again from the spreadsheet."))
    if len(table) > MAX_RESIDENTS:
        raise AppError(_("The file has more than %(most)s residents.") % {"most": MAX_RESIDENTS})
    known = {(plain(name), year) for name, year in Patient.objects.values_list("name", "birth_year")}
    units = {plain(unit): unit for unit in Patient.objects.values_list("unit", flat=True)}
    report, problems = Report(), []
    for line, first, surname, born, unit, language in zip(table.lines, *map(table.texts, COLUMNS), strict=True):
        name = first if plain(first).endswith(f" {plain(surname)}") else f"{first} {surname}".strip()
        if plain(name) in NOBODY or not any(map(str.isalnum, name + born + unit)):
            continue
        # Staff are assigned by unit, so "elm" must be the same one as "Elm".
        unit = units.setdefault(plain(unit).rstrip("."), unit.rstrip(".")[:60])
        try:
            year = _birth_year(born)
            if (plain(name), year) in known:
                report.already_here.append(name)
                continue
            code = LANGUAGES.get(plain(language)[:3])
            details: dict[str, Any] = {"birth_year": year, "unit": unit, "language": code or settings.LANGUAGE_CODE}
            report.added.append(patient_create(name=name, timezone=timezone, carer=carer, **details))
        except AppError as error:
            problems.append(_("Row %(line)s: %(why)s") % {"line": line, "why": error})
            continue
        known.add((plain(name), year))
        if language and not code:
            report.given_english.append(name)
    if problems:
        raise AppError(" ".join([_("Nobody was added."), *problems[:MOST_PROBLEMS_SHOWN]]))
    return report


def _birth_year(text: str) -> int | None:
    """Only the year is kept, so the order of day and month never matters."""
    if not text:
        return None
    if len(text) == 5 and text.isdecimal():
        text = str(SPREADSHEET_DAY_ZERO + timedelta(int(text)))
    numbers = [int(digits) for digits in re.findall(r"\d{1,8}", text)]
    # Two digits above 31 can only be a year, and no resident was born in this century's thirties or later.
    years = [number for number in numbers if 1880 <= number <= clock.now().year]
    years = years or [1900 + number for number in numbers[:3] if 31 < number < 100]
    if len(years) != 1:
        raise AppError(_("“%(text)s” has no clear year of birth. Write it in full, such as 1946.") % {"text": text})
    return years[0]
