"""The web server's listening addresses, which an admin can change while it runs."""

import gc
import threading
from contextlib import suppress
from importlib import import_module
from typing import Any

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.core.wsgi import get_wsgi_application
from waitress import create_server, wasyncore

from apps.core.addresses import network_address
from apps.core.admission import SenderCheck, admitting_channel
from apps.core.errors import AppError
from apps.core.models import Site

THREADS = 8
EVERY_ADDRESS = "0.0.0.0"


def application_load() -> WSGIHandler:
    application = get_wsgi_application()
    import_module(settings.ROOT_URLCONF)
    # Otherwise the collector now and then walks all that was imported, in the middle of someone's request.
    gc.collect()
    gc.freeze()
    return application


class WebServer:
    def __init__(self, host: str, port: int, is_known_sender: SenderCheck) -> None:
        self.channel_class = admitting_channel(is_known_sender)
        self.application = application_load()
        self.host, self.port = host, port
        self.on_network: dict[str, Any] = {}
        try:
            self.listener = self._listen(host)
            self.port = int(self.listener.effective_port)
        except (OSError, ValueError, OverflowError) as error:
            raise AppError(f"Cannot listen on {host}:{port} ({error}). Choose another port with --port.") from error

    def follow_site(self) -> None:
        """Opens or closes the home network as the admin chose, and records the address for links to carry."""
        site = Site.load()
        for address in self.on_network.keys() - {site.network_address}:
            self._close(self.on_network.pop(address))
        if site.network_address and self.host != EVERY_ADDRESS and not self.on_network:
            # It fails while the computer is away from that network.
            with suppress(OSError):
                self.on_network[site.network_address] = self._listen(site.network_address)
        own = network_address() if self.host == EVERY_ADDRESS else self.host
        url = f"http://{next(iter(self.on_network), own or '127.0.0.1')}:{self.port}"
        if site.served_url != url:
            Site.objects.update(served_url=url)

    def close(self) -> None:
        for server in (self.listener, *self.on_network.values()):
            self._close(server)

    def _listen(self, host: str) -> Any:
        server: Any = create_server(
            self.application,
            host=host,
            port=self.port,
            threads=THREADS,
            ident="",
            connection_limit=1000,
            asyncore_use_poll=True,
            max_request_body_size=settings.MAX_REQUEST_BYTES,
            trusted_proxy=settings.TRUSTED_PROXY,
            trusted_proxy_headers={"x-forwarded-for", "x-forwarded-proto"},
        )
        server.channel_class = self.channel_class
        threading.Thread(target=server.run, daemon=True).start()
        return server

    @staticmethod
    def _close(server: Any) -> None:
        server.task_dispatcher.shutdown()
        server.trigger.pull_trigger(lambda: wasyncore.close_all(server._map))
