"""Requests, latency and lag in /metrics."""

import json
import re
import sqlite3
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest
from collector import collecting, post
from support import ROOT, eventually, line, lines, timed_line, write
from uploads import batch
from workers import follower, metrics_at


def series(metrics, name, *labels):
    """The values that are not 0, summed by these labels."""
    sums = Counter()
    for key, value in metrics.items():
        if key.partition("{")[0] == name:
            found = dict(re.findall(r'(\w+)="((?:[^"\\]|\\.)*)"', key))
            values = tuple(found[label] for label in labels)
            sums[values[0] if len(values) == 1 else values] += value
    return +sums


def requests(worker, *labels):
    return series(worker.metrics(), "requests_total", *labels)


def wait_for_records(worker, count):
    worker.wait_for(lambda: series(worker.metrics(), "source_records_total")[()] >= count)


def append(worker, text, name="a.log"):
    before = series(worker.metrics(), "source_records_total")[()]
    write(name, text, "ab")
    wait_for_records(worker, before + text.count("\n"))


def reload(worker, settings, outcome="note: reloaded"):
    before = worker.said(outcome)
    write("next.toml", settings).rename("site.toml")
    worker.wait_for(lambda: worker.said(outcome) > before)


def visits(host, count, **fields):
    return "".join(timed_line(host, target=f"/{n}", **fields) for n in range(count))


@pytest.mark.sanitizers
def test_the_counters_equal_the_lake(logsmelt):
    logs = ROOT / "examples/logs"
    total = logsmelt.ingest(logs, "--dry-run")["read"]
    with follower(logsmelt, logs, "--no-detect") as worker:
        wait_for_records(worker, total)
        counted = requests(worker, "status", "client")
        worker.stop()
    query = (
        "SELECT status // 100 || 'xx' AS s, coalesce(bot_category, 'person') AS c, count(*) AS n FROM hits"
    )
    assert counted == {
        (row["s"], row["c"]): row["n"] for row in logsmelt.json("sql", f"{query} GROUP BY ALL")
    }
    assert len(counted) > 5


def test_each_category_of_bot_is_a_kind_of_client(logsmelt):
    page = (ROOT / "docs/reference/bots.md").read_text().split("## Categories")[1].split("\n## ")[0]
    examples = dict(re.findall(r"(?m)^\| `([a-z]+)` \|.*\| ([\w.-]+)[^|]*\|$", page))
    with follower(logsmelt, "a.log") as worker:
        append(worker, "".join(line(agent=f"{name}/1.0") for name in examples.values()))
        assert requests(worker, "client") == dict.fromkeys(examples, 1)
    assert len(examples) >= 9


def test_hosts_statuses_and_durations(logsmelt):
    log = [
        timed_line("Shop.Example:8443", 0.005),
        timed_line("shop.example.", 0.006, status=502),
        timed_line("shop.example", 61, status=504),
        timed_line("shop.example", "-", status=499),
        timed_line("shop.example", 3600, status=101),
        timed_line("[2001:DB8::1]:80"),
        timed_line("13800000000.example"),
        timed_line("-", status="000"),
        timed_line("refused.example", status=444),
        *map(timed_line, (r"a\x22} 1\x0Afake 2", r"\xFF\xFE", "(none)", "a" * 300)),
    ]
    with follower(logsmelt, "a.log", "--log-format", "logsmelt") as worker:
        append(worker, "".join(log))
        metrics = worker.metrics()
        worker.stop()
    (masked,) = logsmelt.column("SELECT host FROM hits WHERE length(host) = 40")
    assert series(metrics, "requests_total", "host", "status") == {
        ("shop.example", "1xx"): 1,
        ("shop.example", "2xx"): 1,
        ("shop.example", "4xx"): 1,
        ("shop.example", "5xx"): 2,
        ("2001:db8::1", "2xx"): 1,
        (masked, "2xx"): 1,
        ("(none)", "(none)"): 1,
        ("(other)", "4xx"): 1,
        ("(other)", "2xx"): 4,
    }
    buckets = series(metrics, "request_duration_seconds_bucket", "host", "le")
    assert [buckets["shop.example", bound] for bound in ("0.005", "0.01", "60", "+Inf")] == [1, 2, 2, 3]
    assert metrics['request_duration_seconds_count{host="shop.example"}'] == 3
    assert metrics['request_duration_seconds_sum{host="shop.example"}'] == pytest.approx(61.011)


def test_a_scanner_does_not_crowd_out_the_site(logsmelt):
    def scan(name):
        return "".join(timed_line(f"{name}{n}.example") for n in range(5000))

    with follower(logsmelt, "a.log", "--config", write("site.toml", "monitor.max_hosts = 5")) as worker:
        append(worker, scan("first"))
        assert requests(worker)[()] == 5000
        write("b.log", scan("second") + visits("shop.example", 30) + scan("third")).rename("a.log")
        wait_for_records(worker, 15_030)
        append(worker, visits("blog.example", 30, status=502))
        append(worker, scan("fourth") + visits("shop.example", 1) + scan("fifth"))
        hosts = requests(worker, "host")
    assert (hosts["shop.example"], "blog.example" in hosts, len(hosts)) == (31, True, 6)


def test_named_hosts_have_series_from_the_start_and_reloads_keep_the_counts(logsmelt):
    named = 'monitor.hosts = ["Shop.example", "*.cdn.example"]\n'
    with follower(logsmelt, "a.log", "--config", write("site.toml", named)) as worker:
        metrics = worker.metrics()
        assert metrics['requests_total{host="shop.example",status="5xx",client="person"}'] == 0
        assert metrics['request_duration_seconds_count{host="*.cdn.example"}'] == 0
        assert metrics['source_lag_bytes{source="a.log"}'] == metrics["late_requests_total"] == 0
        hosts = ("shop.example", "a.cdn.example", "b.cdn.example", "blog.example")
        append(worker, "".join(map(timed_line, hosts)))
        expected = {"shop.example": 1, "*.cdn.example": 2, "(other)": 1}
        reload(worker, 'monitor.hosts = ["x.example"]\nrun.lake = false', "the old rules stay")
        assert requests(worker, "host") == expected
        reload(worker, named + "monitor.max_hosts = 1")
        append(worker, visits("blog.example", 3))
        assert requests(worker, "host") == expected | {"blog.example": 3}


def test_only_stored_requests_count_and_old_ones_are_late(logsmelt):
    settings = 'retention.default = "30d"\n[[filter]]\nname = "ping"\nfield = "path"\nequals = "/ping"'
    now = time.time()
    log = line(at=now - 90 * 86400) + line(at=now - 7200) + line("/ping", at=now) + line(at=now) + "junk\n"
    with follower(logsmelt, "a.log", "--config", write("site.toml", settings)) as worker:
        append(worker, log)
        assert requests(worker, "host") == {"(none)": 2}
        assert worker.metrics()["late_requests_total"] == 1
        assert not series(worker.metrics(), "request_duration_seconds_count")
        worker.stop()
    assert logsmelt.count() == 2


def test_a_read_that_is_rolled_back_does_not_count(logsmelt):
    """The second file is read until it meets the first one's lines, and then again without them."""
    write("logs/a.log", lines(5000, 8000))
    with follower(logsmelt, "logs", "--no-detect") as worker:
        wait_for_records(worker, 3000)
        write("b.log", lines(0, 8000)).rename("logs/b.log")
        wait_for_records(worker, 8000)
        assert requests(worker)[()] == 8000
        worker.stop()
    assert logsmelt.count() == 8000


def test_lag_grows_while_a_source_is_quiet_or_stuck(logsmelt):
    seconds, unread = 'source_lag_seconds{source="logs"}', 'source_lag_bytes{source="logs"}'
    write("logs/notes.txt", "This is no log.\n" * 50)
    write("logs/a.log", line(at=time.time() - 600))
    with follower(logsmelt, "logs") as worker:
        wait_for_records(worker, 1)
        worker.wait_for(lambda: worker.metrics()[unread] == 0)
        first = worker.metrics()[seconds]
        assert 600 <= first < 900
        worker.wait_for(lambda: worker.metrics()[seconds] > first)

        with closing(sqlite3.connect("lake/_logsmelt/catalog.db", timeout=60)) as catalog:
            catalog.execute("BEGIN IMMEDIATE")
            future = line(at=time.time() + 86400)
            write("logs/notes.txt", "Nor is this.\n", "ab")
            for count in (1, 2):
                write("logs/a.log", future, "ab")
                assert worker.metrics()[unread] == count * len(future)
            assert requests(worker)[()] == 1
        wait_for_records(worker, 3)
        worker.wait_for(lambda: worker.metrics()[unread] == 0 and 0 < worker.metrics()[seconds] < 300)


def test_rotated_files_count_under_their_input(logsmelt):
    names = (
        "a.log",
        "a.log.1",
        "web/x-20250314.log",
        "web-1/y.log",
        "more/b.log",
        'odd"\udcff13800000000.log',
    )
    for number, name in enumerate(names):
        write(name, lines(number * 10, number * 10 + 2))
    with follower(logsmelt, "a.log.1", "a.log", "web", "web-1", "more/*.log", "--no-detect") as worker:
        wait_for_records(worker, 10)
        Path("more/b.log").rename("more/b.log.1")
        append(worker, lines(100, 101), "more/b.log.1")
        append(worker, lines(200, 201), "web/x-20250315.log")
        counted = series(worker.metrics(), "source_records_total", "source")
    assert counted == {"a.log": 4, "web": 3, "web-1": 2, "more/*.log": 3}
    with follower(logsmelt, names[-1], "--lake", "second") as worker:
        wait_for_records(worker, 2)
        (label,) = series(worker.metrics(), "source_records_total", "source")
    assert re.fullmatch(r'odd\\"\\\\x[fF]{2}.*\.log', label)
    assert "13800000000" not in label


def test_the_collector_counts_an_upload_once_though_its_commit_fails(logsmelt):
    with collecting(logsmelt) as server:

        def metrics():
            return metrics_at(f"127.0.0.1:{server.port}")

        uploads = 'requests_total{host="(none)",status="2xx",client="(none)"}'
        unread = 'source_lag_bytes{source="collector"}'
        assert (metrics()[uploads], metrics()[unread]) == (0, 0)
        with closing(sqlite3.connect("lake/_logsmelt/catalog.db", timeout=60)) as catalog:
            catalog.execute(
                "CREATE TRIGGER full BEFORE INSERT ON files BEGIN SELECT raise(FAIL, 'full'); END"
            )
            assert post(server.port, json.dumps(batch("d1"))).status == 200
            eventually(lambda: metrics()["failed_rounds_total"] > 0)
            assert metrics()[uploads] == 0 < metrics()[unread]
            catalog.execute("DROP TRIGGER full")
        eventually(lambda: metrics()[uploads] > 0)
        assert (metrics()[uploads], metrics()[unread]) == (1, 0)
    assert logsmelt.count("raw_logs") == 1
