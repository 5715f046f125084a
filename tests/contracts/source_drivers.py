"""How to feed and run each source. A new source adds its driver to DRIVERS."""

import json
import re
import socket
import subprocess
from contextlib import suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from receiver import as_syslog, counted
from servers import free_port, is_listening
from support import MARCH_14, duckdb_shell, eventually, line, write
from uploads import SENT, batch

MEGABYTE = 2**20


class Driver:
    """Each record has a number, which the lake holds in one column of one table."""

    table, column = "hits", "path"
    is_stream = True
    stdin = None
    fixtures = ()  # further arguments of its constructor
    many, padding = 60_000, 200  # enough input for several workers

    def __init__(self, logsmelt, kafka):
        self.logsmelt, self.kafka = logsmelt, kafka
        self.fed = 0

    def feed(self, count, padding=0):
        self.add(range(self.fed, self.fed + count), "x" * padding)
        self.fed += count

    def run(self, *args, fault=None):
        """Runs until it has read all that was fed, or until the fault. Returns the exit code."""
        binary = f"{self.logsmelt.binary}_faulty" if fault else self.logsmelt.binary
        env = self.logsmelt.env | ({"FAULT": f"{fault} lake"} if fault else {})
        with (
            Path("run.err").open("wb") as err,
            subprocess.Popen(
                [binary, *self.command(), *args], env=env, stdin=self.stdin, stdout=err, stderr=err
            ) as process,
        ):
            try:
                self.drive(process)
                return process.wait(120)
            finally:
                process.kill()

    def succeed(self, *args):
        assert self.run(*args) == 0, Path("run.err").read_text()

    def drive(self, process):
        """A source that ends by itself needs nothing."""

    def stored(self):
        rows = duckdb_shell(
            f"SELECT {self.column}[2:]::INT AS n FROM 'lake/{self.table}/*/*/*.parquet' ORDER BY n"
        )
        return [row["n"] for row in rows]


def log_lines(numbers, padding):
    return [line(f"/{n}", referer=f"http://example.com/{padding}") for n in numbers]


class Files(Driver):
    folder = "file"
    is_stream = False

    def add(self, numbers, padding):
        write("access.log", "".join(log_lines(numbers, padding)), "ab")

    def command(self):
        return ["ingest", "access.log"]


class FollowedFiles(Files):
    is_stream = True

    def command(self):
        return ["ingest", "--follow", "access.log", "--metrics", "127.0.0.1:0"]

    def drive(self, process):
        eventually(lambda: process.poll() is not None or "/metrics" in Path("run.err").read_text())
        process.terminate()  # it reads once more before it ends

    def succeed(self, *args):
        # After the signal a backlog gets only a moment, so a busy machine may need several runs.
        def is_complete():
            Driver.succeed(self, *args)
            return self.logsmelt.count() >= self.fed

        eventually(is_complete)


class Objects(Driver):
    """Each feed is two objects. Small ones share a commit."""

    folder = "bucket"
    is_stream = False
    fixtures = ("bucket",)

    def __init__(self, logsmelt, kafka, bucket):
        super().__init__(logsmelt, kafka)
        self.bucket = bucket

    def add(self, numbers, padding):
        for part in (numbers[:1], numbers[1:]):
            self.bucket.put(f"{part[0]}.log", "".join(log_lines(part, padding)))

    def command(self):
        return ["ingest", self.bucket.url]


class Topics(Driver):
    folder = "kafka"
    many, padding = 100_000, 0

    def __init__(self, logsmelt, kafka):
        super().__init__(logsmelt, kafka)
        self.topic = kafka.new_topic(partitions=3)

    def add(self, numbers, padding):
        self.kafka.send(self.topic, log_lines(numbers, padding))

    def command(self):
        return ["ingest", self.kafka.url(self.topic)]


class Uploads(Driver):
    """Like an app, it sends an upload again, with the same key, until that is acknowledged."""

    folder = "http"
    flag, path = "--collect", "/collect"
    table, column = "appstartuplogs", "deviceid"
    many, padding = 100, MEGABYTE // 5

    def __init__(self, logsmelt, kafka):
        super().__init__(logsmelt, kafka)
        self.unacknowledged = {}

    def add(self, numbers, padding):
        for n in numbers:
            self.unacknowledged[n] = json.dumps(
                batch(f"/{n}", startupLogs=[{"createdAtMs": SENT}], x=padding)
            )

    def command(self):
        self.port = free_port()
        return ["serve", self.flag, "--listen", str(self.port), "--interval", "1h"]

    def drive(self, process):
        eventually(lambda: process.poll() is not None or is_listening(self.port))
        connection = HTTPConnection("127.0.0.1", self.port, timeout=60)
        with suppress(OSError, HTTPException):
            for n, body in list(self.unacknowledged.items()):
                if process.poll() is not None:
                    break
                connection.request("POST", self.path, body, {"Idempotency-Key": str(n)})
                response = connection.getresponse()
                response.read()
                if response.status == 200:
                    del self.unacknowledged[n]
        connection.close()
        process.terminate()


class SentLines(Uploads):
    """Like a shipper, with many lines in each request."""

    folder = "receive"
    flag, path = "--receive", "/v1/lines"
    table, column, many, padding = Driver.table, Driver.column, Driver.many, Driver.padding

    def add(self, numbers, padding):
        for first in range(0, len(numbers), 5000):
            self.unacknowledged[numbers[first]] = "".join(log_lines(numbers[first : first + 5000], padding))


class Unacknowledged(Driver):
    """A kill may lose lines that nothing has acknowledged, but may not double any. So it sends those again
    that neither the lake nor a spool has."""

    def __init__(self, logsmelt, kafka):
        super().__init__(logsmelt, kafka)
        self.lines = {}

    def add(self, numbers, padding):
        self.lines |= zip(numbers, log_lines(numbers, padding), strict=True)

    def missing(self):
        stored = (
            set(map(int, self.logsmelt.column("SELECT path[2:] FROM hits")))
            if Path("lake").exists()
            else set()
        )
        for path in Path("lake.spool/lines").glob("*.spool"):
            stored.update(map(int, re.findall(rb"GET /(\d+) ", path.read_bytes())))
        return "".join(text for n, text in self.lines.items() if n not in stored)

    def run(self, *args, fault=None):
        self.text = self.missing()
        return super().run(*args, fault=fault)


class Syslog(Unacknowledged):
    folder = "receive"

    def command(self):
        self.port = free_port()
        return ["serve", "--syslog", str(self.port), "--listen", "0", "--interval", "1h"]

    def drive(self, process):
        eventually(lambda: process.poll() is not None or is_listening(self.port))
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port), timeout=60) as connection:
            connection.sendall(counted(as_syslog(self.text)))
            connection.shutdown(socket.SHUT_WR)
            connection.recv(1)
        process.terminate()


class Pipe(Unacknowledged):
    folder = "pipe"
    stdin = subprocess.PIPE

    def command(self):
        return ["ingest", "--follow", "-", "--interval", "1h"]

    def drive(self, process):
        process.communicate(self.text.encode(), timeout=120)


class Rejects(Driver):
    folder = "rejects"
    is_stream = False
    many, padding = 20_000, 0

    def add(self, numbers, padding):
        # Workers share a replay by file of rejects, so there are two.
        for part in (numbers[::2], numbers[1::2]):
            log = write(f"{part[0]}.log", "".join(f"odd {MARCH_14}.000 1.1.1.1 /{n}\n" for n in part))
            self.logsmelt.ingest(log, "--keep-going", "--no-merge")

    def command(self):
        return ["replay", "--log-format", "odd $msec $remote_addr $uri"]


DRIVERS = [Files, FollowedFiles, Objects, Topics, Uploads, SentLines, Syslog, Pipe, Rejects]
