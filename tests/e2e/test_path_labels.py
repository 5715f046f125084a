"""Labels that take their values from the input's path."""

import gzip
import json
import os
import subprocess
from pathlib import Path

import pytest
from support import eventually, line, lines, write

SERVER = ("--label", "server={1}")


@pytest.fixture
def servers(logsmelt):
    """Two servers that wrote the same three lines."""
    for server in ("web1", "web2"):
        write(f"logs/{server}/nginx/access.log", lines(0, 3))


def counts(logsmelt):
    rows = logsmelt.json("sql", "SELECT server, count(*) AS n FROM hits GROUP BY server")
    return {row["server"]: row["n"] for row in rows}


def test_one_run_keeps_servers_apart_and_a_second_adds_nothing(logsmelt, servers):
    write("logs/README", "not a log, so it needs no label\n")
    assert logsmelt.ingest("logs", *SERVER)["kept"] == 6
    assert logsmelt.ingest("logs", *SERVER)["read"] == 0
    assert logsmelt.ingest("logs/web1", "--label", "server=web1")["read"] == 0
    subprocess.run(["tar", "czf", "a.tgz", "-C", "logs", "."], check=True)
    assert logsmelt.ingest("a.tgz", *SERVER)["read"] == 0
    assert counts(logsmelt) == {"web1": 3, "web2": 3}


@pytest.mark.parametrize(
    ("given", "pattern", "value"),
    [
        ("logs", "{1}", "web1"),
        ("./logs/", "{2}", "nginx"),
        ("logs/*/nginx/*.log", "{1}", "web1"),
        ("logs/w*", "{1}/{2}", "web1/nginx"),
        ("logs/w*/", "{2}", "nginx"),
        ("logs/web1/nginx/access.log", "{-3}", "web1"),
        ("logs", "eu-{1}:{-1}!", "eu-web1:access.log!"),
        ("logs", "{a}{}{-}{{1}}", "{a}{}{-}{web1}"),
        ("old/a.tar", "{1} {2} {-2}", "logs web1 nginx"),
        ("old", "{1} {2}", "a.tar logs"),
    ],
)
def test_the_parts_of_a_path(logsmelt, given, pattern, value):
    write("logs/web1/nginx/access.log", line())
    subprocess.run("mkdir old; tar cf old/a.tar logs", shell=True, check=True)
    assert logsmelt.pipe(given, "--label", f"x={pattern}", "--columns", "x") == [{"x": value}]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("web1.log.2.gz", "web1.log"),
        ("access_log-20250314", "access_log"),
        ("web-1", "web-1"),
        ("10.0.0.1.gz", "10.0.0.1"),
        (os.fsdecode(b"a\xff"), r"a\xff"),
    ],
)
def test_a_files_name_is_the_one_before_rotation(logsmelt, name, value):
    write(f"logs/{name}", line())
    assert logsmelt.pipe("logs", "--label", "x={-1}", "--columns", "x")[0]["x"].lower() == value


def test_a_rotated_file_has_the_labels_of_the_named_one(logsmelt, servers):
    arguments = ("logs/*/nginx/access.log", *SERVER)
    logsmelt.ingest(*arguments)
    write("logs/web2/nginx/access.log.1.gz", gzip.compress(lines(0, 5).encode()))
    write("logs/web2/nginx/access.log", lines(5, 6))
    logsmelt.ingest(*arguments)
    assert counts(logsmelt) == {"web1": 3, "web2": 6}


def test_a_filter_sees_the_value(logsmelt, servers):
    write(
        "site.toml", "[labels]\nserver = '{1}'\n[[filter]]\nname = 'two'\nfield = 'server'\nequals = 'web2'"
    )
    assert logsmelt.ingest("logs", "--config", "site.toml")["filtered_by"] == {"two": 3}
    assert counts(logsmelt) == {"web1": 3}
    assert logsmelt.json("stats", "logs", "--config", "site.toml") == logsmelt.json("stats", "logs/web1")


def test_every_table_gets_the_value(logsmelt):
    Path("logs/cn").mkdir(parents=True)
    logsmelt.run(
        "simulate", "app", "--devices", 3, "--from", "2025-03-14", "--days", 1, "-o", "logs/cn/events.log"
    )
    logsmelt.ingest("logs", "--preset", "app", *SERVER)
    assert logsmelt.column("SELECT DISTINCT server FROM appstartuplogs") == ["cn"]


@pytest.mark.parametrize("stored", [(), SERVER])
def test_redo_leaves_each_server_one_log(logsmelt, servers, stored):
    logsmelt.ingest("logs", *stored)
    write("logs/web0/access.log", lines(0, 3))
    logsmelt.ingest("logs", "--redo", *SERVER, "--ipv4-prefix", "8")
    assert counts(logsmelt) == {"web0": 3, "web1": 3, "web2": 3}
    assert logsmelt.column("SELECT DISTINCT client_ip FROM hits") == ["203.0.0.0"]


@pytest.mark.parametrize("flags", [(), SERVER])
def test_replay_takes_a_stored_value_as_it_is(logsmelt, flags):
    for server in ("web1", "{2}", "{0}"):
        write(f"logs/{server}/access.log", line() + line("/" + "x" * 9000))
    logsmelt.ingest("logs", *SERVER, "--max-record-size", "2KB")
    assert json.loads(logsmelt.run("replay", "--json", *flags).stdout)["kept"] == 3
    assert counts(logsmelt) == {"web1": 2, "{2}": 2, "{0}": 2}


@pytest.mark.sanitizers
def test_following_meets_new_folders_and_keeps_a_moved_logs_label(logsmelt):
    log = write("logs/web1/access.log", lines(0, 2))
    with log.open("ab", buffering=0) as server, logsmelt.following("logs", *SERVER):
        write("logs/web2/access.log", lines(0, 2))
        eventually(lambda: logsmelt.count() == 4)
        log.rename("elsewhere")
        server.write(lines(2, 3).encode())
    assert counts(logsmelt) == {"web1": 3, "web2": 2}


@pytest.mark.parametrize("command", ["ingest", "pipe", "stats"])
def test_a_path_without_the_part_fails_alone(logsmelt, servers, command):
    write("logs/access.log", line())
    done = logsmelt.run(command, "logs", *SERVER, code=1)
    assert done.stderr.count("error: ") == 1
    assert "logs/access.log has no part {1} for the label `server`" in done.stderr
    assert done.stdout != ""


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("ingest", "-", *SERVER), "standard input has none"),
        (("pipe", *SERVER), "standard input has none"),
        (("ingest", "kafka://127.0.0.1:1/requests", *SERVER), "a Kafka topic has none"),
        (("serve", "--collect", "--listen", "127.0.0.1:0", *SERVER), "an upload has none"),
        (("ingest", ".", "--label", "server={0}"), "counted from 1"),
        (("ingest", "--follow", ".", "--label", "server={0}"), "counted from 1"),
    ],
)
def test_what_cannot_work_is_refused_at_the_start(logsmelt, arguments, message):
    assert message in logsmelt.run(*arguments, code=2).stderr
    assert not Path("lake").exists()
