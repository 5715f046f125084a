"""A setting is validated when it is loaded, by `check` as by a run, and a bad reload changes nothing."""

from pathlib import Path

import pytest
from support import lines, write
from workers import follower

BAD_SETTINGS = [
    ("[masks]", "did you mean `mask`?"),
    ("run.memory = 512", "with its unit"),
    ('run.redis = "localhost:6379"', "redis://"),
    ('run.redis = "rediss://127.0.0.1:1?ca_file=absent.pem"', "absent.pem: No such file"),
    ('rules.timeout = "soon"', "timeout"),
    ('rules.ssl_mode = "verify-ca"', "needs a `ca_file`"),
    ('rules.ca_file = "a.log"', "cannot load the CA certificate"),
    ('kafka.brokers = "kafka://127.0.0.1:1"', "HOST:PORT"),
    ('labels.site = "{0}"', "counted from 1|labels cannot change"),
    ("run.lake = false", "has no sink|run.lake cannot change"),
    ('monitor.expiry = "soon"', "expiry"),
    ('monitor.hosts = ["https://shop.example"]', "no scheme or path"),
    ("monitor.max_hosts = -1", "max_hosts"),
    ('kafka.retry_timeout = "soon"', "retry_timeout"),
    ('kafka = { retry_timeout = "5s", patience = "5s" }', "another name for `retry_timeout`"),
    ('collect.max_bdoy = "1MB"', "max_body"),
    ('[[sink]]\ntopic = "two words"', "cannot name a topic"),
]


def mentions(said, alternatives):
    return any(text in said for text in alternatives.split("|"))


@pytest.mark.parametrize(("settings", "message"), BAD_SETTINGS)
def test_check_refuses_what_a_run_refuses(logsmelt, settings, message):
    write("a.log", lines(0, 1))
    write("site.toml", settings)
    for command in (["check"], ["ingest", "a.log"], ["ingest", "--follow", "a.log"]):
        assert mentions(logsmelt.run(*command, "--config", "site.toml", code=2).stderr, message)
    assert not list(Path().glob("lake*"))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("kafka.properties.linger.sm = 5", "linger.sm is refused"),
        ('kafka.properties.sasl.password = "${NOT_SET}"', "NOT_SET"),
    ],
)
def test_check_tries_the_kafka_properties(logsmelt, settings, message):
    write("site.toml", settings)
    for command in (["check"], ["ingest", "kafka://127.0.0.1:1/requests"]):
        assert message in logsmelt.run(*command, "--config", "site.toml", code=2).stderr


@pytest.mark.parametrize(
    "settings",
    [
        'properties.group.protocol = "consumer"',
        "properties.message.max.bytes = 10_000_000",
        "consumer.receive.message.max.bytes = 2_000_000",
        "properties.reconnect.backoff.ms = 5000",
        'properties.socket.timeout.ms = 60_000\ndelivery = "exactly-once"',
        'brokers = "SASL_SSL://a.example:9093, [::1]:9092,b_2"',
    ],
)
def test_no_default_forbids_a_valid_kafka_setting(logsmelt, settings):
    logsmelt.run("check", write("site.toml", f"[kafka]\n{settings}"))


@pytest.mark.parametrize(
    "settings",
    [
        'rules.password = "hunter2"',
        'run.redsi = "redis://hunter2@127.0.0.1"',
        'run.redis = "redis://:hunter2@127.0.0.1',
        'run.redis = "rediss://me:1?hunter2@127.0.0.1"',
        'run = { redis = "redis://:hunter2@127.0.0.1", threads = 0 }',
        'kafka.brokers = "me:hunter2@127.0.0.1:1"',
        "kafka.properties.sasl.password = hunter2",
        'kafka.sasl.password = "hunter2"',
    ],
)
def test_a_refused_line_is_not_shown_if_it_has_a_password(logsmelt, settings):
    said = logsmelt.run("check", write("site.toml", settings), code=2).stderr
    assert "site.toml:1" in said
    assert "hunter2" not in said


def test_a_follower_goes_on_after_each_bad_edit(logsmelt):
    log, config = write("a.log", lines(0, 1)), write("site.toml", "")
    # The last is valid, and fails only when the new outputs are opened.
    unusable = 'kafka = { brokers = "127.0.0.1:1", producer.linger.sm = 5 }\n[[sink]]\ntopic = "a"'
    with follower(logsmelt, log, "--config", config) as worker:
        worker.wait_for(lambda: worker.said("/metrics"))
        for count, (settings, message) in enumerate([*BAD_SETTINGS, (unusable, "linger.sm")], start=1):
            write("next.toml", settings).rename(config)
            worker.wait_for(lambda count=count: worker.said("the old rules stay") == count)
            assert mentions(worker.messages.read_text().rsplit("error: ", 1)[1], message)
            write(log, lines(count, count + 1), "ab")
        assert not worker.said("note: reloaded")
        assert worker.stop()["kept"] == count + 1


@pytest.mark.parametrize("command", ["serve", "check"])
def test_the_collector_needs_a_lake(logsmelt, command):
    write("app.toml", 'run.lake = false\n[[sink]]\ntopic = "a"')
    said = logsmelt.run(command, "--collect", "--config", "app.toml", code=2).stderr
    assert "the collector needs a lake" in said
    assert "app.toml:1" in said
    assert not list(Path().glob("lake*"))


@pytest.mark.parametrize("command", [["ingest"], ["ingest", "--follow"], ["stats"], ["pipe"]])
@pytest.mark.parametrize("url", ["oss://logs/", "syslog://user:hunter2@127.0.0.1:514"])
def test_an_unknown_url_is_refused_at_once(logsmelt, command, url):
    said = logsmelt.run(*command, url, code=2).stderr
    assert f"cannot read {url.split('//')[0]}// inputs" in said
    assert "hunter2" not in said
    assert not Path("lake").exists()


@pytest.mark.parametrize("key", ["retry_timeout", "patience"])
def test_the_retry_timeout_has_two_names(logsmelt, key):
    write("site.toml", f'kafka.{key} = "1s"')
    said = logsmelt.run("ingest", "kafka://127.0.0.1:1/requests", "--config", "site.toml", code=1).stderr
    assert "gave up waiting for Kafka" in said
