import json
import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from kafka_broker import KafkaBroker
from mariadb_server import PASSWORD, MariaDb
from minio_server import Bucket, MinioServer
from support import PATIENCE, ROOT, eventually
from webhooks import Receiver


class Logsmelt:
    """Runs the binary in a scratch folder, with nothing of the user's environment."""

    def __init__(self, folder):
        self.folder = folder
        self.binary = os.environ.get("LOGSMELT", ROOT / "build/release/bin/logsmelt")
        self.env = {"HOME": str(folder / "home"), "TZ": "UTC", "LOGSMELT_MASK_KEY": "example-key"}

    def start(self, *args, **options):
        return subprocess.Popen([self.binary, *map(str, args)], cwd=self.folder, env=self.env, **options)

    def run(self, *args, stdin=b"", code=0, **options):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        process = self.start(*args, **pipes, **options)
        out, err = process.communicate(
            stdin.encode() if isinstance(stdin, str) else stdin, timeout=2 * PATIENCE
        )
        assert code in (process.returncode, None), err.decode()
        return subprocess.CompletedProcess(args, process.returncode, out.decode(), err.decode())

    @contextmanager
    def following(self, *args, interval="50ms", stop=signal.SIGTERM):
        """Leaves its messages in follow.err, and its ledger on the process."""
        with Path("follow.err").open("wb") as err:
            command = ("ingest", "--follow", "--json", "--interval", interval, *args)
            with self.start(*command, stdout=subprocess.PIPE, stderr=err) as process:
                try:
                    eventually(lambda: list(Path("lake/_logsmelt/staging").glob("*")))
                    yield process
                    process.send_signal(stop)
                    out, _ = process.communicate(timeout=60)
                    assert process.returncode == 0, Path("follow.err").read_text()
                    process.ledger = json.loads(out)
                finally:
                    process.kill()

    def peak_megabytes(self, *args):
        # A child inherits its parent's peak, so it is started from a process smaller than pytest.
        script = (
            "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=sys.stderr);"
            "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
        )
        return (
            int(subprocess.check_output([sys.executable, "-c", script, self.binary, *args], env=self.env))
            / 1024
        )

    def ingest(self, *args, **options):
        ledger = json.loads(self.run("ingest", *args, "--json", **options).stdout)
        assert ledger["read"] == ledger["kept"] + ledger["filtered"] + ledger["rejected"]
        return ledger

    def pipe(self, *args, **options):
        return [json.loads(row) for row in self.run("pipe", *args, **options).stdout.split("\n")[:-1]]

    def json(self, *args, **options):
        return json.loads(self.run(*args, "--format", "json", **options).stdout)

    def column(self, query):
        return [next(iter(row.values())) for row in self.json("sql", query)]

    def count(self, table="hits"):
        return self.column(f"SELECT count(*) FROM {table}")[0]


def sanitizer_options(test):
    """Passes on what tests/sanitizers/watch.py has set, and names each report after its test."""
    if not (folder := os.environ.get("SANITIZER_REPORTS")):
        return {}
    report = Path(folder, re.sub(r"\W", "_", test)[:100])
    names = ("ASAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS")
    return {name: f"{os.environ[name]}:log_path='{report}'" for name in names}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """With `--dist loadgroup`, the tests that need Kafka share one worker and its broker."""
    for item in items:
        if "kafka_broker" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group("kafka"))


@pytest.fixture
def logsmelt(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    logsmelt = Logsmelt(Path(tmp_path))
    logsmelt.env |= sanitizer_options(request.node.name)
    return logsmelt


# Each worker starts its own servers, on loopback, when a test first asks for them. So a test may stop them.
@pytest.fixture(scope="session")
def mariadb_server(tmp_path_factory):
    server = MariaDb(tmp_path_factory.mktemp("mariadb"))
    server.start()
    yield server
    server.stop()


@pytest.fixture(scope="session")
def kafka_broker(tmp_path_factory):
    broker = KafkaBroker(tmp_path_factory.mktemp("kafka"))
    broker.start()
    yield broker
    broker.kill()


@pytest.fixture(scope="session")
def minio_server(tmp_path_factory):
    server = MinioServer(tmp_path_factory.mktemp("minio"))
    server.start()
    yield server
    server.stop()


@pytest.fixture
def bucket(logsmelt, minio_server):
    """New and empty. logsmelt's environment has its endpoint and keys."""
    minio_server.start()
    logsmelt.env |= minio_server.env
    return Bucket(minio_server)


@pytest.fixture
def webhooks(logsmelt):
    """A receiver for every service. logsmelt's environment has its URLs and secrets."""
    with Receiver() as receiver:
        logsmelt.env |= receiver.env
        yield receiver


@pytest.fixture
def kafka(kafka_broker):
    """Up, whatever the test before did to it."""
    if kafka_broker.process.poll() is not None:
        kafka_broker.start()
    return kafka_broker


@pytest.fixture
def sql(logsmelt, mariadb_server):
    """Runs statements on the shipped rule tables, which rules.toml names."""
    mariadb_server(
        "DROP DATABASE IF EXISTS air; CREATE DATABASE air; USE air;"
        f"CREATE USER IF NOT EXISTS reader@'127.0.0.1' IDENTIFIED BY '{PASSWORD}';"
        "GRANT SELECT ON air.* TO reader@'127.0.0.1';\n" + (ROOT / "deploy/airline-rules.sql").read_text()
    )
    logsmelt.env["LOGSMELT_MYSQL_PASSWORD"] = PASSWORD
    mariadb_server.configure()
    return lambda statements: mariadb_server(f"USE air; {statements}")
