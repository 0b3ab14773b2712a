"""A loopback HTTP server for the fakes, with a queue of faults to play."""

import json
import threading
from dataclasses import dataclass, field
from email.parser import BytesParser
from email.policy import HTTP
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Request:
    method: str
    path: str
    params: dict
    files: dict = field(default_factory=dict)


@dataclass
class Fault:
    """The next call whose path has this `ending` gets `reply`, perhaps after acting. None drops the connection."""

    ending: str
    reply: tuple | None
    acts: bool


class FakeService:
    def __init__(self):
        self.requests, self.faults = [], []
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self.server.service = self
        self.url = f"http://127.0.0.1:{self.server.server_port}"

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.server.shutdown()
        self.server.server_close()

    def fail(self, ending, reply=None, *, acts=False):
        self.faults.append(Fault(ending, reply, acts))

    def respond(self, request):
        self.requests.append(request)
        fault = next((fault for fault in self.faults if request.path.endswith(fault.ending)), None)
        if fault is None:
            return self.handle(request)
        self.faults.remove(fault)
        if fault.acts:
            self.handle(request)
        return fault.reply


class _Handler(BaseHTTPRequestHandler):
    def serve(self):
        address = urlsplit(self.path)
        request = Request(self.command, address.path, dict(parse_qsl(address.query)))
        body, kind = self.rfile.read(int(self.headers.get("Content-Length", 0))), self.headers.get("Content-Type", "")
        if kind.startswith("multipart/"):
            form = BytesParser(policy=HTTP).parsebytes(f"Content-Type: {kind}\r\n\r\n".encode() + body)
            for part in form.iter_parts():
                name, content = part.get_param("name", header="content-disposition"), part.get_payload(decode=True)
                if part.get_filename():
                    request.files[name] = content
                else:
                    request.params[name] = content.decode()
        else:
            request.params.update(parse_qsl(body.decode()))
        reply = self.server.service.respond(request)
        if reply is None:
            return
        status, content = reply
        is_raw = isinstance(content, bytes)
        content = content if is_raw else json.dumps(content).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/octet-stream" if is_raw else "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_DELETE = serve

    def log_message(self, *args):
        pass
