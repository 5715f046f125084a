"""Lines from other machines: over HTTP, over TCP syslog and through a pipe, beside `ingest` of the file."""

import json
import shutil
import socket
import statistics
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path

from app import free_port, listening
from inputs import make_file
from measure import run

SENDERS = 8
BATCH_BYTES = 2**20


def batches(name: str) -> list[tuple[int, int]]:
    """The offset and the size of each batch of whole lines."""
    found, size = [], Path(name).stat().st_size
    with Path(name).open("rb") as file:
        while (start := file.tell()) < size:
            file.seek(min(start + BATCH_BYTES, size))
            file.readline()
            found.append((start, file.tell() - start))
    return found


def post(port: int, sender: int, parts: list[tuple[int, int]]) -> None:
    connection = HTTPConnection("127.0.0.1", port)
    with Path("access.log").open("rb") as file:
        for offset, size in parts:
            while True:
                connection.putrequest("POST", f"/v1/lines?sender=web-{sender}")
                connection.putheader("Content-Length", str(size))
                connection.putheader("Idempotency-Key", str(offset))
                connection.endheaders()
                connection.sock.sendfile(file, offset, size)
                response = connection.getresponse()
                response.read()
                if response.status != 503:
                    break
                time.sleep(0.05)
    connection.close()


def stream(port: int, sender: int, parts: list[tuple[int, int]]) -> None:
    with (
        socket.create_connection(
            ("127.0.0.1", port), source_address=(f"127.0.1.{sender + 1}", 0)
        ) as connection,
        Path("syslog.log").open("rb") as file,
    ):
        for offset, size in parts:
            connection.sendfile(file, offset, size)
        connection.shutdown(socket.SHUT_WR)
        connection.recv(1)


def stored(port: int) -> int:
    connection = HTTPConnection("127.0.0.1", port)
    connection.request("GET", "/metrics")
    samples = connection.getresponse().read().decode().splitlines()
    connection.close()
    return int(sum(float(each.split()[-1]) for each in samples if each.startswith("logsmelt_records_total")))


def served(logsmelt: str, lines: int, over_syslog: bool) -> tuple[float, float]:
    """The seconds until the senders are done, and until the lake has every line."""
    port, syslog_port = free_port(), free_port()
    parts = batches("syslog.log" if over_syslog else "access.log")
    send, target = (stream, syslog_port) if over_syslog else (post, port)
    flags = ["--syslog", str(syslog_port)] if over_syslog else ["--receive"]
    with listening(port, logsmelt, "serve", "--listen", str(port), "--lake", "lake", *flags):
        began = time.perf_counter()
        with ThreadPoolExecutor(SENDERS) as pool:
            list(pool.map(lambda sender: send(target, sender, parts[sender::SENDERS]), range(SENDERS)))
        sent = time.perf_counter() - began
        while stored(port) < lines:
            if time.perf_counter() - began > sent + 600:
                raise SystemExit("the lake lacks lines that were sent")
            time.sleep(0.05)
        return sent, time.perf_counter() - began


def piped(logsmelt: str) -> tuple[float, float]:
    script = 'cat access.log | "$0" ingest --follow - --lake lake'
    seconds = run("sh", "-c", script, logsmelt).seconds
    return seconds, seconds


def from_file(logsmelt: str) -> tuple[float, float]:
    seconds = run(logsmelt, "ingest", "access.log", "--lake", "lake").seconds
    return seconds, seconds


def with_syslog_headers() -> Iterator[str]:
    with Path("access.log").open() as file:
        yield from (f"<190>Mar 14 00:00:00 web-1 nginx: {line}" for line in file)


def measure(logsmelt: str, lines: int, rounds: int) -> None:
    """The senders share the cores with the server. Crawler detection is on, as it is by default."""
    make_file("syslog.log", with_syslog_headers())
    ways: dict[str, Callable[[], tuple[float, float]]] = {
        "file": lambda: from_file(logsmelt),
        "http": lambda: served(logsmelt, lines, over_syslog=False),
        "syslog": lambda: served(logsmelt, lines, over_syslog=True),
        "pipe": lambda: piped(logsmelt),
    }
    times: dict[str, list[tuple[float, float]]] = {name: [] for name in ways}
    rows = set()
    for _ in range(rounds):
        for name, way in ways.items():
            for folder in ("lake", "lake.spool"):
                shutil.rmtree(folder, ignore_errors=True)
            times[name].append(way())
            count = run(
                logsmelt, "sql", "SELECT count(*) AS n FROM hits", "--lake", "lake", "--format", "json"
            )
            rows.add(json.loads(count.output)[0]["n"])
    if len(rows) > 1:
        raise SystemExit(f"the lakes differ in their rows: {rows}")
    base = statistics.median(whole for _, whole in times["file"])
    for name, pairs in times.items():
        sent, whole = (statistics.median(each) for each in zip(*pairs, strict=True))
        print(
            f"{name:<8} taken {lines / sent:10,.0f} lines/s   in the lake {lines / whole:10,.0f} lines/s"
            f"   {whole / base:4.1f} times as long as the file",
            flush=True,
        )
