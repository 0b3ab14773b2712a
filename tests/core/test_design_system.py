import re
from pathlib import Path

import pytest
from django.conf import settings
from django.template import engines

from apps.core import navigation
from apps.core.templatetags.ui import avatar, distance, duration, icon_shapes
from apps.events.labels import ICONS
from apps.patients.consent import consent_record

TEMPLATES = {path: path.read_text() for path in Path(settings.TEMPLATES[0]["DIRS"][0]).rglob("*.html")}


def test_every_icon_that_is_named_has_a_drawing():
    named = {name for text in TEMPLATES.values() for name in re.findall(r'(?:{% icon |icon=)"([\w-]+)"', text)}
    assert len(named) > 50
    drawn = {name for name, shapes in icon_shapes().items() if shapes and "<use" not in shapes}
    assert (named | set(ICONS.values())) - drawn == set()


def test_no_page_holds_what_the_policy_forbids():
    forbidden = re.compile(r'<script(?![^>]*(src=|application/json))|<style|\sstyle="|\son[a-z]+="')
    pages = {path: text for path, text in TEMPLATES.items() if not {"mail", "archive"} & set(path.parts)}
    assert [path.name for path, text in pages.items() if forbidden.search(text)] == []


@pytest.mark.parametrize(
    ("seconds", "text"), [(59, "1 min"), (3599, "1 h"), (4800, "1 h 20 min"), (3 * 86_400, "3 days")]
)
def test_durations(seconds, text):
    assert duration(seconds) == text


def test_distances():
    assert [distance(metres) for metres in (434, 996, 1440)] == ["430 m", "1.0 km", "1.4 km"]


def test_initials_are_the_first_and_the_last_name():
    assert ">ÉS<" in avatar("élia da Silva (neighbour)")


def test_two_maps_load_leaflet_once_and_have_tiles_only_when_told():
    page = engines["django"].from_string("{% load ui %}{% map None %}{% map None %}")
    assert page.render().count("leaflet.extras.js") == 1
    assert "&quot;layers&quot;: []" in page.render()
    assert "tiles.example" in page.render({"tiles": {"url": "https://tiles.example/{z}", "attribution": ""}})


def test_a_page_lights_the_tab_that_it_lies_under(rf, carer, patient):
    request = rf.get(f"/p/{patient.id}/diary/2025-06-17/")
    request.user = carer
    links = navigation.for_patient(request, patient.id, set())
    assert [str(link.label) for link in (*links.sections, *links.tabs) if link.is_current] == ["Diary", "Calendar"]


def test_a_feature_without_consent_has_no_tab(as_carer, patient):
    page = f"/p/{patient.id}/routines/"
    assert "Familiar routes" not in as_carer.get(page).text
    consent_record(patient=patient, purpose="routes", decided_by="Artur")
    assert "Familiar routes" in as_carer.get(page).text
