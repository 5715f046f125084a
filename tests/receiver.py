"""A run of `logsmelt serve` that receives logs."""

import re
import socket
import subprocess
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path

from servers import free_port
from support import PATIENCE, eventually

HEADER = "<190>Mar 14 00:00:00 web-1 nginx: "


def as_syslog(text, header=HEADER):
    """One message for each line, without its newline."""
    return [(header + line).encode() for line in text.splitlines()]


def counted(messages):
    return b"".join(b"%d %b" % (len(message), message) for message in messages)


class Receiver:
    def __init__(self, process, port, syslog_port):
        self.process, self.port, self.syslog_port = process, port, syslog_port
        self.ledger = None

    def request(self, method, path, body=None, headers=(), port=None, host="127.0.0.1"):
        with closing(HTTPConnection(host, port or self.port, timeout=PATIENCE)) as connection:
            connection.request(method, path, body.encode() if isinstance(body, str) else body, dict(headers))
            response = connection.getresponse()
            response.body = response.read()
            return response

    def post(self, body, headers=(), path="/v1/lines", **where):
        return self.request("POST", path, body, headers, **where)

    def metrics(self):
        text = self.request("GET", "/metrics").body.decode()
        samples = re.findall(r"^logsmelt_(.*) (\S+)$", text, re.MULTILINE)
        assert len(samples) == len(dict(samples))
        return {name: float(value) for name, value in samples}

    def wait_for(self, metric, value):
        eventually(lambda: self.metrics().get(metric) == value)

    def wait_until_kept(self, count):
        self.wait_for('records_total{outcome="kept"}', count)

    def connect(self, source="127.0.0.1"):
        return socket.create_connection(("127.0.0.1", self.syslog_port), PATIENCE, (source, 0))

    def send_tcp(self, payload, source="127.0.0.1"):
        """Returns when the server has read it all."""
        with self.connect(source) as connection:
            connection.sendall(payload)
            connection.shutdown(socket.SHUT_WR)
            assert connection.recv(1) == b""

    def send_udp(self, messages, source="127.0.0.1"):
        with socket.socket(type=socket.SOCK_DGRAM) as sender:
            sender.bind((source, 0))
            for message in messages:
                sender.sendto(message, ("127.0.0.1", self.syslog_port))


@contextmanager
def receiving(logsmelt, *args, http=True, syslog=False, interval="50ms", is_killed=False, **options):
    """Leaves its messages in serve.err, and its ledger on the receiver."""
    port, syslog_port = free_port(), free_port()
    command = ["serve", "--listen", port, "--interval", interval, *args]
    command += ["--receive"] * http + ["--syslog", syslog_port] * syslog
    messages = Path("serve.err")
    with (
        messages.open("wb") as err,
        logsmelt.start(*command, stdout=subprocess.PIPE, stderr=err, **options) as process,
    ):
        try:
            eventually(lambda: process.poll() is not None or "serving the" in messages.read_text())
            assert process.poll() is None, messages.read_text()
            receiver = Receiver(process, port, syslog_port)
            yield receiver
            if not is_killed:
                process.terminate()
                receiver.ledger = process.communicate(timeout=PATIENCE)[0].decode()
                assert process.returncode == 0, messages.read_text()
        finally:
            process.kill()
