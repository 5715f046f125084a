"""ingest --follow, and reloading."""

import gzip
import signal
from pathlib import Path

import pytest
from support import eventually, line, lines, stored_numbers, write


def messages():
    return Path("follow.err").read_text()


def add(logsmelt, log, text):
    """Appends, and waits until all of it can be queried."""
    rows = logsmelt.count() + text.count("\n")
    write(log, text, "ab")
    eventually(lambda: logsmelt.count() == rows)


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_finishes_the_batch(logsmelt, stop):
    write("a.log", lines(0, 3))
    with logsmelt.following("a.log", interval="60m", stop=stop) as follower:
        eventually(lambda: logsmelt.count() == 3)
        write("a.log", lines(3, 5) + "junk\n" + line("/5")[:40], "ab")
    ledger = follower.ledger
    assert (ledger["read"], ledger["kept"], ledger["pending_bytes"], len(ledger["inputs"])) == (6, 5, 40, 1)
    logsmelt.ingest(write("a.log", line("/5")[40:], "ab"))
    assert stored_numbers() == list(range(6))


@pytest.mark.sanitizers
def test_files_come_and_go(logsmelt):
    Path("logs").mkdir()
    with logsmelt.following("logs", "other/*.log", "late.log"):
        for n, name in enumerate(["logs/a.log", "logs/sub/b.log", "other/c.log", "late.log", "logs/a.log"]):
            write("logs/error.log", "2025/03/14 09:26:53 [error] 31#31: *4 failed\n", "ab")
            write("logs/notes.txt", "no request\n", "ab")
            add(logsmelt, name, lines(n, n + 1))
        Path("logs/sub/b.log").unlink()
        packed = gzip.compress(lines(5, 3000).encode())
        write("logs/old.log.gz", packed[:999])
        add(logsmelt, "late.log", lines(3000, 3001))
        write("logs/old.log.gz", packed[999:], "ab")
    assert stored_numbers() == list(range(3001))
    assert logsmelt.count("error_log") == 5
    assert (messages().count("notes.txt"), messages().count("waiting for late.log")) == (1, 1)


@pytest.mark.parametrize("leave", [Path.unlink, lambda log: log.rename("elsewhere")])
def test_a_file_that_leaves_is_read_to_its_end(logsmelt, leave):
    log = write("logs/a.log", "")
    with log.open("ab", buffering=0) as server, logsmelt.following("logs"):
        add(logsmelt, log, lines(0, 2))
        leave(log)
        add(logsmelt, log, lines(2, 3))
        server.write(lines(3, 5).encode())
    assert stored_numbers() == list(range(5))


def test_a_lasting_failure_is_told_once_and_stops_nothing(logsmelt):
    write("logs/access.log.1.gz", gzip.compress(lines(9, 3000).encode())[:999])
    with logsmelt.following("logs"):
        eventually(lambda: "cut off" in messages())
        add(logsmelt, "logs/access.log", lines(0, 2))
    assert messages().count("error: ") == 1


def test_two_followers_of_one_log_do_not_double_it(logsmelt):
    with logsmelt.following("a.log", interval="10ms"), logsmelt.following("a.log", interval="10ms"):
        for n in range(0, 300, 10):
            add(logsmelt, "a.log", lines(n, n + 10))
    assert stored_numbers() == list(range(300))


@pytest.mark.parametrize(("flags", "most", "least"), [((), 16, 1), (("--no-merge",), 40, 40)])
def test_small_files_are_merged_as_it_goes(logsmelt, flags, most, least):
    with logsmelt.following("a.log", *flags, interval="10ms"):
        for n in range(40):
            add(logsmelt, "a.log", lines(n, n + 1))
    assert least <= len(list(Path("lake/hits").rglob("*.parquet"))) <= most
    assert stored_numbers() == list(range(40))


RULE = "[[filter]]\nname = 'no'\nfield = 'path'\nequals = '{}'\n"


@pytest.mark.sanitizers
def test_an_edit_takes_effect_and_a_broken_one_does_not(logsmelt):
    def edit(text, message):
        count = messages().count(message)
        write("site.toml", text)
        eventually(lambda: messages().count(message) > count)

    write("site.toml", RULE.format("/0"))
    with logsmelt.following("a.log", "--config", "site.toml") as follower:
        write("a.log", lines(0, 2))
        eventually(lambda: logsmelt.count() == 1)
        edit(RULE.format("/3"), "reloaded the pipeline")
        for broken in (
            "[[filtre]]\n",
            "[labels]\nserver = 'web1'\n",
            "[run]\ntz = 'Asia/Shanghai'\n",
            f"[mask]\nkey_file = '{write('other.key', 'other')}'\n",
            "[[test]]\nline = 'junk'\n",
        ):
            edit(broken, "the old rules stay")
        write("a.log", lines(2, 5), "ab")
    assert "site.toml:1" in messages()
    assert (stored_numbers(), follower.ledger["filtered_by"]) == ([1, 2, 4], {"no": 2})


def test_a_library_reloads_when_it_changes_and_anything_on_sighup(logsmelt):
    def library(province):
        write("geo.csv", f"203.0.113.0,203.0.113.255,{province}\n")
        logsmelt.run("geo", "compact", "geo.csv", "--columns", "start,end,province", "-o", "geo.lsgeo")

    library("old")
    with logsmelt.following("a.log", "--geo", "geo.lsgeo") as follower:
        add(logsmelt, "a.log", lines(0, 1))
        write("geo.lsgeo", Path("geo.lsgeo").read_bytes()[:70])
        eventually(lambda: "the old rules stay" in messages())
        add(logsmelt, "a.log", line("/1", ip="203.0.113.99"))
        library("new")
        eventually(lambda: messages().count("reloaded the pipeline") == 1)
        follower.send_signal(signal.SIGHUP)
        eventually(lambda: messages().count("reloaded the pipeline") == 2)
        add(logsmelt, "a.log", lines(2, 3))
    assert logsmelt.column("SELECT province FROM hits ORDER BY path") == ["old", "old", "new"]


def test_what_cannot_be_followed_is_refused(logsmelt):
    for args in (
        ["-", "a.log"],
        ["a.log", "--redo"],
        ["a.log", "--dry-run"],
        ["a.log", "--interval", "soon"],
    ):
        logsmelt.run("ingest", "--follow", *args, code=2)
    assert not Path("lake").exists()
