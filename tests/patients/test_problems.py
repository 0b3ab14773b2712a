import pytest
from django.db import OperationalError
from django.test import Client

from apps.patients.links import link_path, link_revoke


@pytest.fixture
def home(relative, relative_link):
    relative.language = "pt"
    relative.save()
    return link_path(relative_link)


def test_a_relative_is_told_in_their_language_and_led_back_to_their_own_page(home, monkeypatch):
    monkeypatch.setattr("apps.friendsourcing.views.family.posts_of", lambda *arguments: 1 / 0)
    phone = Client(enforce_csrf_checks=True, raise_request_exception=False)
    for page, status, words in (
        (phone.get(f"{home}nowhere/"), 404, "Não há nada aqui"),
        (phone.post(f"{home}another/"), 403, "demasiado tempo"),
        (phone.get(f"{home}diary/"), 500, "Algo correu mal"),
    ):
        assert (page.status_code, words in page.text, f'href="{home}"' in page.text) == (status, True, True)


def test_a_revoked_link_keeps_its_language_and_a_broken_one_takes_the_browsers(client, home, relative_link):
    link_revoke(link=relative_link)
    pages = [client.get(home), client.get("/r/cut/", HTTP_ACCEPT_LANGUAGE="pt-PT"), client.get("/r/cut/")]
    assert ["já não está em uso" in page.text for page in pages] == [True, True, False]
    assert not any("Artur" in page.text or 'class="button primary" href' in page.text for page in pages)


def test_the_error_page_needs_no_database(home, monkeypatch):
    def fail(*arguments, **options):
        raise OperationalError

    monkeypatch.setattr("django.db.backends.utils.CursorWrapper.execute", fail)
    page = Client(raise_request_exception=False).get(home)
    monkeypatch.undo()
    assert (page.status_code, "Something went wrong" in page.text) == (500, True)
