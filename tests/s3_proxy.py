"""A proxy on loopback in front of MinIO, which records requests and can spoil the answers."""

import threading
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit


@dataclass
class Request:
    target: str
    headers: dict

    @property
    def key(self):
        """Empty for a listing."""
        return unquote(urlsplit(self.target).path).lstrip("/").partition("/")[2]


@dataclass
class Answer:
    status: int
    body: bytes
    headers: dict = field(default_factory=dict)
    is_cut: bool = False  # the connection ends in the middle of the body


def s3_error(status, code):
    return Answer(status, f"<Error><Code>{code}</Code><Message>refused</Message></Error>".encode())


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        request = Request(self.path, {name.lower(): value for name, value in self.headers.items()})
        self.server.requests.append(request)
        answer = self.server.answer(request)
        self.close_connection = answer.is_cut
        with suppress(ConnectionError):
            self.send_response_only(answer.status)
            for name, value in (answer.headers | {"Content-Length": len(answer.body)}).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(answer.body[: len(answer.body) // 2] if answer.is_cut else answer.body)

    do_PUT = do_GET  # noqa: N815

    def log_message(self, *_):
        pass


class RecordingServer(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, answer):
        super().__init__(("127.0.0.1", 0), Handler)
        self.answer, self.requests = answer, []
        self.url = f"http://127.0.0.1:{self.server_port}"

    def handle_error(self, *_):
        """A client that is killed leaves broken connections."""

    def take_downloads(self):
        """The key of each request for an object since the last call."""
        requests, self.requests = self.requests, []
        return sorted(request.key for request in requests if request.key)


@contextmanager
def recording_server(answer):
    with RecordingServer(answer) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server
        finally:
            server.shutdown()


@contextmanager
def s3_proxy(port):
    """Set its `answer` to a function of the request. `forward` is the one that asks MinIO."""

    def forward(request):
        with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
            connection.request("GET", request.target, headers=request.headers)
            response = connection.getresponse()
            kept = {
                name: value
                for name, value in response.getheaders()
                if name.lower() in ("etag", "content-range")
            }
            return Answer(response.status, response.read(), kept)

    with recording_server(forward) as proxy:
        proxy.forward = forward
        yield proxy
