"""`serve --receive`: lines over HTTP."""

import gzip
import json
import signal
import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from receiver import receiving
from servers import free_port, send
from support import MARCH_14, ROOT, TOKEN, broken_lake, eventually, line, lines, stored_numbers, write
from uploads import SENT, batch

JSON = {"Content-Type": "application/json"}
ERROR = "2025/03/14 00:00:01 [error] 7#7: *1 open() failed, client: 203.0.113.10, server: a\n"
W3C = "#Fields: date time c-ip cs-method cs-uri-stem sc-status\n"


def json_line(number):
    members = {"time_iso8601": "2025-03-14T00:00:00+00:00", "remote_addr": "203.0.113.10", "status": 200}
    return json.dumps(members | {"request": f"GET /{number} HTTP/1.1"}) + "\n"


def spool_files():
    return list(Path("lake.spool/lines").glob("*.spool"))


def test_the_rows_are_those_of_ingest(logsmelt):
    log = ROOT / "examples/logs/access.log"
    logsmelt.ingest(log, "--lake", "from-file", "--label", "sender=web-1")
    with receiving(logsmelt) as server:
        assert server.post(log.read_bytes(), path="/v1/lines?sender=web-1").status == 200
    query = "SELECT * FROM hits ORDER BY ALL"
    assert logsmelt.json("sql", query) == logsmelt.json("sql", query, "--lake", "from-file")
    assert not spool_files()


def test_what_shippers_send(logsmelt):
    def fluent_bit(text):
        return json.dumps({"date": 1741910400.5, "log": text})

    def vector(text):
        return json.dumps({"file": "/a.log", "host": "web-2", "message": text, "source_type": "file"})

    def logstash(text):
        return json.dumps({"@version": "1", "host": {"name": "web-3"}, "message": text}, indent=2)

    shapes = {
        "no last newline": lambda texts: "\n".join(texts),
        "windows": lambda texts: "\ufeff" + "".join(text + "\r\n" for text in texts),
        "json_lines": lambda texts: "".join(fluent_bit(text) + "\n" for text in texts),
        "json_stream": lambda texts: "".join(map(fluent_bit, texts)),
        "json": lambda texts: "[" + ",".join(map(vector, texts)) + "]",
        "json_batch": lambda texts: "[\n" + ",\n".join(map(logstash, texts)) + "\n]\n",
        "strings": json.dumps,
    }
    expected = []
    with receiving(logsmelt) as server:
        for name, shape in shapes.items():
            for encoding, encode in (("identity", bytes), ("gzip", gzip.compress)):
                numbers = range(len(expected), len(expected) + 3)
                texts = [line(f"/{n}", referer="http://a.example/}{],[").strip() for n in numbers]
                headers = JSON | {"Content-Encoding": encoding, "X-Sender": name}
                assert server.post(encode(shape(texts).encode()), headers).status == 200
                machine = {"json": "web-2", "json_batch": "web-3"}.get(name)
                expected += [{"path": f"/{n}", "sender": name, "machine": machine} for n in numbers]
        for nothing in ("", "[]", "\n"):
            assert server.post(nothing, JSON).status == 200
    assert logsmelt.json("sql", "SELECT path, sender, machine FROM hits ORDER BY path[2:]::INT") == expected
    assert logsmelt.count("rejects") == 0


@pytest.mark.parametrize("interval", ["50ms", "1h"])
def test_each_sender_has_its_own_formats_and_may_change_them(logsmelt, interval):
    bodies = [
        ("a", lines(0, 1500)),
        ("b", W3C + "2025-03-14 00:00:00 203.0.113.10 GET /1500 200\n"),
        ("c", ERROR + ERROR.replace("failed", "failed\n  at a second line")),
        ("a", json_line(1501) + json_line(1502)),
        ("b", "2025-03-14 00:00:00 203.0.113.10 GET /1503 200\n"),
        ("a", "".join(json_line(n) if n % 2 else line(f"/{n}") for n in range(1504, 1600)) + ERROR),
    ]
    with receiving(logsmelt, interval=interval) as server:
        for sender, body in bodies:
            assert server.post(body, {"X-Sender": sender}).status == 200
            eventually(lambda: interval == "1h" or not spool_files())
    assert logsmelt.json("sql", "SELECT record FROM rejects") == []
    assert stored_numbers() == list(range(1600))
    assert logsmelt.column("SELECT sender FROM error_log ORDER BY 1") == ["a", "c", "c"]


def test_the_sender_column(logsmelt):
    names = ["<script>alert(1)</script>", "'; DROP TABLE hits; --", "%E5%8C%97%E4%BA%AC", "13800000000"]
    with receiving(
        logsmelt, "--trusted-proxy", "127.0.0.1", "--receive-token-file", write("t", "t")
    ) as server:
        token = {"Authorization": "Bearer t"}
        for n, name in enumerate(names):
            assert (
                server.post(line(f"/{n}"), token, f"/v1/lines?sender={name.replace(' ', '+')}").status == 200
            )
        assert server.post(line("/4"), token).status == 200
        assert server.post(line("/5"), token | {"X-Forwarded-For": "198.51.100.7"}).status == 200
        for name in ("a%09b", "a%0Ab", "%1B[2J", "%FF", "x" * 256):
            assert server.post(line("/6"), token, f"/v1/lines?sender={name}").status == 400
    expected = [*names[:2], "北京", TOKEN, "127.0.0.1", "198.51.100.7"]
    assert logsmelt.column("SELECT sender FROM hits ORDER BY path") == expected


def test_a_reject_keeps_its_sender_through_replay_under_any_label(logsmelt):
    with receiving(logsmelt, "--label", "server={sender}") as server:
        server.post(f"odd {MARCH_14}.000 1.1.1.1 /0", {"X-Sender": "web-9"})
    assert logsmelt.column("SELECT source FROM rejects") == ["web-9"]
    logsmelt.run("replay", "--log-format", "odd $msec $remote_addr $uri")
    assert logsmelt.column("SELECT server FROM hits") == ["web-9"]


def test_refusals_store_nothing(logsmelt):
    config = write("site.toml", '[receive]\nmax_body = "4KB"')
    with receiving(logsmelt, "--config", config) as server:
        for status, body, headers in [
            (413, lines(0, 100), {}),
            (413, iter([lines(0, 100).encode()]), {}),  # in chunks
            (413, gzip.compress(b"\n" * 2**21), {"Content-Encoding": "gzip"}),
            (400, gzip.compress(line().encode())[:-9], {"Content-Encoding": "gzip"}),
            (400, '[{"log": "a"}, {"log": ', JSON),
            (400, line().encode("utf-16"), {}),
            (415, line(), {"Content-Encoding": "br"}),
            (415, b"\x92\x00", {"Content-Type": "application/msgpack"}),
            (403, line(), {"Origin": "https://a.example"}),
            (403, line(), {"X-Forwarded-For": "198.51.100.7"}),
        ]:
            response = server.post(body, headers)
            assert response.status == status, response.body
            assert json.loads(response.body)["error"]
        assert server.request("GET", "/v1/lines").getheader("Allow") == "POST, PUT"
        assert server.metrics()['receive_requests_total{status="413"}'] == 3
    assert logsmelt.count() == logsmelt.count("rejects") == 0


def test_tokens_and_a_separate_address(logsmelt):
    port = free_port()
    tokens = write("senders.txt", "\ufeffold\r\n\r\nnew\r\n")
    flags = ("--receive-listen", f"[::1]:{port}", "--receive-token-file", tokens)
    with receiving(logsmelt, *flags, "--token-file", write("token.txt", "reader")) as server:
        apart = {"host": "::1", "port": port}
        for n, (token, status) in enumerate([("old", 200), ("new", 200), ("reader", 401), ("", 401)]):
            assert server.post(line(f"/{n}"), {"Authorization": f"Bearer {token}"}, **apart).status == status
        assert server.request("GET", "/healthz", **apart).status == 200
        assert (
            server.request("GET", "/metrics", headers={"Authorization": "Bearer reader"}, **apart).status
            == 404
        )
        assert server.request("GET", "/metrics", headers={"Authorization": "Bearer new"}).status == 401
        assert server.post(line("/9"), {"Authorization": "Bearer new"}).status == 401
    assert logsmelt.json("sql", "SELECT path, sender FROM hits ORDER BY 1") == [
        {"path": path, "sender": "::1"} for path in ("/0", "/1")
    ]


def test_the_dashboards_token_is_the_default_and_is_checked_before_the_body(logsmelt):
    logsmelt.env["LOGSMELT_TOKEN"] = "reader"
    with receiving(logsmelt) as server:
        head = b"POST /v1/lines HTTP/1.1\r\nHost: a\r\nContent-Length: 9999999\r\n\r\n"
        assert send(server.port, head).startswith(b"HTTP/1.1 401")
        assert server.post(line("/0"), {"Authorization": "Bearer reader"}).status == 200
    assert stored_numbers() == [0]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--receive-listen 192.0.2.1:0", "needs a token"),
        ("--syslog 192.0.2.1:0", "needs a list of networks"),
        ("--syslog 0 --syslog-allow 10.0.0.0/99", "10.0.0.0/99"),
        ("--syslog-allow 10.0.0.0/8", "goes with --syslog"),
        ("--receive --receive-config a.toml", "goes with --collect"),
        ("--receive --receive-token-file empty.txt", "one word"),
        ("--receive --preset ship", "needs a lake"),
        ("--receive --label site={1}", "has none"),
        ("--receive --collect --sink a", "which of the two"),
    ],
)
def test_a_mistake_is_refused_before_a_lake_is_made(logsmelt, flags, message):
    write("empty.txt", "\n")
    assert message in logsmelt.run("serve", "--listen", "0", *flags.split(), code=2).stderr
    assert not Path("lake").exists()


def test_a_retry_is_stored_once_across_a_kill_and_a_restart(logsmelt):
    def repeated(server, body):
        return json.loads(server.post(body, {"Idempotency-Key": "k"}).body).get("repeated", False)

    with receiving(logsmelt, interval="1h", is_killed=True) as server:
        assert [repeated(server, lines(0, 3)) for _ in range(2)] == [False, True]
    for _ in range(2):  # from the spool, and then from the archive of keys
        with receiving(logsmelt) as server:
            assert repeated(server, lines(0, 3))
            repeated(server, lines(3, 5))  # a constant header must not lose other batches
    assert stored_numbers() == list(range(5))


def fill_spool(logsmelt, *bodies):
    with receiving(logsmelt, interval="1h", is_killed=True) as server:
        eventually(lambda: "receive_spool_bytes" in server.metrics())  # the first round is over
        for n, body in enumerate(bodies):
            assert server.post(body, {"Idempotency-Key": str(n)}).status == 200
    (segment,) = spool_files()
    return segment


def test_a_batch_that_a_crash_has_torn_is_stored_whole_by_its_retry(logsmelt):
    segment = fill_spool(logsmelt, lines(0, 3), lines(3, 9))
    modes = [stat.S_IMODE(path.stat().st_mode) for path in (segment, *segment.parents[:2])]
    assert modes == [0o600, 0o700, 0o700]
    segment.write_bytes(segment.read_bytes()[:-300])
    with receiving(logsmelt) as server:
        assert server.post(lines(3, 9), {"Idempotency-Key": "1"}).status == 200
    assert stored_numbers() == list(range(9))


@pytest.mark.parametrize("damage", [(b"GET /1 ", b"GET /7 "), (b" *", b" *9")], ids=["line", "size"])
def test_a_damaged_batch_is_kept_and_the_others_are_stored(logsmelt, damage):
    segment = fill_spool(logsmelt, lines(0, 3), lines(3, 6))
    segment.write_bytes(segment.read_bytes().replace(*damage, 1))
    with receiving(logsmelt):
        pass
    assert stored_numbers() == [3, 4, 5]
    assert Path(f"{segment}.damaged").exists()


def test_a_full_spool_and_the_rate_limit_ask_for_a_retry(logsmelt):
    config = write("site.toml", '[receive]\nmax_backlog = "1KB"\nmax_rate = 1')
    with receiving(logsmelt, "--config", config, interval="1h") as server:
        eventually(lambda: "receive_spool_bytes" in server.metrics())
        assert server.post(lines(0, 20)).status == 200
        response = server.post(lines(20, 30))
        assert (response.status, response.getheader("Retry-After")) == (503, "5")
        assert server.request("GET", "/healthz").status == 503
        assert server.metrics()['source_lag_bytes{source="receiver"}'] > len(lines(0, 20))
        eventually(lambda: server.post(lines(20, 30)).status == 429)
    assert stored_numbers() == list(range(20))


@pytest.mark.sanitizers
def test_with_the_collector_the_dashboard_and_a_reload(logsmelt):
    config = write("site.toml", "")
    upload = json.dumps(batch("d1", startupLogs=[{"createdAtMs": SENT}]))
    flags = ("--collect", "--receive-config", config, "--log-format", "combined")
    with receiving(logsmelt, *flags) as server, ThreadPoolExecutor(4) as pool:
        sent = [
            pool.submit(server.post, lines(n, n + 10), {"X-Sender": f"web-{n}"}) for n in range(0, 200, 10)
        ]
        sent += [pool.submit(server.post, upload, path="/collect") for _ in range(5)]
        assert {each.result().status for each in sent} == {200}
        server.wait_until_kept(205)
        for source, count in (("collector", 5), ("receiver", 200)):
            server.wait_for(f'source_records_total{{source="{source}"}}', count)
        assert json.loads(server.request("GET", "/api/lake").body)["collector"]
        write(config, '[[filter]]\nname = "one"\nfield = "sender"\nequals = "noisy"')
        server.process.send_signal(signal.SIGHUP)
        eventually(lambda: Path("serve.err").read_text().count("reloaded the pipeline") >= 2)
        server.post(lines(200, 203), {"X-Sender": "noisy"})
    assert "one 3" in server.ledger
    assert stored_numbers() == list(range(200))
    assert logsmelt.count("appstartuplogs") == 5


def test_lines_wait_in_the_spool_while_the_lake_fails(logsmelt):
    with receiving(logsmelt) as server:
        server.post(lines(0, 3))
        server.wait_until_kept(3)
        with broken_lake():
            assert server.post(lines(3, 6)).status == 200
            eventually(lambda: "wait in the spool" in Path("serve.err").read_text())
    assert stored_numbers() == list(range(6))


def test_another_preset(logsmelt):
    log = logsmelt.run("simulate", "app", "--from", "2025-03-14", "--no-quirks", "--limit", "20").stdout
    with receiving(logsmelt, "--preset", "app") as server:
        server.post(log)
    assert logsmelt.column("SELECT sender FROM raw_logs") == ["127.0.0.1"] * 20
