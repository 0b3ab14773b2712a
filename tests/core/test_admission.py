import socket
from contextlib import closing
from http.client import HTTPConnection

import pytest

from apps.core.admission import STRANGERS_BYTES
from apps.core.server import WebServer
from apps.dashboard.senders import is_known_sender
from apps.ingestion.live.devices import device_add, device_revoke
from apps.patients.links import link_revoke, screen_link_create
from apps.patients.models import ApiToken

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def port():
    server = WebServer("127.0.0.1", 0, is_known_sender)
    yield server.port
    server.close()


def announce(port, path, header="Accept: */*", size=2**30):
    """The status that answers the head of a large request; 100 asks for its body."""
    with socket.create_connection(("127.0.0.1", port), timeout=20) as line:
        head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {size}\r\nExpect: 100-continue\r\n"
        line.sendall(f"{head}{header}\r\n\r\n".encode())
        return int(line.recv(100).split()[1])


def test_only_a_known_sender_is_asked_for_a_large_body(port, patient, carer, as_carer, relative_link):
    device, screen = device_add(patient=patient, kind="photos"), screen_link_create(patient=patient)
    token = ApiToken.objects.create(user=carer)
    senders = [
        ("/", f"Cookie: sessionid={as_carer.cookies['sessionid'].value}"),
        ("/api/v1/", f"Authorization: Bearer {token.token}"),
        ("/in/photos/", f"Authorization: Bearer {device.secret}"),
        (f"/in/photos/{device.secret}/",),
        (f"/r/{relative_link.token}/",),
        ("/s/", f"Cookie: screen={screen.token}"),
    ]
    assert [announce(port, *sender) for sender in senders] == [100] * 6
    assert [announce(port, "/sign-in/", size=size) for size in (STRANGERS_BYTES, STRANGERS_BYTES + 1)] == [100, 413]
    assert announce(port, "/é\u0001/", "Authorization: Basic é") in (400, 413)

    as_carer.logout()
    token.delete()
    device_revoke(device=device)
    link_revoke(link=relative_link)
    link_revoke(link=screen)
    assert [announce(port, *sender) for sender in senders] == [413] * 6


def test_a_stranger_gains_nothing_by_not_stating_the_size(port):
    with closing(HTTPConnection("127.0.0.1", port, timeout=20)) as line:
        line.putrequest("POST", "/sign-in/")
        line.putheader("Transfer-Encoding", "chunked")
        line.endheaders(b"ffffff\r\n" + bytes(STRANGERS_BYTES - 7))
        assert line.getresponse().status == 413
