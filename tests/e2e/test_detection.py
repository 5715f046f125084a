import json
import random
import subprocess
from pathlib import Path

import pytest
from airline import AIRLINE, ORDER, ORDER_BODY, QUERY, capture, search, stamped
from manual import example
from servers import free_port, get, is_listening, nginx_conf, redis_server, serving
from support import MARCH_14, eventually, line, write
from workers import follower

CRAWLER, PERSON = "192.0.2.10", "203.0.113.10"
GOOGLEBOT = "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)"


def crawl(ip=CRAWLER, count=200, start=MARCH_14, **fields):
    return "".join(line(f"/item/{n}", ip, start + n, **fields) for n in range(count))


def flagged(logsmelt):
    return sorted(row["client"] for row in logsmelt.json("report", "crawlers"))


def verdicts(logsmelt, lake="lake"):
    return logsmelt.json("sql", "SELECT * FROM verdicts ORDER BY ALL", "--lake", lake)


def test_the_classic_indicators_and_score(logsmelt):
    write(
        "classic.toml",
        """[detect]
        short_gap = "3s"
        [detect.flows.f1]
        threshold = 20
        [detect.flows.f1.rules]
        block_requests = { above = 4, score = 8, name = "r1" }
        requests = { above = 3, score = 6, name = "r2" }
        critical_requests = { above = 100 }
        agents = { above = 100 }
        smallest_gap_ms = { below = 2001, score = 4, enabled = false, name = "r5" }
        short_gaps = { above = 100 }
        routes = { above = 100 }
        sessions = { above = 100 }
        """,
    )
    requests = [
        capture(QUERY, search("CAN", "PEK"), cookie="JSESSIONID=A", **stamped(MARCH_14 + 1)),
        capture(QUERY, search("CAN", "SHA"), cookie="JSESSIONID=B", agent="Other/2", **stamped(MARCH_14 + 3)),
        capture("/about", cookie="JSESSIONID=C", **stamped(MARCH_14 + 4)),
        capture(QUERY, search("CAN", "PEK"), cookie="JSESSIONID=A", **stamped(MARCH_14 + 13)),
        capture("/about", ip="192.0.77.1", **stamped(MARCH_14 - 200)),
        capture("/about", ip="192.0.77.1", **stamped(MARCH_14 - 271)),  # just before the window
        capture("/about", ip="192.1.2.10", **stamped(MARCH_14)),
    ]
    logsmelt.ingest("-", *AIRLINE, "--config", "classic.toml", stdin="".join(requests))
    [verdict] = verdicts(logsmelt)
    expected = {
        "client_ip": CRAWLER,
        "flow": "f1",
        "score": 20.5,
        "rules": ["r1", "r2", "r5"],
        "block_requests": 5,
        "requests": 4,
        "critical_requests": 3,
        "agents": 2,
        "smallest_gap_ms": 2000,
        "short_gaps": 1,
        "routes": 2,
        "sessions": 2,
    }
    assert {key: verdict[key] for key in expected} == expected
    times = logsmelt.column(
        "SELECT [epoch(window_start), epoch(window_end), epoch(expires_at)] FROM verdicts"
    )
    assert times == [[MARCH_14 - 270, MARCH_14 + 30, MARCH_14 + 3630]]


def test_the_same_rows_give_the_same_verdicts(logsmelt):
    logsmelt.run(
        "simulate",
        "web",
        "--seed",
        "9",
        "--from",
        "2025-03-14",
        "--days",
        "2",
        "--visits",
        "1500",
        "-o",
        "all.log",
    )
    logsmelt.ingest("all.log", "--lake", "whole", "--threads", "2")
    expected = verdicts(logsmelt, "whole")
    assert len({row["flow"] for row in expected}) >= 4

    rng = random.Random(7)
    lines = Path("all.log").read_text().splitlines(keepends=True)
    cuts = [0, *sorted(rng.sample(range(len(lines)), 5)), len(lines)]
    stretches = [lines[a:b] for a, b in zip(cuts, cuts[1:], strict=False)]
    pieces = [stretch[half::2] for stretch in stretches for half in (0, 1)]
    rng.shuffle(pieces)
    for number, piece in enumerate(pieces):
        rng.shuffle(piece)
        flags = ["--no-detect"] if number % 3 == 2 else ["--threads", "1", "--memory", "96MB"]
        logsmelt.ingest(write(f"{number}.log", "".join(piece)), *flags)
    assert "not been scored yet" in logsmelt.run("blocklist").stderr
    logsmelt.run("compact")
    logsmelt.ingest("0.log")
    assert verdicts(logsmelt) == expected
    logsmelt.run("verify")


def test_verdicts_follow_a_redo_and_a_change_of_rules(logsmelt):
    logsmelt.ingest(write("a.log", crawl()), write("b.log", crawl("192.0.2.11")))
    stored = set(Path("lake/hits").rglob("*.parquet"))
    write("allow.toml", 'detect.allow = ["192.0.2.11"]')
    logsmelt.run("detect", "--config", "allow.toml")
    assert flagged(logsmelt) == [CRAWLER, "192.0.2.11"]
    logsmelt.run("detect", "--config", "allow.toml", "--again")
    assert flagged(logsmelt) == [CRAWLER]
    assert set(Path("lake/hits").rglob("*.parquet")) == stored
    write("drop.toml", f'[[filter]]\nname = "ours"\nfield = "client_ip"\nequals = "{CRAWLER}"')
    logsmelt.ingest("--redo", "a.log", "--config", "drop.toml")
    assert flagged(logsmelt) == ["192.0.2.11"]


@pytest.mark.parametrize("preset", ["web", "airline"])
def test_the_presets_flag_crawlers_and_leave_crowds_and_apps_alone(logsmelt, preset):
    kinds = "gallery,office,carrier_nat,polling_app,fast,guesser,scanner,rotating"
    logsmelt.run(
        "simulate",
        preset,
        "--seed",
        "11",
        "--days",
        "2",
        "--kinds",
        kinds,
        "--truth",
        "truth.csv",
        "-o",
        "a.log",
    )
    logsmelt.ingest("a.log", "--preset", preset)
    truth = {row.split(",")[0]: row.split(",")[1] for row in Path("truth.csv").read_text().splitlines()}
    caught = {truth[ip] for ip in logsmelt.column("SELECT DISTINCT client_ip FROM verdicts")}
    assert caught - {"scanner"} == {"fast", "guesser", "rotating"}


def test_reports_leave_crawlers_out_and_say_how_much(logsmelt):
    v6 = "".join(line(f"/item/{n}", f"2001:db8::{n + 1:x}", MARCH_14 + n) for n in range(200))
    people = (
        line("/item/1", PERSON)
        + line("/item/1", "2001:db8:0:1::1")
        + line("/item/1", CRAWLER, MARCH_14 + 40_000)
    )
    write("a.log", crawl(referer="https://a.example/") + v6 + people)
    logsmelt.ingest("a.log", "--no-detect")
    kpi = logsmelt.json("report", "kpi")
    assert logsmelt.json("report", "traffic")[0]["pageviews"] == 403
    assert logsmelt.ingest("a.log")["verdicts"] > 0

    [day] = logsmelt.json("report", "traffic")
    assert (day["requests"], day["pageviews"], day["visitors"], day["crawler_requests"]) == (403, 3, 3, 400)
    assert logsmelt.json("report", "pages")[0] == {
        "path": "/item/1",
        "pageviews": 3,
        "visitors": 3,
        "crawler_pageviews": 2,
        "bot_pageviews": 2,
        "unconfirmed_pageviews": 0,
    }
    assert [(row["pageviews"], row["crawler_pageviews"]) for row in logsmelt.json("report", "referers")] == [
        (0, 200)
    ]
    assert sum(row["crawler_requests"] for row in logsmelt.json("report", "regions")) == 400
    assert logsmelt.json("report", "kpi") == kpi
    crawlers = logsmelt.json("report", "crawlers")
    assert [(row["client"], row["requests"]) for row in crawlers] == [(CRAWLER, 200), ("2001:db8::/64", 200)]
    assert "200 different paths" in crawlers[0]["reason"]


def test_airline_reports(logsmelt):
    scraped = [capture(QUERY, search("CAN", f"X{n % 50:02}"), **stamped(MARCH_14 + n)) for n in range(201)]
    people = [capture(QUERY, search("CAN", "X00"), ip=PERSON, **stamped(MARCH_14 + 60 * n)) for n in range(3)]
    people += [capture(ORDER, ORDER_BODY, ip=PERSON, **stamped(MARCH_14 + 300 * n)) for n in (1, 2)]
    browser = "Mozilla/5.0 (X11; Linux x86_64; rv:130.0) Gecko/20100101 Firefox/130.0"
    logsmelt.ingest("-", *AIRLINE, stdin="".join(scraped + people).replace("DemoAgent/1.0", browser))
    rows = logsmelt.json("report", "look-to-book")
    assert [(row["who"], row["queries"], row["bookings"], row["look_to_book"]) for row in rows] == [
        ("people", 3, 2, 1.5),
        ("crawlers", 201, 0, None),
    ]
    assert logsmelt.json("report", "crawled-routes")[0] == {
        "dep_city": "CAN",
        "arr_city": "X00",
        "crawler_queries": 5,
        "people_queries": 3,
        "crawler_percent": 62.5,
    }


def test_proxies_and_verified_crawlers_are_allowed_and_impostors_are_not(logsmelt):
    impostor = crawl("198.51.100.7", count=3, agent=GOOGLEBOT)
    write("a.log", crawl("10.0.0.1") + crawl("66.249.66.1", agent=GOOGLEBOT) + impostor)
    logsmelt.ingest("a.log", "--trusted-proxy", "10.0.0.0/8")
    assert flagged(logsmelt) == []

    write("site.toml", 'detect.welcome.google.ranges = "googlebot.json"')
    again = ("detect", "--again", "--config", "site.toml", "--trusted-proxy", "10.0.0.0/8")
    write("googlebot.json", "<html>")
    assert "it is not JSON" in logsmelt.run(*again, code=2).stderr
    write(
        "googlebot.json",
        "\ufeff"
        + json.dumps(
            {"prefixes": [{"ipv6Prefix": "2001:4860:4801:10::/64"}, {"ipv4Prefix": "66.249.66.0/27"}]}
        ),
    )
    logsmelt.run(*again)
    [row] = logsmelt.json("report", "crawlers")
    assert (row["client"], row["flows"]) == ("198.51.100.7", "impostor")


def test_the_blocklist_expires_and_nginx_obeys_it(logsmelt):
    logsmelt.ingest(
        write("a.log", crawl("127.0.0.1") + crawl("2001:db8::1") + crawl(start=MARCH_14 - 50_000))
    )
    plain = ("blocklist", "--format", "plain")
    assert logsmelt.run(*plain, "--at", "latest").stdout.split() == ["127.0.0.1", "2001:db8::/64"]
    assert logsmelt.run(*plain, "--at", "2025-03-13 10:30:00").stdout.split() == [CRAWLER]
    nobody = logsmelt.run(*plain)
    assert (nobody.stdout, "--at latest" in nobody.stderr) == ("", True)
    allowing = ("--at", "latest", "--trusted-proxy", "127.0.0.1,2001:db8::2")
    assert logsmelt.run(*plain, *allowing).stdout.split() == ["2001:db8::1"]

    logsmelt.run("blocklist", "--at", "latest", "-o", "crawlers.conf")
    port = free_port()
    write(
        "nginx.conf",
        nginx_conf(f"access_log off; include crawlers.conf; server {{ listen 127.0.0.1:{port}; root .; }}"),
    )
    nginx = ["nginx", "-e", "stderr", "-p", Path.cwd(), "-c", "nginx.conf"]
    subprocess.run([*nginx, "-t"], check=True)
    with serving(nginx, lambda: is_listening(port)):
        assert b" 403 " in get(port, "/a.log")


def test_a_live_stream_marks_later_requests_and_keeps_redis_filled(logsmelt):
    write("a.log", "")
    port = free_port()
    key = f"CSANTI_ANTI_BLACK{CRAWLER}:sweep"
    with follower(
        logsmelt, "a.log", *AIRLINE, "--redis", f"redis://127.0.0.1:{port}", "--tz", "Asia/Shanghai"
    ) as worker:
        write(
            "a.log",
            "".join(capture(QUERY, search("CAN", f"X{n}"), **stamped(MARCH_14 + n)) for n in range(200)),
            "ab",
        )
        worker.wait_for(lambda: worker.said("the blacklist is not written meanwhile"))
        with redis_server(port) as redis:
            eventually(lambda: redis("GET", key))
            score, flow, rules, time = redis("GET", key).split("|")
            assert (score, flow, time) == ("100.0", "sweep", "2025-03-14 08:03:19")
            assert "routes" in rules.split(",")
            assert example("docs/reference/detection.md", "CSANTI_ANTI_BLACK").text.split(None, 1) == [
                key,
                redis("GET", key) + "\n",
            ]
            assert 3500 < redis("TTL", key) <= 3800
            redis("FLUSHALL")
            eventually(lambda: redis("GET", key))
        later = [
            capture("/later", ip=ip, **stamped(MARCH_14 + after))
            for ip, after in ((CRAWLER, 300), (PERSON, 301), (CRAWLER, 9000))
        ]
        write("a.log", "".join(later), "ab")
        worker.stop()
    assert logsmelt.column("SELECT known_crawler FROM hits WHERE path = '/later' ORDER BY ts") == [
        True,
        False,
        False,
    ]


def test_passing_over_quiet_clients_changes_no_verdict(logsmelt):
    rng = random.Random(5)
    kinds = [
        lambda n: {"target": f"/item/{n}"},
        lambda n: {"target": f"/static/{n}.js"},
        lambda n: {"target": f"/api/item/{n}"},
        lambda n: {"target": f"/gone/{n}.js", "status": 404},
    ]
    lines = []
    for client in range(600):
        # Around the fewest requests that a flow can flag, and across the end of an hour.
        start, usual = MARCH_14 + rng.randrange(7200), rng.choice(kinds)
        for n in range(rng.randrange(5, 30)):
            fields = (usual if rng.random() < 0.9 else rng.choice(kinds))(n)
            lines.append(
                line(
                    fields.pop("target"), f"198.18.{client // 200}.{client % 200}", start + 100 * n, **fields
                )
            )
    write("a.log", "".join(lines))
    assets = '[detect.flows.assets]\nwindow = "1h"\nthreshold = 50\nrules.assets.above = 20\n'
    # This flow flags nobody, but needs every request for the count of its block.
    everyone = "[detect.flows.blocks]\nthreshold = 50\nrules.block_requests.above = 1000000\n"
    for name, own, flows in [("a", "", {"blind", "scan"}), ("b", assets, {"assets", "scan"})]:
        found = []
        for lake, more in [(f"{name}1", ""), (f"{name}2", everyone)]:
            logsmelt.ingest("a.log", "--lake", lake, "--config", write("f.toml", own + more))
            found.append(
                logsmelt.json("sql", "SELECT ts, client_ip, flow FROM verdicts ORDER BY ALL", "--lake", lake)
            )
        assert found[0] == found[1]
        assert {verdict["flow"] for verdict in found[0]} >= flows


@pytest.mark.parametrize("first", ["(?i)mybot", r"\QMy(Bot"])
def test_the_patterns_of_welcome_crawlers_do_not_affect_each_other(logsmelt, first):
    write("f.toml", f"[detect.welcome]\na.agent = '{first}'\nb.agent = '\\QOther\\EBot'")
    write("a.log", crawl(agent="otherbot/1") + crawl(PERSON, agent="OtherBot/1"))
    logsmelt.ingest("a.log", "--config", "f.toml")
    assert flagged(logsmelt) == [CRAWLER]


def test_memory_is_bounded_under_a_flood_of_addresses(logsmelt):
    flood = (
        line(f"/{n % 9}", f"2001:{n >> 16:x}:{n & 0xFFFF:x}::1", MARCH_14 + n % 60) for n in range(1_000_000)
    )
    write("a.log", "".join(flood) + crawl())
    # With a block's count in a rule, no address can be passed over as too quiet.
    write("f.toml", "[detect.flows.blocks]\nthreshold = 50\nrules.block_requests = { above = 5000 }")
    assert logsmelt.peak_megabytes("ingest", "a.log", "--config", "f.toml", "--memory", "160MB") < 160
    assert flagged(logsmelt) == [CRAWLER]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("flows.a = { threshold = 50, rules.request.above = 5 }", "requests"),
        ("flows.a = { threshold = 50, rules.requests.score = 5 }", "no threshold"),
        ("flows.a = { threshold = 50, rules.requests = { above = 5, score = 1 } }", "no client can exceed"),
        ('flows.a = { threshold = 50, step = "45s", rules.requests.above = 5 }', "multiple of 10s"),
        ("flows.a = { threshold = 50, rules.requests = { above = 5, below = 6 } }", "no value is above 5"),
        ("flows.a = { threshold = 50, rules.matches.above = 5 }", "needs a flow with `match` or `act`"),
        ('flows.a = { threshold = 50, act = "logon", rules.matches.above = 5 }', "login"),
        ('critical = [{ starts_with = "/login" }]', "no `field`"),
    ],
)
def test_a_bad_flow_is_named(logsmelt, settings, message):
    assert message in logsmelt.run("check", write("a.toml", f"[detect]\n{settings}"), code=2).stderr
