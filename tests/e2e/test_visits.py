"""Visits: where they begin and end, and who made them."""

import itertools
import random
from pathlib import Path

import pytest
from support import BROWSER, MARCH_14, line, write

HOUR, DAY = 3600, 86400
NOON = MARCH_14 + 12 * HOUR
SITE = "https://shop.example"
HOSTED = "159.89.0.9"  # DigitalOcean
CLOUDFLARE = "172.68.10.{}"


def chrome(version):
    engine = "AppleWebKit/537.36 (KHTML, like Gecko)"
    return f"Mozilla/5.0 (Windows NT 10.0; Win64; x64) {engine} Chrome/{version}.0.0.0 Safari/537.36"


def page(path, ip, at=NOON, referer="-", assets=True, agent=BROWSER):
    files = ("/site.css", "/site.js", "/logo.png") if assets else ()
    return line(path, ip, at, agent=agent, referer=referer) + "".join(
        line(file, ip, at + 1, agent=agent, referer=SITE + path) for file in files
    )


def reading(ip, at=NOON, assets=True, agent=BROWSER):
    first = page("/", ip, at, assets=assets, agent=agent)
    return first + page("/about", ip, at + 40, f"{SITE}/", assets=False, agent=agent)


def readers(assets=True):
    return "".join(reading(f"198.51.100.{n}", NOON - 600 * n, assets) for n in range(1, 9))


def botnet():
    return "".join(
        line("/wp-login.php", f"73.0.{n}.1", NOON + n, agent=chrome(120 + n % 13))
        + line("/wp-login.php", f"73.0.{n}.1", NOON + n + 1, agent=chrome(120 + n % 13), method="POST")
        for n in range(200)
    )


def visits(logsmelt, columns, where="true", *flags):
    query = f"SELECT {columns} FROM visits WHERE {where} ORDER BY started_at, client_ip, user_agent"
    return [tuple(row.values()) for row in logsmelt.json("sql", query, *flags)]


def kinds(logsmelt, *flags):
    """Of each address's last visit."""
    return dict(visits(logsmelt, "client_ip, kind", "true", *flags))


def store(logsmelt, text, *flags):
    logsmelt.ingest("-", "--no-detect", *flags, stdin=text)


def test_a_visit_has_its_columns(logsmelt):
    ip, target = "114.114.114.114", "/?utm_source=we+chat&utm_medium=%E5%BE%AE%E4%BF%A1&utm_campaign=%FF"
    text = line("/go", ip, NOON - 1, status=301, referer="https://news.example/")
    text += page(target, ip, referer="https://news.example/") + page("/b", ip, NOON + 60, SITE + target)
    store(logsmelt, text + line("/api/cart", ip, NOON + 70, referer=f"{SITE}/b"))
    [visit] = logsmelt.json("sql", "FROM visits")
    expected = {
        "client_ip": ip,
        "user_agent": BROWSER,
        "started_at": "2025-03-14T11:59:59.000Z",
        "ended_at": "2025-03-14T12:01:10.000Z",
        "requests": 10,
        "pageviews": 2,
        "entry_path": "/",
        "exit_path": "/b",
        "country_code": "CN",
        "referer": "https://news.example/",
        "utm_source": "we chat",
        "utm_medium": "微信",
        "utm_campaign": "\\xFF",
        "kind": "person",
        "date": "2025-03-14",
    }
    assert {name: visit[name] for name in expected} == expected
    assert visit["reason"].startswith("it loaded a page's assets; it followed links")


@pytest.mark.parametrize(("gap", "seconds"), [((), 1800), (("--visit-gap", "7m"), 420)])
def test_visits_end_where_a_plain_scan_ends_them(logsmelt, gap, seconds):
    rng = random.Random(1)
    text, expected = "", []
    for ip, agent in itertools.product(("192.0.2.1", "2001:db8::1"), (BROWSER, "curl/8")):
        at = MARCH_14 + rng.randrange(DAY)
        for number in range(300):
            pause = rng.choice([0, 1, 419, 420, 1799, 1800, 1801, rng.randrange(4000)])
            at += pause
            text += line(f"/{number}", ip, at, agent=agent)
            if number == 0 or pause >= seconds:
                expected.append([at, ip, agent, at, 0])
            expected[-1][3:] = at, expected[-1][4] + 1
    store(logsmelt, text)
    columns = "epoch(started_at)::INT, client_ip, user_agent, epoch(ended_at)::INT, requests"
    assert visits(logsmelt, columns, "true", *gap) == sorted(map(tuple, expected))


def test_a_visit_is_whole_across_days_and_counts_on_each(logsmelt):
    store(logsmelt, readers() + page("/", "192.0.2.1", MARCH_14 + DAY - 60))
    store(logsmelt, page("/late", "192.0.2.1", MARCH_14 + DAY + 60, assets=False))
    store(logsmelt, "".join(line("/", "192.0.2.2", NOON + 1200 * n) for n in range(360)))
    assert visits(logsmelt, "client_ip, pageviews, exit_path, kind", "client_ip LIKE '192.%'") == [
        ("192.0.2.2", 360, "/", "bot"),
        ("192.0.2.1", 2, "/late", "person"),
    ]
    days = logsmelt.json("report", "traffic")
    assert [day["visitors"] for day in days] == [9, 1, 0, 0, 0, 0]
    assert [logsmelt.json("report", "traffic", "--day", day["date"])[0] for day in days] == days


def test_the_order_of_runs_does_not_matter(logsmelt):
    logsmelt.run(
        "simulate",
        "web",
        "--from",
        "2025-03-10",
        "--days",
        3,
        "--visits",
        40,
        "--kinds",
        "person,prober,botnet,form_spammer",
        "-o",
        "all.log",
    )
    logsmelt.ingest("all.log", "--lake", "whole")
    records = Path("all.log").read_text().splitlines(keepends=True)
    random.Random(1).shuffle(records)
    for part in range(3):
        logsmelt.ingest("-", stdin="".join(records[part::3]))
        logsmelt.run("report", "traffic")
    for command in (("sql", "FROM visits ORDER BY ALL"), ("report", "traffic")):
        assert logsmelt.json(*command) == logsmelt.json(*command, "--lake", "whole")


@pytest.mark.parametrize("assets", [True, False])
def test_a_botnet_is_left_out_and_shown(logsmelt, assets):
    store(logsmelt, readers(assets) + botnet())
    [totals] = logsmelt.json("report", "overview")
    assert [totals[name] for name in ("visitors", "pageviews", "bot_visitors", "bot_pageviews")] == [
        8,
        16,
        200,
        200,
    ]
    assert [row["path"] for row in logsmelt.json("report", "pages")] == ["/", "/about"]
    assert [(row["kind"], row["clients"]) for row in logsmelt.json("report", "visitors")] == [
        ("person", 8),
        ("bot", 200),
    ]
    assert "many addresses did exactly the same" in visits(logsmelt, "reason", "kind = 'bot'")[0][0]
    assert logsmelt.json("report", "kpi")[0]["uv"] == 208


@pytest.mark.parametrize("assets", [True, False])
def test_bots_that_pose_as_browsers_are_not_people(logsmelt, assets):
    form = {"referer": f"{SITE}/contact"}
    bots = {
        "192.0.2.1": line("/", "192.0.2.1", NOON) + line("/.env", "192.0.2.1", NOON + 1, status=200),
        "192.0.2.2": line("/phpmyadmin/", "192.0.2.2", NOON, status=404),
        "192.0.2.3": "".join(line("/login", "192.0.2.3", NOON + 675 * n, method="POST") for n in range(64)),
        "192.0.2.4": line("/contact", "192.0.2.4", NOON, **form)
        + line("/contact", "192.0.2.4", NOON + 20, method="POST", **form),
        "192.0.2.5": line("/", "192.0.2.5", NOON, agent=chrome(60)).replace("HTTP/1.1", "HTTP/1.0"),
        "192.0.2.6": line("/.git/config", "192.0.2.6", NOON - DAY, status=404)
        + line("/", "192.0.2.6", NOON, agent=chrome(133)),
        HOSTED: line("/", HOSTED, NOON, agent=chrome(78)),
    }
    store(logsmelt, readers(assets) + "".join(bots.values()))
    assert [ip for ip, kind in kinds(logsmelt).items() if (kind == "person") == (ip in bots)] == []


@pytest.mark.parametrize("assets", [True, False])
def test_people_whom_simple_rules_would_lose(logsmelt, assets):
    old_phone = "Mozilla/5.0 (Linux; Android 8.1.0; V1818A) AppleWebKit/537.36 (KHTML, like Gecko)"
    old_phone += " Chrome/66.0.3359.126 Mobile Safari/537.36 MicroMessenger/8.0"
    owner = "192.0.2.3"
    text = reading(HOSTED, assets=assets) + reading("192.0.2.1", assets=assets, agent=old_phone)
    # A reader returns after nine days, with everything cached.
    text += reading("192.0.2.2", NOON - 9 * DAY, assets) + page("/about", "192.0.2.2", assets=False)
    text += page("/login", owner, assets=assets) + line("/login", owner, NOON + 9, method="POST")
    text += line("/login", owner, NOON + 20, status=302, method="POST")
    text += page("/admin", owner, NOON + 21, f"{SITE}/login", False) + page(
        "/edit", owner, NOON + 50, f"{SITE}/admin", False
    )
    # The page comes over IPv4, and its assets over IPv6 of the same carrier.
    first, *rest = page("/about", "73.0.0.1", referer="https://news.example/", assets=assets).splitlines(
        keepends=True
    )
    text += first + "".join(rest).replace("73.0.0.1", "2601::1")
    text += line("/api/news", "192.0.2.4", NOON, agent="News/5.1 CFNetwork/1494.0.7 Darwin/23.4.0")
    text += page("/blog/wp-config-tips", "192.0.2.6", assets=assets) + page(
        "/src/.env.example", "192.0.2.6", NOON + 9, f"{SITE}/blog/wp-config-tips", False
    )
    # An office in which one machine is infected.
    text += "".join(reading("192.0.2.5", NOON + n, assets, chrome(128 + n)) for n in range(6))
    store(logsmelt, readers(assets) + text + line("/.env", "192.0.2.5", NOON - HOUR, status=404))
    assert visits(logsmelt, "client_ip, entry_path", "kind <> 'person'") == [("192.0.2.5", "/.env")]


@pytest.mark.parametrize(
    ("assets", "setting", "kind"),
    [
        (True, "auto", "unconfirmed"),
        (False, "auto", "person"),
        (True, "elsewhere", "person"),
        (False, "here", "unconfirmed"),
    ],
)
def test_no_asset_means_much_only_where_pages_have_them(logsmelt, assets, setting, kind):
    write("a.log", readers(assets) + page("/about", "192.0.2.1", assets=False))
    logsmelt.ingest("a.log")
    assert kinds(logsmelt, "--assets", setting)["192.0.2.1"] == kind
    assert (
        logsmelt.ingest("a.log", "--config", write("site.toml", f'visits.assets = "{setting}"'))["read"] == 0
    )
    assert kinds(logsmelt)["192.0.2.1"] == kind


def test_each_host_gives_its_own_evidence(logsmelt):
    def of_host(host, text):
        return "".join(f"{host} {record}" for record in text.splitlines(keepends=True))

    text = of_host("a.example", readers() + page("/about", "192.0.2.1", assets=False))
    text += of_host(
        "b.example",
        readers(False).replace("198.51.100", "203.0.113") + page("/about", "192.0.2.2", assets=False),
    )
    store(logsmelt, text)
    assert visits(logsmelt, "host, kind", "client_ip LIKE '192.%'") == [
        ("a.example", "unconfirmed"),
        ("b.example", "person"),
    ]


@pytest.mark.parametrize("proxy", [CLOUDFLARE, "10.0.0.7", HOSTED])
def test_nobody_is_judged_by_a_proxys_address(logsmelt, proxy):
    text = "".join(
        page("/about", proxy.format(n % 2), NOON + n, assets=False, agent=chrome(120 + n)) for n in range(12)
    )
    text += "".join(line(f"/{n}/.env", proxy.format(n % 2), NOON + n, status=404) for n in range(40))
    logsmelt.ingest("-", stdin=text)
    assert logsmelt.json("report", "overview")[0]["visitors"] == 12
    assert "addresses in this log are a proxy's" in logsmelt.run("report", "traffic").stderr
    assert logsmelt.json("report", "overview", "--addresses", "clients")[0]["visitors"] == 0


def test_calls_are_not_pages_in_the_engine_or_in_a_query(logsmelt):
    calls = [
        "/api/cart",
        "/api",
        "/shop/api/v2/x",
        "/socket.io/",
        "/piwik/piwik.php",
        "/wp-admin/load-styles.php",
        "/blog/feed/",
        "/data/a.csv",
        "/health",
    ]
    pages = [
        "/",
        "/docs/api/intro",
        "/apiary",
        "/topics/health",
        "/feedback",
        "/a.html",
        "/v2/guide",
        "/blog",
    ]
    text = "".join(line(path) for path in calls + pages) + line("/beacon-like", status=204)
    assert [row["path"] for row in logsmelt.pipe(stdin=text) if row["is_page"]] == pages
    # Rows that were stored as pages, as earlier releases stored them, are corrected when they are read.
    write("a.log", text)
    logsmelt.ingest("a.log", "--no-detect", "--config", write("all.toml", "pages.always = ['^/']"))
    assert logsmelt.column("SELECT pageviews FROM visits") == [len(calls + pages)]
    logsmelt.ingest("a.log", "--no-detect")
    assert logsmelt.column("SELECT pageviews FROM visits") == [len(pages)]


def test_settings_say_what_a_page_is(logsmelt):
    config = write("site.toml", "[pages]\nalways = ['^/api/docs']\nnever = ['^/poll']\nquery_keys = ['p']")
    targets = ["/api/docs", "/poll", "/?p=1", "/?utm_source=a&p=1", "/?p=2", "/?np=3"]
    store(logsmelt, "".join(line(target) for target in targets), "--config", config)

    def counted(*flags):
        return {row["path"]: row["pageviews"] for row in logsmelt.json("report", "pages", *flags)}

    assert counted() == {"/?p=1": 2, "/?p=2": 1, "/": 1, "/api/docs": 1}
    assert counted("--page-keys", "np") == {"/": 3, "/?np=3": 1, "/api/docs": 1}


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("visits.gap = '2d'", "`gap`"),
        ("visits.assets = 'cdn'", "elsewhere"),
        ("visits.gaps = 1", "did you mean `gap`"),
        ("pages.query_keys = ['p=']", "a query key"),
        ("pages.never = ['(']", "bad regular expression"),
    ],
)
def test_a_wrong_setting_is_refused(logsmelt, setting, message):
    assert message in logsmelt.run("check", "--config", write("site.toml", setting), code=2).stderr


def test_a_large_day_is_computed_once_and_again_when_it_changes(logsmelt):
    store(logsmelt, "".join(page("/", f"198.18.{n // 250}.{n % 250}", NOON + n) for n in range(5000)))

    def cached():
        assert logsmelt.json("report", "overview")[0]["visitors"] == logsmelt.count("visits")
        return {file: file.stat().st_mtime_ns for file in Path("lake").rglob("*.cache")}

    before = cached()
    assert len(before) == 3
    assert cached() == before
    for file in before:
        file.write_bytes(file.read_bytes()[:100])
    cached()
    assert logsmelt.count("visits") == 5000
    store(logsmelt, reading("192.0.2.1"))
    assert logsmelt.count("visits") == 5001
    logsmelt.run("prune", "--before", "2025-03-15")
    assert (logsmelt.count("visits"), list(Path("lake").rglob("*.cache"))) == (0, [])


def test_a_column_named_visits_does_not_compute_the_view(logsmelt):
    store(logsmelt, line() * 20_000)
    assert logsmelt.json("sql", "SELECT count(*) AS visits FROM hits") == [{"visits": 20_000}]
    assert list(Path("lake").rglob("*.cache")) == []
    assert "kind" in logsmelt.column("SELECT column_name FROM (DESCRIBE Visits)")


def test_a_lake_without_hits_has_no_visits(logsmelt):
    logsmelt.run("simulate", "app", "--devices", 3, "--from", "2025-03-14", "--days", 1, "-o", "app.log")
    logsmelt.ingest("app.log", "--preset", "app")
    assert "visits" in logsmelt.run("sql", "FROM visits", code=2).stderr


def test_stats_says_what_it_cannot_see(logsmelt):
    write("a.log", line())
    assert logsmelt.run("stats", "a.log").stderr.count("bots that pose as browsers count as visitors") == 1
    assert logsmelt.run("stats", "a.log", "--report", "kpi").stderr == ""
