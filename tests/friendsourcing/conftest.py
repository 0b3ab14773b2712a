import pytest
from django.urls import reverse

from apps.core.jobs import QUEUES, job_enqueue
from apps.core.models import Job
from apps.friendsourcing.models import Channel
from tests.friendsourcing.fakes import facebook, telegram
from tests.friendsourcing.fakes.smtp import MailServer
from tests.questions.diary import days_ago
from workers.runner import run_next


@pytest.fixture
def afternoon(time_machine):
    """Outside everyone's quiet hours."""
    time_machine.move_to(days_ago(0))
    return time_machine


@pytest.fixture
def work(patient):
    def run(*kinds):
        for kind in kinds:
            is_hers = kind in ("questions.ask", "friendsourcing.send")
            job_enqueue(kind, patient_id=patient.id if is_hers else None, key="all" if kind == "questions.ask" else "")
        while True:
            # Other apps' stages have tests of their own.
            Job.objects.exclude(kind__startswith="friendsourcing.").exclude(kind="questions.ask").delete()
            if not any(map(run_next, QUEUES)):
                return

    return run


@pytest.fixture
def connect(as_admin, afternoon):
    def post(name, **fields):
        response = as_admin.post(reverse("friendsourcing:channel", args=[name]), {"action": "connect", **fields})
        return Channel.objects.filter(name=name).first() if response.status_code == 302 else response

    return post


@pytest.fixture
def mail(connect):
    with MailServer() as server:
        connect("email", host="127.0.0.1", port=server.port, security="none", sender="diary@example.org")
        yield server


@pytest.fixture
def bot(connect, settings):
    with telegram.FakeTelegram() as fake:
        settings.TELEGRAM_API_URL = fake.url
        connect("telegram", token=telegram.TOKEN)
        yield fake


@pytest.fixture
def graph(connect, settings):
    with facebook.FakeFacebook() as fake:
        settings.FACEBOOK_API_URL = fake.url
        connect("facebook", app_id=facebook.APP_ID, app_secret=facebook.APP_SECRET, token=facebook.USER_TOKEN)
        yield fake
