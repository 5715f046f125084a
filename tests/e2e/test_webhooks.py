"""Messages as each service gets them: from `check --send-test`, `report --send` and alerts."""

import json
import re
import time
from pathlib import Path

import pytest
from servers import free_port
from support import eventually, line, write
from webhooks import SECRETS, SERVICES, TOKEN, alert, webhook

ALL = "".join(map(webhook, SERVICES))
ALWAYS = alert(name="always", sql="SELECT 1 AS one")


def outboxes():
    state = json.loads(Path("lake/_logsmelt/alerts/state.json").read_text())
    return {outbox["webhook"]: outbox for outbox in state["outboxes"]}


def send_test(logsmelt, toml, code=0):
    return logsmelt.run("check", write("site.toml", toml), "--send-test", code=code)


def test_every_service_gets_a_signed_test(logsmelt, webhooks):
    toml = ALL.replace("[webhook.wecom]", '[webhook.wecom]\nlang = "zh-CN"\nprefix = "监控"')
    out = send_test(logsmelt, toml + alert(when="rejects", notify=["slack", "wecom"])).stdout
    assert "alert    rejects (rejects) to slack, wecom\n" in out
    assert out.count("sent     a test to") == 5
    assert webhooks.texts["slack"] == ["[logsmelt] TEST: slack\nThese alerts are sent here: rejects"]
    assert webhooks.texts["wecom"] == ["监控 测试：wecom\n这些告警会发到这里：rejects"]  # noqa: RUF001
    assert [len(webhooks.texts[service]) for service in SERVICES] == [1] * 5


def test_a_wrong_secret_fails_even_with_status_200(logsmelt, webhooks):
    logsmelt.env |= {f"{service.upper()}_SECRET": "another" for service in SECRETS}
    errors = send_test(logsmelt, ALL, code=1).stderr
    assert re.findall(r"`(\w+)` did not take the message: (.*)", errors) == [
        ("plain", "HTTP 401"),
        ("dingtalk", "error 310000: sign not match"),
        ("feishu", "error 19021: sign match fail"),
    ]
    assert [len(webhooks.tries[service]) for service in SERVICES] == [1] * 5


@pytest.mark.parametrize(
    ("service", "answer"),
    [
        ("plain", (503, "")),
        ("slack", (429, "rate_limited")),
        ("dingtalk", (200, '{"errcode":130101,"errmsg":"send too fast"}')),
        ("wecom", (200, '{"errcode":45009,"errmsg":"api freq out of limit"}')),
        ("feishu", (400, '{"code":11232,"msg":"frequency limited"}')),
    ],
)
def test_a_busy_service_is_tried_again(logsmelt, webhooks, service, answer):
    webhooks.answers[service].append(answer)
    send_test(logsmelt, webhook(service))
    assert (len(webhooks.tries[service]), len(webhooks.texts[service])) == (2, 1)


def test_urls_and_secrets_are_never_shown(logsmelt, webhooks):
    url = logsmelt.env["DINGTALK_URL"]
    echo = json.dumps({"errcode": 310000, "errmsg": f"bad {url} {SECRETS['dingtalk']}"})
    webhooks.answers["dingtalk"].extend([(200, echo)] * 9)
    webhooks.answers["slack"].extend([(404, f"Cannot POST {url}")] * 9)
    webhooks.answers["wecom"].extend([(200, f"<html>Log in to reach {url}")] * 9)
    logsmelt.env["FEISHU_URL"] = f"http://127.0.0.1:{free_port()}/{TOKEN}"
    done = logsmelt.run("ingest", "-", "--config", write("site.toml", ALL + ALWAYS), stdin=line())
    assert done.stderr.count("its messages wait in the lake") == 4
    shown = done.stderr + logsmelt.run("report", "rules").stdout
    for literal in (f'url = "{url}"', f'secret = "{TOKEN}"\nurl = "${{X}}"', f'uri = "{url}"'):
        refused = logsmelt.run("check", write("bad.toml", f"[webhook.a]\n{literal}"), code=2).stderr
        assert "bad.toml:2" in refused
        shown += refused
    stored = b"".join(path.read_bytes() for path in Path("lake").rglob("*") if path.is_file())
    assert [each for each in (TOKEN, *SECRETS.values()) if each in shown or each.encode() in stored] == []


def test_a_missing_variable_stops_the_run_before_a_lake_is_made(logsmelt):
    config = write("site.toml", webhook() + ALWAYS)
    for command in (["check"], ["ingest", "-"]):
        assert "PLAIN_URL, which is not set" in logsmelt.run(*command, "--config", config, code=2).stderr
    assert not Path("lake").exists()
    assert len(logsmelt.pipe("--config", config, stdin=line())) == 1


def test_log_text_stays_text(logsmelt, webhooks):
    agent = r"<!channel> <@all> <at user_id=all> @all [a](https://evil.example/x)"
    agent += r" www.b.cn 1.2.3.4/x /.env &lt;\x0AFIRING"
    toml = ALL + alert(name="agents", sql="SELECT user_agent FROM hits", note="See https://wiki.example/a")
    logsmelt.ingest("-", "--config", write("site.toml", toml), stdin=line(agent=agent, at=time.time()))
    expected = (
        "user_agent=‹!channel› ‹＠all› ‹at user_id=all› ＠all [a] (https[:]//evil[.]example/x) "  # noqa: RUF001
        r"www.b[.]cn 1.2.3[.]4/x /.env &lt;\x0AFIRING"
    )
    for service in SERVICES:
        title, text, note, _ = webhooks.texts[service][0].split("\n")
        assert (title, note) == ("[logsmelt] FIRING: agents", "See https://wiki.example/a")
        assert text == (expected.replace("&", "&amp;") if service == "slack" else expected)
    assert webhooks.bodies["slack"][0]["text"] == "[logsmelt] FIRING: agents"
    assert webhooks.bodies["plain"][0]["items"][0]["text"] == "user_agent=" + agent.replace(r"\x0A", "\n")


def test_a_report_is_posted_and_cut_to_each_limit(logsmelt, webhooks):
    logsmelt.ingest("-", stdin="".join(line(f"/商品/{'长' * 40}&{n}") for n in range(300)) + line("/") * 3)
    send = ("--config", write("site.toml", ALL), "--send", ",".join(SERVICES))
    query = write("paths.sql", "SELECT path, count(*) AS n FROM selected GROUP BY 1 ORDER BY n DESC, path")
    assert logsmelt.run("report", query, "--day", "2025-03-14", *send).stdout == ""
    assert len(webhooks.bodies["plain"][0]["rows"]) == 301
    for service in SERVICES[1:]:
        title, header, *rows, rest = webhooks.texts[service][0].split("\n")
        assert (title, header, rows[0]) == ("[logsmelt] REPORT: paths 2025-03-14", "path | n", "/ | 3")
        assert rest == f"… and {301 - len(rows)} more"
        assert len(rows) > 10
        assert all(row.endswith(" | 1") for row in rows[1:])

    query = write("long.sql", "SELECT 'a' || repeat('长&', 2000) AS text FROM selected LIMIT 1")
    logsmelt.run("report", query, *send)
    for service in SERVICES:
        assert re.fullmatch(r".*\ntext: a(长|&amp;|&)+…", webhooks.texts[service][1])


def test_a_report_that_cannot_be_posted_fails(logsmelt, webhooks):
    logsmelt.ingest("-", stdin=line())
    report = ("report", "statuses", "--config", write("site.toml", ALL))
    webhooks.answers["slack"].append((404, "no_service"))
    assert (
        "HTTP 404: no_service" in logsmelt.run(*report, "--send", "slack", "--send", "wecom", code=1).stderr
    )
    assert len(webhooks.texts["wecom"]) == 1
    assert "did you mean `slack`?" in logsmelt.run(*report, "--send", "slak", code=2).stderr


@pytest.mark.sanitizers
def test_a_hung_receiver_holds_up_neither_the_ingest_nor_another_webhook(logsmelt, webhooks):
    webhooks.hung.add("feishu")
    write("site.toml", webhook("feishu") + webhook() + ALWAYS)
    with logsmelt.following(write("a.log", line()), "--config", "site.toml"):
        eventually(lambda: webhooks.tries["feishu"])
        webhooks.wait_for(1)
        write("a.log", line("/more"), "ab")
        eventually(lambda: logsmelt.count() == 2)
    assert len(outboxes()["feishu"]["events"]) == 1

    webhooks.hung.clear()
    logsmelt.ingest("a.log", "--config", "site.toml")
    assert (len(webhooks.texts["feishu"]), len(webhooks.texts["plain"])) == (1, 1)


def test_waiting_messages_survive_a_kill_in_order_and_are_bounded(logsmelt, webhooks):
    webhooks.hung.add("plain")
    write("site.toml", webhook() + "".join(alert(name=f"a{n}", sql="SELECT 1") for n in range(3)))
    with logsmelt.start("ingest", "--follow", write("a.log", line()), "--config", "site.toml") as process:
        eventually(lambda: webhooks.tries["plain"] and len(outboxes()["plain"]["events"]) == 3)
        process.kill()
    path = Path("lake/_logsmelt/alerts/state.json")
    state = json.loads(path.read_text())
    events = state["outboxes"][0]["events"]
    events[:0] = [events[0] | {"id": f"old{n}", "alert": f"old{n}"} for n in range(197)]
    path.write_text(json.dumps(state))

    webhooks.hung.clear()
    webhooks.answers["plain"].extend([(500, "")] * 3)
    write("site.toml", alert(name="last", sql="SELECT 1"), "ab")
    logsmelt.ingest("a.log", "--config", "site.toml")
    assert (len(outboxes()["plain"]["events"]), outboxes()["plain"]["dropped"]) == (200, 1)
    with logsmelt.following("a.log", "--config", "site.toml"):
        names = [name for _, name, _ in webhooks.wait_for(200)]
    assert names == [f"old{n}" for n in range(1, 197)] + ["a0", "a1", "a2", "last"]
    assert webhooks.bodies["plain"][196]["id"] == webhooks.tries["plain"][0]["id"]


def test_a_message_that_is_refused_does_not_block_the_next(logsmelt, webhooks):
    webhooks.answers["plain"].extend([(400, "")] * 3)
    config = write("site.toml", webhook() + ALWAYS + alert(name="next", sql="SELECT 2"))
    assert (
        "so it is dropped: HTTP 400" in logsmelt.run("ingest", "-", "--config", config, stdin=line()).stderr
    )
    assert webhooks.events() == [("firing", "next", [None])]
