"""Every route, and a patient with a row of every kind. Each app plants its own rows in its `planted.py`."""

from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec

from django.conf import settings
from django.urls import URLResolver, get_resolver, reverse


@dataclass(frozen=True)
class Route:
    name: str
    access: str | None
    arguments: tuple[str, ...]

    def url(self, planted):
        return reverse(self.name, kwargs={name: planted[name] for name in self.arguments})


def routes_in(resolver, namespace="", arguments=()):
    for entry in resolver.url_patterns:
        names = (*arguments, *entry.pattern.regex.groupindex)
        if isinstance(entry, URLResolver):
            yield from routes_in(entry, f"{namespace}{entry.namespace}:" if entry.namespace else namespace, names)
        else:
            view = getattr(entry.callback, "cls", None)
            access = getattr(entry.callback, "access", None) or getattr(view, "access", None)
            yield Route(f"{namespace}{entry.name}", access, names)


ROUTES = list(routes_in(get_resolver()))


def plant(patient):
    """Returns a value for each route argument."""
    planted = {}
    for app in (name.removeprefix("apps.") for name in settings.INSTALLED_APPS if name.startswith("apps.")):
        if find_spec(f"tests.{app}.planted"):
            planted |= import_module(f"tests.{app}.planted").plant(patient)
    return planted
