"""Hosts that publish their lakes to one Delta table, and deltalake as its reader."""

import random
import subprocess
import threading
import time
from pathlib import Path

from deltalake import DeltaTable
from support import MARCH_14, eventually, line, write

HOST_SPAN = 10_000_000  # host H logs the paths /N from H times this


def delta_table(url, bucket=None, version=None):
    options = bucket.server.env | {"AWS_ALLOW_HTTP": "true"} if bucket else None
    return DeltaTable(str(url), version=version, storage_options=options)


def published_numbers(url, bucket=None, version=None):
    """The N of each path /N."""
    paths = delta_table(url, bucket, version).to_pyarrow_table(columns=["path"])["path"]
    return sorted(int(path[1:]) for path in paths.to_pylist())


class Host(threading.Thread):
    """Logs, ingests and merges, while it kills and restarts its publisher."""

    def __init__(self, logsmelt, number, url, kills):
        super().__init__()
        self.logsmelt, self.url, self.kills = logsmelt, url, kills
        self.rng = random.Random(number)
        self.first = self.next = number * HOST_SPAN
        self.log, self.lake = f"host{number}/access.log", ("--lake", f"host{number}/lake")
        self.errors = Path(f"host{number}.err")
        self.failure = None
        self.ingest()

    def ingest(self):
        numbers = range(self.next, self.next + self.rng.randint(1, 40))
        write(self.log, "".join(line(f"/{n}", at=MARCH_14 + n % 3 * 86400) for n in numbers), "ab")
        self.next = numbers.stop
        self.logsmelt.ingest(self.log, *self.lake, "--no-detect")

    def change_lake(self):
        choice = self.rng.random()
        if choice < 0.25:
            self.logsmelt.run("compact", *self.lake)
        elif choice < 0.35:
            self.logsmelt.ingest(self.log, *self.lake, "--no-detect", "--redo")
        else:
            self.ingest()

    def publish(self, *flags):
        return ("publish", "--to", self.url, "--table", "hits", *self.lake, *flags)

    def kill_a_publisher(self, errors):
        """Most kills come soon after the publisher has found something to upload."""
        staging = Path(self.lake[1], "_logsmelt/staging")
        command = self.publish("--follow", "--interval", "10ms")
        with self.logsmelt.start(*command, stdout=subprocess.DEVNULL, stderr=errors) as publisher:
            try:
                for _ in range(self.rng.randint(1, 2)):
                    self.change_lake()
                deadline = time.monotonic() + 0.3
                while not any(staging.iterdir()) and time.monotonic() < deadline:
                    time.sleep(0.001)
                time.sleep(self.rng.expovariate(1 / 0.03))
            finally:
                publisher.kill()
        assert publisher.returncode == -9

    def run(self):
        try:
            with self.errors.open("wb") as errors:
                for _ in range(self.kills):
                    self.kill_a_publisher(errors)
            self.logsmelt.run(*self.publish())
        except BaseException as failure:
            self.failure = failure


def check_two_hosts(logsmelt, bucket, kills):
    """A host's published rows are always the start of its log, and never fewer than before."""
    url = f"{bucket.url}/shared"
    hosts = [Host(logsmelt, number, url, kills) for number in (1, 2)]
    counts = [0, 0]

    def check(version=None):
        numbers = published_numbers(f"{url}/hits", bucket, version)
        for index, host in enumerate(hosts):
            own = [n for n in numbers if n // HOST_SPAN == host.first // HOST_SPAN]
            assert own == list(range(host.first, host.first + max(len(own), counts[index])))
            counts[index] = len(own)

    for host in hosts:
        host.start()
    try:
        eventually(lambda: any(key.endswith("0.json") for key in bucket.keys()))  # noqa: SIM118
        while any(host.is_alive() for host in hosts):
            check()
            time.sleep(0.1)
    finally:
        for host in hosts:
            host.join()
    assert [host.failure for host in hosts] == [None, None]
    assert [host.errors.read_text().count("error") for host in hosts] == [0, 0]
    check()
    assert counts == [host.next - host.first for host in hosts]

    # The reader may have missed a version, so each is read again.
    counts[:] = [0, 0]
    newest = delta_table(f"{url}/hits", bucket).version()
    assert newest > 4, "nearly every publisher was killed before it committed"
    for version in range(newest):
        check(version)
