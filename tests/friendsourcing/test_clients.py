import traceback

import pytest

from apps.friendsourcing.clients.errors import ChannelError, DisconnectedError, TryLaterError, UnsureError
from apps.friendsourcing.clients.facebook import FacebookClient, GoneError
from apps.friendsourcing.clients.telegram import TelegramClient
from tests.friendsourcing.fakes import facebook, telegram


@pytest.fixture
def bot():
    with telegram.FakeTelegram() as fake:
        yield fake, TelegramClient(telegram.TOKEN, base_url=fake.url, timeout_s=5)


@pytest.fixture
def page():
    with facebook.FakeFacebook() as fake:
        keys = {"app_secret": facebook.APP_SECRET, "version": "v25.0"}
        yield fake, FacebookClient(facebook.PAGE_TOKEN, base_url=fake.url, timeout_s=5, **keys)


def test_a_long_caption_is_cut_to_what_telegram_counts(bot):
    fake, client = bot
    client.send(telegram.GROUP, "a" + "🌻" * 600, picture=b"jpeg")
    assert fake.sent[0]["text"] == "a" + "🌻" * 511


@pytest.mark.parametrize(
    ("reply", "error"),
    [
        (telegram.refusal(429, "Too Many Requests", retry_after=7), TryLaterError),
        (telegram.refusal(401, "Unauthorized"), DisconnectedError),
        (telegram.refusal(403, "Forbidden"), ChannelError),
        ((502, b"<html>Bad gateway</html>"), UnsureError),
        (None, UnsureError),
    ],
)
def test_telegram_failures_are_told_apart_and_hide_the_token(bot, reply, error):
    fake, client = bot
    fake.fail("sendMessage", reply)
    with pytest.raises(ChannelError) as raised:
        client.send(telegram.GROUP, "Hello")
    assert raised.type is error
    assert telegram.TOKEN not in "".join(traceback.format_exception(raised.value))


def test_a_refused_connection_is_safe_to_retry():
    with telegram.FakeTelegram() as fake:
        client = TelegramClient(telegram.TOKEN, base_url=fake.url, timeout_s=5)
    with pytest.raises(TryLaterError):
        client.send(telegram.GROUP, "Hello")


def test_comments_are_read_across_pages(page):
    fake, client = page
    post = client.post(facebook.PAGE_ID, "When was this?", b"jpeg")
    assert client.comments(post) == []
    written = [fake.comment(post, str(year)) for year in range(1960, 1965)]
    assert client.comments(post) == written


@pytest.mark.parametrize(
    ("reply", "error"),
    [
        (facebook.refusal(190, 463), DisconnectedError),
        (facebook.refusal(200), DisconnectedError),
        (facebook.refusal(368), DisconnectedError),
        (facebook.refusal(32, status=200), TryLaterError),
        (facebook.refusal(2), UnsureError),
        (facebook.refusal(506), ChannelError),
        (facebook.refusal(100, 33), GoneError),
        ((500, {"id": "1"}), UnsureError),
        ((200, b"<html></html>"), UnsureError),
        (None, UnsureError),
    ],
)
def test_facebook_failures_are_told_apart_and_hide_the_token(page, reply, error):
    fake, client = page
    fake.fail("feed", reply)
    with pytest.raises(ChannelError) as raised:
        client.post(facebook.PAGE_ID, "Hello")
    assert raised.type is error
    assert facebook.PAGE_TOKEN not in "".join(traceback.format_exception(raised.value))
