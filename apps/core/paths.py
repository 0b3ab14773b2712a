from functools import lru_cache
from typing import Any
from uuid import UUID

from django.urls import reverse

ANY_ID = UUID(int=0)


def path_to(name: str, *args: Any) -> str:
    """`reverse` for pages with hundreds of links: a route is looked up once, and the ids are filled in."""
    pattern = _pattern(name, *(ANY_ID if isinstance(arg, UUID) else arg for arg in args))
    return pattern.format(*(arg for arg in args if isinstance(arg, UUID)))


@lru_cache(maxsize=4096)
def _pattern(name: str, *args: Any) -> str:
    return reverse(name, args=args).replace(str(ANY_ID), "{}")
