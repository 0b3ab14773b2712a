from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet


def uncounted_page(rows: QuerySet[Any], size: int, asked: str) -> Page:
    """Looks only one row ahead, where counting them all would take longer than the rest. Page it `has_no_total`."""
    number = max(int(asked), 1) if asked.isdecimal() and len(asked) < 6 else 1
    page = Paginator(list(rows.values_list("id", flat=True)[: number * size + 1]), size).get_page(number)
    found = rows.order_by().in_bulk(page.object_list)
    page.object_list = [found[key] for key in page.object_list if key in found]
    return page
