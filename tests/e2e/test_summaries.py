"""The server answers from summaries where it can. The command never does, so it is the reference."""

import shutil
from pathlib import Path

from dashboard import rows, serving_lake
from support import MARCH_14, eventually, line, write

REPORTS = [
    "overview",
    "traffic",
    "timeline",
    "pages",
    "referers",
    "statuses",
    "regions",
    "bots",
    "browsers",
    "hosts",
    "addresses",
    "visitors",
    "visits",
    "sources",
    "crawled-pages",
    "missed-pages",
    "bandwidth",
    "crawl-errors",
    "crawl-stats",
    "failures",
    "routes",
    "broken-links",
    "probes",
    "crawlers",
]
SUMMARIES = Path("lake/_logsmelt/summaries")


def fill(logsmelt):
    logsmelt.run(
        "simulate",
        "web",
        "--from",
        "2025-03-01",
        "--days",
        3,
        "--visits",
        600,
        "--tz",
        "Asia/Kathmandu",
        "-o",
        "a.log",
    )
    logsmelt.ingest("a.log", "--tz", "Asia/Kathmandu")


def wait_for_summaries(days=3):
    eventually(lambda: len(list(SUMMARIES.rglob("*.parquet"))) == 6 * days)


def assert_same(logsmelt, api, names, **options):
    flags = [word for key, value in options.items() for word in (f"--{key}", value)]
    for name in names:
        assert rows(api.report(name, **options)) == logsmelt.json("report", name, *flags), (name, options)


def test_they_give_the_same_figures(logsmelt):
    fill(logsmelt)
    with serving_lake(logsmelt) as api:
        wait_for_summaries()
        assert rows(api.report("overview"))[0]["crawler_requests"] > 0
        assert_same(logsmelt, api, REPORTS, limit=30, **{"from": "2025-03-02", "to": "2025-03-03"})
        some = ["overview", "timeline", "pages"]
        for where in (
            "status = 200 AND country_code = 'CN'",
            "os = 'iOS'",
            "bytes > 20000",
            "hour(ts) = 9",
            "path = '/'",
        ):
            assert_same(logsmelt, api, some, where=where, limit=30)
        assert_same(logsmelt, api, some, by="status", limit=30)
        assert_same(logsmelt, api, ["overview", "pages"], by="channel", limit=30)
        assert_same(logsmelt, api, some, limit=30, to="2025-03-03 09:15")
        assert_same(logsmelt, api, ["sources"], where="status = 404")
        assert_same(logsmelt, api, ["bandwidth"], by="client_ip", limit=30)
        assert_same(logsmelt, api, some, limit=30, **{"from": "2025-03-01 13:07", "to": "2025-03-03"})
        assert_same(logsmelt, api, ["timeline"], step="minute", day="2025-03-02")
        hours = {"from": "2025-03-02 09:00", "to": "2025-03-02 11:59"}  # which have a row for each minute
        assert_same(logsmelt, api, ["timeline", "failures"], **hours)
        assert_same(logsmelt, api, ["bandwidth"], by="route", limit=30)
        assert_same(logsmelt, api, ["routes", "failures"], where="NOT is_bot AND path < '/m'", limit=30)

        # That they are read at all shows when one is spoilt.
        for file in SUMMARIES.rglob("views.*.parquet"):
            file.write_bytes(b"spoilt")
        assert api.report("pages").status == 500


def test_they_follow_the_names_of_pages_and_the_rules_for_routes(logsmelt):
    targets = ["/list?id=1&a=2", "/list?id=2", "/list", "/order/7", "/order/8", "/order/9"]
    requests = (
        line(targets[n % 6], at=MARCH_14 + n, status=500 if n % 5 == 0 else 200) for n in range(20_000)
    )
    write("a.log", "".join(requests))
    for lake, setting in enumerate(("pages.query_keys = ['id']", "site.routes = ['/order/7']")):
        shutil.rmtree("lake", ignore_errors=True)
        logsmelt.ingest("a.log", "--config", write(f"{lake}.toml", setting), "--tz", "UTC")
        with serving_lake(logsmelt) as api:
            wait_for_summaries(days=1)
            assert_same(logsmelt, api, ["pages", "crawl-stats", "bandwidth", "routes", "failures"])


def test_they_never_outlive_what_they_were_made_from(logsmelt):
    fill(logsmelt)
    with serving_lake(logsmelt) as api:
        wait_for_summaries()
        before = rows(api.report("overview"))[0]
        logsmelt.ingest("-", "--no-detect", stdin=line("/late", at=1740900000))
        assert rows(api.report("overview"))[0]["unconfirmed_visitors"] == before["unconfirmed_visitors"] + 1
        assert_same(logsmelt, api, ["overview", "timeline", "pages"], limit=30)

        Path("allow.toml").write_text('detect.allow = ["0.0.0.0/0", "::/0"]')
        logsmelt.run("detect", "--again", "--config", "allow.toml")
        assert rows(api.report("overview"))[0]["crawler_requests"] == 0

        logsmelt.run("prune", "--before", "2025-03-03")
        assert {file.parent.name for file in SUMMARIES.rglob("*.parquet")} == {"day=03"}
