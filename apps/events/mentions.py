"""Visibility goes by tags. This catches the untagged title, story or calendar entry that names what is hidden."""

import re
from collections.abc import Callable

from apps.core.text import plain
from apps.events.models import Place
from apps.patients.models import Person
from apps.patients.visibility import Audience, Role


def _words(text: str) -> str:
    return " {} ".format(" ".join(re.findall(r"\w+", plain(text))))


def names_hidden(audience: Audience, *, or_departed: bool = False) -> Callable[[str], bool]:
    """A test of any text. A first name counts too, unless someone who is shown has the same one."""
    if audience.role == Role.CARER:
        return lambda text: False
    hidden: list[str] = []
    shown = [audience.patient.name]
    for name, level, has_died in Person.objects.filter(patient=audience.patient).values_list(
        "name", "visibility", "has_died"
    ):
        (hidden if level in audience.hidden_levels or (has_died and or_departed) else shown).append(name)
    places = Place.objects.filter(patient=audience.patient, merged_into=None, visibility__in=audience.hidden_levels)
    first_names = {word for name in hidden for word in _words(name).split()[:1] if len(word) > 2}
    first_names -= {word for name in shown for word in _words(name).split()}
    names = {_words(name) for name in (*hidden, *first_names, *places.values_list("name", flat=True))} - {"  "}

    def test(text: str) -> bool:
        words = _words(text) if names and text else ""
        return any(name in words for name in names)

    return test
