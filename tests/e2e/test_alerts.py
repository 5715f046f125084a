"""When alerts fire and end, from cron and while following."""

import json
import time
from pathlib import Path

import pytest
from collector import collecting, post
from dashboard import rows, serving_lake
from receiver import receiving
from servers import free_port
from support import MARCH_14, eventually, line, write
from webhooks import alert, webhook

STATE = Path("lake/_logsmelt/alerts/state.json")
TIMED = '$remote_addr - $remote_user [$time_local] "$request" $status $body_bytes_sent'
TIMED += ' "$http_referer" "$http_user_agent" $host $request_time'
QUICK = {"every": "100ms", "resolve_after": 0}


def requests(count, host="a.example", seconds=0.01, ago=0, **fields):
    return line(at=time.time() - ago, **fields).replace("\n", f" {host} {seconds}\n") * count


def configure(*alerts):
    # A rename, so that a follower never reads half of it.
    write("new.toml", f"[input]\nformats = '{TIMED}'\n" + webhook() + "".join(alerts)).replace("site.toml")


def cron(logsmelt, lines="", log="a.log", *args, code=0):
    return logsmelt.run("ingest", write(log, lines, "ab"), "--config", "site.toml", *args, code=code)


def state_of(name):
    alerts = json.loads(STATE.read_text())["alerts"] if STATE.exists() else []
    return next((each for each in alerts if each["name"] == name), {"checked_at": 0, "groups": {}})


def wait_for_checks(name, count=2):
    for _ in range(count):
        since = time.time() * 1000
        eventually(lambda since=since: state_of(name)["checked_at"] > since)


def listed(logsmelt):
    with serving_lake(logsmelt) as api:
        return rows(api.call("/api/alerts"))


def test_5xx_fires_once_for_each_host_and_ends(logsmelt, webhooks):
    configure(alert(when="5xx", by="host", above="10%", window="1h", resolve_after=0, note="Call Li"))
    few = requests(1, "few.example") + requests(1, "few.example", status=500)
    at_limit = requests(18, "c.example") + requests(2, "c.example", status=500)
    failing = requests(15, status=502, target="/pay") + requests(5) + requests(20, "b.example", status=503)
    cron(logsmelt, few + at_limit + failing + requests(99, "old.example", status=500, ago=4000))
    cron(logsmelt, requests(1, status=500))
    assert webhooks.events() == [("firing", "5xx", ["a.example", "b.example"])]
    assert webhooks.texts["plain"][0].split("\n")[1:4:2] == [
        "a[.]example: 15 of 20 requests in 1 h got a 5xx (75%, limit 10%), most often 502 /pay",
        "Call Li",
    ]
    cron(logsmelt, requests(200))
    assert webhooks.events()[1:] == [("resolved", "5xx", ["a.example"])]
    api = listed(logsmelt)
    assert [(each["state"], each["firing"][0]["key"]) for each in api["alerts"]] == [("firing", "b.example")]
    assert [each["status"] for each in api["history"]] == ["resolved", "firing"]


def test_a_log_without_hosts_is_one_group_with_no_name(logsmelt, webhooks):
    configure(alert(when="5xx", by="host", window="1h"))
    cron(logsmelt, requests(20, "-", status=502))
    assert webhooks.texts["plain"][0].split("\n")[1].startswith("20 of 20 requests")


def test_a_misspelt_column_and_a_misplaced_pipeline_file_get_the_right_hint(logsmelt):
    file = write("a.toml", '[[alert]]\nwhen = "5xx"\nby = "hots"\n')
    assert "did you mean `host`?" in logsmelt.run("check", file, code=None).stderr
    assert "given with --config" in logsmelt.run("ingest", file, code=None).stderr


def test_p95_is_exact_and_delay_moves_the_window(logsmelt, webhooks):
    keys = {"when": "p95", "above": "500ms", "by": "host", "window": "1h"}
    configure(alert(**keys), alert(name="late", delay="2h", **keys))
    slow = requests(94, seconds=0.1) + requests(6, seconds=1.234)
    fast = requests(95, "b.example", seconds=0.5) + requests(5, "b.example", seconds=9)
    cron(logsmelt, slow + fast + requests(20, "cdn.example", seconds=2, ago=9000))
    assert webhooks.events() == [("firing", "p95", ["a.example"]), ("firing", "late", ["cdn.example"])]
    assert "p95 is 1,234 ms over 100 requests in 1 h (limit 500 ms)" in webhooks.texts["plain"][0]


def test_for_and_resolve_after_stop_flapping(logsmelt, webhooks):
    keys = {"when": "5xx", "above": "50%", "window": "1h"}
    configure(alert(name="held", resolve_after="1h", **keys), alert(name="patient", for_="1h", **keys))
    for count, status in [(20, 500), (30, 200), (50, 500)]:
        cron(logsmelt, requests(count, status=status))
    assert webhooks.events() == [("firing", "held", [None])]
    assert [each["state"] for each in listed(logsmelt)["alerts"]] == ["firing", "pending"]


def test_old_logs_send_nothing(logsmelt, webhooks):
    conditions = ("5xx", "p95", "traffic_gone", "source_quiet", "rejects", "new_crawler")
    configure(*(alert(when=when, window="1s") for when in conditions))
    ago = time.time() - MARCH_14
    old = "".join(requests(1, ago=ago - n / 9, status=500, seconds=5, target=f"/{n}") for n in range(3000))
    assert "warning" not in cron(logsmelt, old + "junk\n" * 400).stderr
    time.sleep(1)  # the window
    cron(logsmelt)
    assert logsmelt.count("verdicts") > 0
    assert webhooks.events() == []


@pytest.mark.sanitizers
def test_silence_is_noticed_when_nothing_arrives(logsmelt, webhooks):
    configure(
        alert(when="traffic_gone", by="host", window="1s", **QUICK),
        alert(when="source_quiet", window="1s", **QUICK),
    )
    write("logs/old-20250314.log", requests(30, "old.example", ago=9000))

    def keep_writing_until(test):
        eventually(lambda: write("logs/a.log", requests(20), "ab") and (time.sleep(0.1) or test()))

    def latest():
        return {name: (status, keys) for status, name, keys in webhooks.events()}

    def expected(status):
        return {"traffic_gone": (status, ["a.example"]), "source_quiet": (status, ["logs/a.log"])}

    def is_expected(name):
        return any(group["is_expected"] for group in state_of(name)["groups"].values())

    with logsmelt.following("logs", "--config", "site.toml"):
        keep_writing_until(lambda: is_expected("traffic_gone") and is_expected("source_quiet"))
        eventually(lambda: latest() == expected("firing"))
        keep_writing_until(lambda: latest() == expected("resolved"))


def age_state(seconds):
    """As if the last run had been that much earlier."""
    state = json.loads(STATE.read_text())
    for each in state["alerts"]:
        for group in each["groups"].values():
            group["seen_at"] -= seconds * 1000
    STATE.write_text(json.dumps(state))


def test_a_follower_that_catches_up_sees_no_silence(logsmelt, webhooks):
    configure(alert(when="traffic_gone", window="1d", min_requests=1, **QUICK))
    cron(logsmelt, requests(1))
    logsmelt.run("remove", "a.log")
    backlog = requests(1, ago=200_000)
    write("a.log", "".join(backlog.replace("GET /", f"GET /{n}") for n in range(30_000)) + requests(1))
    with logsmelt.following("a.log", "--config", "site.toml", "--no-detect"):
        wait_for_checks("traffic_gone")
    assert state_of("traffic_gone")["groups"][""]["is_expected"]
    assert webhooks.events() == []


def test_cron_tells_of_a_log_that_is_gone_and_forgets_a_retired_one(logsmelt, webhooks):
    configure(alert(when="source_quiet", window="1h"))
    cron(logsmelt, requests(1, target="/1"), "web-20250314.log")
    cron(logsmelt, requests(1, target="/2"), "web-20250315.log")
    age_state(7200)
    logsmelt.run("ingest", "web-20250316.log", "--config", "site.toml", code=1)
    age_state(8 * 86400)
    cron(logsmelt, "", "web-20250315.log")
    assert webhooks.events() == [(status, "source_quiet", ["web-*.log"]) for status in ("firing", "closed")]
    assert "nothing has arrived for 2 h" in webhooks.texts["plain"][0]


def test_a_run_waits_for_another_that_has_not_caught_up(logsmelt, webhooks):
    configure(alert(when="source_quiet", window="1h"))
    for path in ("/1", "/2"):
        cron(logsmelt, requests(1, target=path))
    age_state(7200)
    topic = f"kafka://127.0.0.1:{free_port()}/requests"
    with logsmelt.start("ingest", "--follow", topic, "--config", "site.toml") as follower:
        try:
            eventually(lambda: state_of("source_quiet")["is_waiting"])
            cron(logsmelt)
        finally:
            follower.kill()
    assert webhooks.events() == []
    cron(logsmelt)
    assert webhooks.events() == [("firing", "source_quiet", ["a.log"])]


def test_rejects_are_counted_as_they_arrive(logsmelt, webhooks):
    configure(alert(when="rejects", above="20%", by="log", logs="a.*", window="1h", resolve_after=0))
    cron(logsmelt, requests(500))
    cron(logsmelt, requests(30, target="/b") + "junk\n" * 20, "b.log")
    cron(logsmelt, requests(10) + "junk\n" * 10)
    cron(logsmelt, requests(30))
    assert webhooks.events() == [(status, "rejects", ["a.log"]) for status in ("firing", "resolved")]
    assert "10 of the latest 20 records were rejected (50%, limit 20%)" in webhooks.texts["plain"][0]


def test_new_crawlers_make_one_message(logsmelt, webhooks):
    def crawl(ip, ago):
        return "".join(requests(1, ip=ip, ago=ago - n / 10, target=f"/item/{n}") for n in range(900))

    configure(alert(when="new_crawler"))
    cron(logsmelt, crawl("198.51.100.1", ago=90_000))
    # These lines are of the next minutes, so their verdicts are later than the alert.
    cron(logsmelt, "".join(crawl(f"198.51.{n}.1", ago=-10) for n in (100, 101, 102)))
    cron(logsmelt, crawl("198.51.101.1", ago=-100))
    assert logsmelt.column("SELECT count(DISTINCT client) FROM verdicts") == [3]
    assert webhooks.events() == [("new", "new_crawler", ["198.51.101.1", "198.51.102.1"])]


def test_the_collector_tells_of_each_new_crash_once(logsmelt, webhooks):
    def crash(server, exception, device):
        error = {
            "errorBrief": exception,
            "errorDetail": f"{exception}: {device}\n\tat shop.Cart.add(Cart.java:4)",
        }
        upload = {"appId": "shop", "appVersion": "2.1", "deviceId": device, "errorLogs": [error]}
        assert post(server.port, json.dumps(upload)).status == 200

    with collecting(logsmelt) as server:
        crash(server, "OldException", "d1")
    with collecting(logsmelt, toml=webhook() + alert(when="new_crash", every="100ms")) as server:
        crash(server, "OldException", "d2")
        crash(server, "NewException", "d3")
        webhooks.wait_for(1)
        crash(server, "NewException", "d4")
        eventually(lambda: logsmelt.count("apperrorlogs") == 4)
        wait_for_checks("new_crash")
    (cause,) = (
        row["cause"] for row in logsmelt.json("report", "crashes") if row["exception"] == "NewException"
    )
    assert webhooks.events() == [("new", "new_crash", [cause])]
    assert "shop 2.1 NewException at shop[.]Cart[.]add (devices: 1)" in webhooks.texts["plain"][0]


def test_a_server_that_collects_and_receives_watches_each_sender(logsmelt, webhooks):
    write("site.toml", webhook() + alert(when="5xx", by="sender", window="1h", **QUICK))
    with receiving(logsmelt, "--collect", "--config", "site.toml") as server:
        for sender, status in [("web-1", 200), ("web-2", 502)]:
            body = line(at=time.time(), status=status) * 20
            assert server.post(body, path=f"/v1/lines?sender={sender}").status == 200
        webhooks.wait_for(1)
        wait_for_checks("5xx")
    assert webhooks.events() == [("firing", "5xx", ["web-2"])]


def test_own_sql_has_a_group_for_each_row_up_to_a_bound(logsmelt, webhooks):
    sql = "SELECT host, count(*) AS n FROM hits WHERE {window} GROUP BY 1 HAVING n = 1 ORDER BY 1;"
    configure(alert(sql=sql, by="host", window="1h", resolve_after=0))
    hosts = [f"h{n:04}" for n in range(1100)]
    cron(logsmelt, "".join(requests(1, host) for host in hosts) + requests(1, "a-old", ago=4000))
    (body,) = webhooks.bodies["plain"]
    assert (body["items"][0], len(body["items"]), body["more"]) == (
        {"key": "host=h0000", "text": "n=1"},
        20,
        980,
    )
    cron(logsmelt, "".join(requests(1, host, target="/b") for host in hosts[1:]))
    assert [(body["status"], body["more"]) for body in webhooks.bodies["plain"][1:]] == [("resolved", 979)]
    assert list(state_of("sql")["groups"]) == ["host=h0000"]


@pytest.mark.parametrize(
    ("keys", "error"),
    [
        ({"when": "5x"}, "did you mean `5xx`?"),
        ({"when": "5xx", "above": 0.05}, "takes a percentage"),
        ({"when": "p95", "above": 500}, "takes a time from 1ms to 1m"),
        ({"when": "new_crash", "by": "host"}, "unknown key `by` in a `new_crash` alert"),
        ({"when": "5xx", "notify": "plian"}, "did you mean `plain`?"),
        ({"when": "5xx", "by": "hosts"}, "did you mean `host`?"),
        ({"when": "5xx", "where": "stats = 1"}, '"stats" not found'),
        ({"when": "traffic_gone", "table": "hit"}, "did you mean `hits`?"),
        ({"when": "new_crash"}, "no table `apperrorlogs`"),
        ({"sql": "SELECT 1 AS n", "by": "host"}, '"host" not found'),
        ({"sql": "SELECT 1 FORM hits"}, "syntax error"),
        ({"sql": "DELETE FROM hits"}, "SELECT"),
        ({"sql": "FROM read_text('site.toml')"}, "Permission Error"),
    ],
)
def test_check_refuses(logsmelt, webhooks, keys, error):
    configure(alert(**keys))
    refusal = logsmelt.run("check", "site.toml", code=2).stderr
    assert error in refusal
    assert "site.toml:" in refusal


def test_a_broken_alert_is_said_once_and_harms_nothing(logsmelt, webhooks):
    write(
        "site.toml",
        webhook()
        + alert(when="p95")
        + alert(name="slow", sql="SELECT sum(hash(range)) FROM range(1000000000000)", timeout="200ms")
        + alert(name="huge", sql="SELECT length(repeat(path, 2000000000)) FROM hits")
        + alert(name="good", sql="SELECT 1"),
    )
    first = cron(logsmelt, line()).stderr
    assert (
        "`p95` cannot be checked: the table `hits` has no column `request_time`; add $request_time" in first
    )
    assert "`slow` cannot be checked: the query took longer than 200 ms" in first
    assert "`huge` cannot be checked: the query ran out of memory" in first
    assert webhooks.events() == [("firing", "good", [None])]

    state = json.loads(STATE.read_text())
    state["alerts"][0]["error_since"] -= 3_600_000
    STATE.write_text(json.dumps(state))
    assert "warning" not in cron(logsmelt, line("/b")).stderr
    assert webhooks.events()[1:] == [("error", "p95", [None])]
    assert logsmelt.count() == 2


def test_two_processes_send_one_message(logsmelt, webhooks):
    configure(alert(when="5xx", window="1h", **QUICK))
    with logsmelt.following(write("a.log", ""), "--config", "site.toml"):
        write("b.log", requests(30, status=500))
        others = [logsmelt.start("ingest", "b.log", "--config", "./site.toml") for _ in range(2)]
        assert [each.wait() for each in others] == [0, 0]
        webhooks.wait_for(1)
        wait_for_checks("5xx")
    assert webhooks.events() == [("firing", "5xx", [None])]


def test_an_alert_is_edited_renamed_and_removed_while_it_fires(logsmelt, webhooks):
    keys = {"when": "5xx", "window": "1h", **QUICK}
    configure(alert(name="one", **keys), alert(name="two", **keys))
    with logsmelt.following(write("a.log", requests(20, status=500) + requests(20)), "--config", "site.toml"):
        webhooks.wait_for(2)
        configure(alert(name="renamed", above="6%", **keys), alert(name="two", above="60%", **keys))
        webhooks.wait_for(3)
        configure()
        webhooks.wait_for(4)
    assert [event[:2] for event in webhooks.events()] == [
        ("firing", "one"),
        ("firing", "two"),
        ("resolved", "two"),
        ("closed", "renamed"),
    ]
    assert listed(logsmelt)["alerts"] == []


def test_erase_reaches_the_alerts(logsmelt, webhooks):
    her = "198.51.100.77"
    webhooks.answers["plain"].extend([(503, "")] * 3)
    configure(
        alert(when="5xx", by="client_ip", window="1h"),
        alert(
            sql=f"SELECT DISTINCT client_ip FROM hits WHERE client_ip IN ('{her}', '203.0.113.10') ORDER BY 1"
        ),
    )
    cron(logsmelt, requests(20, ip=her, status=500) + requests(20, status=500))
    assert her in STATE.read_text()
    logsmelt.run("erase", "--person", her, "--yes")
    assert [
        path for path in Path("lake").rglob("*") if path.is_file() and her.encode() in path.read_bytes()
    ] == []
    cron(logsmelt)
    assert webhooks.events() == [("firing", "5xx", ["***", "203.0.113.10"]), ("firing", "sql", [None])]
    assert "2 rows: client_ip=***; client_ip=203.0.113.10" in webhooks.texts["plain"][1]


def test_other_commands_pass_over_the_state(logsmelt, webhooks):
    configure()
    cron(logsmelt, requests(1))
    configure(alert(sql="SELECT 1"))
    cron(logsmelt, requests(1), "a.log", "--dry-run")
    assert not STATE.parent.exists()
    assert listed(logsmelt)["alerts"] == []

    cron(logsmelt)
    for command in (["backup", "copy"], ["verify"], ["repair"], ["verify", "--lake", "copy"]):
        assert logsmelt.run(*command).stderr == ""
    cron(logsmelt)
    assert len(webhooks.events()) == 1

    STATE.write_text(STATE.read_text()[:100])
    assert listed(logsmelt)["alerts"] == []
    assert "is damaged, so the alerts start again" in cron(logsmelt).stderr
    assert len(webhooks.events()) == 2


def test_alerts_are_sent_while_their_state_cannot_be_written(logsmelt, webhooks):
    configure(alert(sql="SELECT 1", every="100ms"))
    write("a.log", requests(1))
    logsmelt.run("ingest", "a.log", "--log-format", TIMED)
    (STATE.parent / "state.new").mkdir(parents=True)
    assert cron(logsmelt).stderr.count("kept only in memory") == 1
    assert webhooks.events() == [("firing", "sql", [None])]
