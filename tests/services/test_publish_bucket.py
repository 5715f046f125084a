"""`publish` to MinIO."""

import http.server
import signal
import threading
from pathlib import Path

import pytest
from fleet import check_two_hosts, delta_table, published_numbers
from support import MARCH_14, eventually, line, lines, write


def test_two_hosts_killed_among_merges_publish_each_row_once(logsmelt, bucket):
    check_two_hosts(logsmelt, bucket, kills=15)


@pytest.mark.sanitizers
def test_hosts_that_race_to_make_the_table_all_commit(logsmelt, bucket):
    for host in range(4):
        logsmelt.ingest(write(f"{host}.log", lines(host * 10, host * 10 + 10)), "--lake", host, "--no-detect")
    runs = [logsmelt.start("publish", "--to", bucket.url, "--lake", host) for host in range(4)]
    assert [run.wait() for run in runs] == [0] * 4
    assert published_numbers(f"{bucket.url}/hits", bucket) == list(range(40))
    assert delta_table(f"{bucket.url}/hits", bucket).version() == 3


def test_a_follower_waits_for_the_lake_and_through_an_outage(logsmelt, bucket):
    table = f"{bucket.url}/日志 a+b/hits"
    command = (
        "publish",
        "--to",
        f"{bucket.url}/日志 a+b",
        "--table",
        "hits",
        "--follow",
        "--interval",
        "20ms",
    )
    errors = Path("publish.err")
    with errors.open("wb") as err, logsmelt.start(*command, stderr=err) as follower:
        try:
            eventually(lambda: "waiting for it" in errors.read_text())
            logsmelt.ingest(write("a.log", lines(0, 10)))
            eventually(lambda: any(key.endswith("0.json") for key in bucket.keys()))  # noqa: SIM118
            bucket.server.stop()
            logsmelt.ingest(write("b.log", lines(10, 20)))
            eventually(lambda: "waiting for http" in errors.read_text())
            logsmelt.run("compact")  # the upload holds no lock that a merge needs
            bucket.server.start()
            eventually(lambda: len(published_numbers(table, bucket)) == 20)
            logsmelt.ingest(write("c.log", lines(20, 30)))
            follower.send_signal(signal.SIGTERM)
            assert follower.wait() == 0, errors.read_text()
        finally:
            follower.kill()
    assert published_numbers(table, bucket) == list(range(30))


def test_erase_finds_the_bucket_by_itself(logsmelt, bucket):
    log = lines(0, 5) + line("/5", ip="198.51.100.7") + line("/6", ip="198.51.100.7", at=MARCH_14 + 86400)
    logsmelt.ingest(write("a.log", log))
    logsmelt.run("publish", "--to", bucket.url)
    logsmelt.run("prune", "--before", "2025-03-15")
    # The lake must remember it, or the request would go to AWS. The proxy is closed, in case it does not.
    del logsmelt.env["AWS_ENDPOINT_URL"]
    logsmelt.env["https_proxy"] = "http://127.0.0.1:1"
    secret = logsmelt.env.pop("AWS_SECRET_ACCESS_KEY")
    assert secret.encode() not in Path("lake/_logsmelt/catalog.db").read_bytes()
    failed = logsmelt.run("erase", "--person", "198.51.100.7", "--yes", code=1)
    assert "was not reached. Run this command again" in failed.stderr

    logsmelt.env["AWS_SECRET_ACCESS_KEY"] = secret
    logsmelt.run("erase", "--person", "198.51.100.7", "--yes")
    assert published_numbers(f"{bucket.url}/hits", bucket) == list(range(5))


def test_mistakes_name_their_cause(logsmelt, bucket):
    logsmelt.ingest(write("a.log", lines(0, 3)))
    assert "NoSuchBucket" in logsmelt.run("publish", "--to", "s3://mistyped/web", code=1).stderr
    logsmelt.env["AWS_SECRET_ACCESS_KEY"] = "wrong-secret"
    assert "check AWS_SECRET_ACCESS_KEY" in logsmelt.run("publish", "--to", bucket.url, code=1).stderr
    assert bucket.keys() == []


class IgnoresConditions(http.server.BaseHTTPRequestHandler):
    """An empty bucket that accepts every write."""

    def do_GET(self):
        is_listing = "list-type" in self.path
        body = (
            b"<ListBucketResult><Name>b</Name></ListBucketResult>"
            if is_listing
            else b"<Error><Code>NoSuchKey</Code></Error>"
        )
        self.send_response(200 if is_listing else 404)
        self.send_header("Content-Length", len(body))
        self.end_headers()
        self.wfile.write(body)

    def do_PUT(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.server.written.add(self.path)
        self.send_response(200)
        self.end_headers()


def test_a_service_that_ignores_conditional_writes_is_refused(logsmelt, bucket):
    logsmelt.ingest(write("a.log", lines(0, 3)))
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), IgnoresConditions) as server:
        server.written = set()
        threading.Thread(target=server.serve_forever).start()
        try:
            endpoint = f"http://127.0.0.1:{server.server_port}"
            refused = logsmelt.run("publish", "--to", "s3://b", "--endpoint", endpoint, code=1)
        finally:
            server.shutdown()
    assert "ignores conditional writes" in refused.stderr
    assert server.written == {"/b/_logsmelt_write_test"}
