"""Visits are computed in C++. tests/plain_visits has the same method in SQL, and the two must agree."""

import random
import re
import shutil
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from support import MARCH_14, line, timed_line, write

ROOT = Path(__file__).resolve().parents[2]
PLAIN = ROOT / "tests/plain_visits"
SIGNS = tomllib.loads((PLAIN / "signs.toml").read_text())
DAY = 86400
GAP = 1800
PATTERNS = ("secret", "console", "login", "form", "back_office")
ENTRIES = ("bare_front", "from_address", "from_itself", "from_link")
# The first groups of an address, and its AS number and use.
NETWORKS = {
    "73.0.": (7922, "access"),
    "159.89.": (14061, "hosting"),
    "172.68.": (13335, "proxy"),
    "10.0.": ("NULL", "proxy"),
    "2601:1:": (7922, "access"),
}
AGENTS = [
    *(f"Mozilla/5.0 (Windows NT 10.0) AppleWebKit/537.36 Chrome/{n}.0 Safari/537.36" for n in (60, 105, 133)),
    *(f"Mozilla/5.0 (X11; Linux; rv:{n}.0) Gecko/20100101 Firefox/{n}.0" for n in (52, 110, 135)),
    *(
        f"Mozilla/5.0 (iPhone) AppleWebKit/605.1 Version/{n}.1 Mobile/15E148 Safari/604.1"
        for n in range(9, 19)
    ),
    "Mozilla/4.0 (compatible; MSIE 8.0; Windows NT 6.1)",
    "News/5.1 CFNetwork/1494.0.7 Darwin/23.4.0",
    "Googlebot/2.1",
]
PAGES = ["/", "/", "/?utm_source=a", "/?utm_source=b", *(f"/post/{n}?p={n % 2}" for n in range(30))]
OTHERS = [
    *("/site.css", "/app.js", "/favicon.ico", "/robots.txt", "/api/items", "/matomo.php", "/contact"),
    *("/login", "/api/login", "/xmlrpc.php", "/.env", "/phpmyadmin/", "/shell.php"),
]


def address(rng):
    network = rng.choice(["73.0."] * 6 + list(NETWORKS))
    last = rng.randrange(1, 4) if network == "10.0." else rng.randrange(1, 200)
    return f"{network}{last:x}::{rng.randrange(1, 4)}" if ":" in network else f"{network}{last % 3}.{last}"


def visit(rng, ip, agent, at):
    """A reader, a script or a mixture of the two."""
    host = rng.choice(["shop.example"] * 5 + ["cdn.example", "192.0.2.1"])
    referer = rng.choice(["-", "-", "https://news.example/", "http://192.0.2.1/", "android-app://mail"])
    has_assets, odd = host != "cdn.example" and rng.random() < 0.6, rng.choice([0, 0, 0, 0.3, 1])
    pool, pause = rng.choice([PAGES, PAGES, PAGES[:1]]), rng.choice([1, 40, 900, 2500])
    others, protocol = rng.sample(OTHERS, rng.choice([1, 3])), rng.choice(["HTTP/1.1"] * 9 + ["HTTP/1.0"])
    for _ in range(rng.choice([1, 1, 2, 4, 14])):
        is_odd = rng.random() < odd
        target = rng.choice(others if is_odd else pool)
        fields = {"ip": ip, "agent": agent, "host": host, "at": at}
        request = timed_line(
            target=target,
            referer=referer,
            method=rng.choice(["GET", "POST", "POST", "HEAD"]) if is_odd else "GET",
            status=rng.choice([200, 302, 401, 404] if is_odd else [200] * 9 + [304]),
            **fields,
        )
        yield request.replace("HTTP/1.1", protocol)
        if has_assets:
            moved = {"ip": address(rng)} if rng.random() < 0.1 else {}
            yield timed_line(target="/site.css", referer=f"https://{host}{target}", **fields | moved)
        referer = rng.choice([referer, f"https://{host}{target}"])
        at += rng.randrange(pause)


def traffic(rng):
    clients = [(address(rng), rng.choice(AGENTS)) for _ in range(2500)]
    # One day is large enough for threads and for stored files.
    for day, visits in ((0, 500), (1, 4500), (2, 500), (15, 500), (16, 500)):
        for _ in range(visits):
            yield from visit(rng, *rng.choice(clients), MARCH_14 + day * DAY + rng.randrange(DAY))
    for n in range(40):
        guess = {"target": "/login", "method": "POST", "at": MARCH_14 + DAY + n}
        yield timed_line(ip="73.0.8.8", **guess)
        yield timed_line(ip=f"73.0.7.{n}", **guess | {"target": "/signup"})
    for minute in range(0, 1500, 20):
        yield timed_line(ip="73.0.9.9", at=MARCH_14 + 15 * DAY + minute * 60)


def pattern(name):
    source = (ROOT / "src/engine/steps/pages/paths.h").read_text()
    literals = re.search(rf"{name} =(.*?);\n", source, re.DOTALL)[1]
    return "'" + "".join(raw or plain for raw, plain in re.findall(r'R"\((.*?)\)"|"(.*?)"', literals)) + "'"


def plain_sql():
    values = {
        "gap": GAP * 1000,
        "history": 14,
        "ban": 32,
        "from": "DATE '2025-03-01'",
        "to": "DATE '2025-04-30'",
        "assets": "'auto'",
        "addresses": "'auto'",
        "verdicts": "verdicts",
        "call": "'^/api/|(matomo|xmlrpc)\\.php$'",
        **{name: pattern(f"k{name.title().replace('_', '')}Pattern") for name in PATTERNS},
        **{name: index for index, name in enumerate(ENTRIES, 1)},
    }
    values["flagged_periods"] = (ROOT / "src/query/flagged_periods.sql").read_text().format(**values).strip()
    sql = {path.stem: path.read_text().format(**values) for path in PLAIN.glob("*.sql")}
    signs = [sign | {"when": sign["when"].format(**values)} for sign in SIGNS["sign"]]
    score = " + ".join(f"CASE WHEN {sign['when']} THEN {sign['weight']} ELSE 0 END" for sign in signs)
    shown = ", ".join(f"CASE WHEN {sign['when']} THEN {index} END" for index, sign in enumerate(signs))
    networks = ", ".join(f"('{start}', {asn}, '{use}')" for start, (asn, use) in NETWORKS.items())
    return f"""
        WITH _new_slices AS MATERIALIZED ({sql["slices"]}),
        _networks AS (
            SELECT DISTINCT client_ip, asn::INTEGER AS asn, use, '' AS as_name
            FROM hits JOIN (VALUES {networks}) AS known (start, asn, use) ON prefix(client_ip, start)),
        _slices AS MATERIALIZED ({sql["described"]}),
        _kinds AS (
            SELECT client, first_ms, last_ms, list_filter([{shown}], lambda n: n > 0) AS shown,
                {score} AS score,
                CASE WHEN score >= {SIGNS["person_from"]} THEN 'person'
                    WHEN score <= {SIGNS["bot_from"]} THEN 'bot' ELSE 'unconfirmed' END AS kind
            FROM ({sql["evidence"]}))
        SELECT client::VARCHAR AS client, first_ms, last_ms, kind, requests, pageviews,
            entry.path AS entry_path, entry.host, entry.referer, exit.path AS exit_path,
            query_value(tagged.query, 'utm_source') AS utm_source, country, shown
        FROM ({sql["pieces"]}) ORDER BY ALL"""


OURS = """
    SELECT _pair_hash(client_ip, user_agent)::VARCHAR AS client, epoch_ms(started_at) AS first_ms,
        epoch_ms(ended_at) AS last_ms, kind, requests, pageviews, entry_path, host, referer, exit_path,
        utm_source, country, reason
    FROM visits ORDER BY ALL"""


@pytest.mark.sanitizers
def test_the_plain_method_gives_the_same_visits(logsmelt):
    write("a.log", "".join(traffic(random.Random(1))))
    logsmelt.ingest("a.log", "--nginx-conf", ROOT / "deploy/nginx-log-format.conf", "--tz", "Asia/Kathmandu")
    words = [sign["words"] for sign in SIGNS["sign"]]
    ours, plain = logsmelt.json("sql", OURS, "--threads", 2), logsmelt.json("sql", plain_sql())
    seen = {index for row in plain for index in row["shown"]}
    assert [words[index] for index in range(1, len(words)) if index not in seen] == []
    for row in ours:
        shown = row.pop("reason").replace("; but ", "; ").split("; ")
        row["shown"] = sorted(words.index(sign) for sign in shown if sign != words[0])
    for row in plain:
        row["shown"] = [1] if 1 in row["shown"] else row["shown"]  # a named bot has no other reason
    assert len(ours) == len(plain)
    for one, other in zip(ours, plain, strict=True):
        assert one == other

    # Reports find a row's kind without the view.
    pages = {
        kind: sum(row["pageviews"] for row in plain if row["kind"] == kind) for kind in ("person", "bot")
    }
    (overview,) = logsmelt.json("report", "overview")
    assert (overview["pageviews"], overview["bot_pageviews"]) == (pages["person"], pages["bot"])


def test_a_day_that_does_not_fit_in_memory_has_the_same_visits(logsmelt):
    # Every tenth request is one of a few clients whose visits last for hours.
    def request(n):
        ip = f"73.0.0.{n % 70}" if n % 10 == 0 else f"73.{n >> 16}.{n >> 8 & 255}.{n & 255}"
        return line(
            f"/{n}?utm_source={n % 7}", ip, MARCH_14 + n // 10, referer=f"https://a.example/{n % 999}"
        )

    logsmelt.ingest("-", "--no-detect", stdin="".join(map(request, range(350_000))))
    digest = "SELECT count(*) AS n, max(requests) AS most, sum(hash(visits))::VARCHAR AS hash FROM visits"
    small = logsmelt.json("sql", digest, "--memory", "96MB")
    (pieces,) = Path("lake").rglob("_pieces.*")
    assert pq.read_metadata(pieces).num_rows > small[0]["n"]
    shutil.rmtree("lake/_logsmelt/summaries")
    assert small == logsmelt.json("sql", digest)


def test_many_processes_may_compute_the_same_day_at_once(logsmelt):
    logsmelt.run("simulate", "web", "--from", "2025-03-01", "--days", 2, "--visits", 100, "-o", "a.log")
    logsmelt.ingest("a.log")
    expected = logsmelt.run("report", "entry-pages").stdout
    for _ in range(3):
        shutil.rmtree("lake/_logsmelt/summaries")
        with ThreadPoolExecutor(4) as pool:
            runs = list(pool.map(lambda _: logsmelt.run("report", "entry-pages").stdout, range(4)))
        assert runs == [expected] * 4
        assert list(Path("lake").rglob("*.unfinished")) == []
