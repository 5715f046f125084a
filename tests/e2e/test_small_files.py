"""Among many files, the small ones share commits."""

import gzip
import json
import os
import subprocess
from collections import Counter
from pathlib import Path

import pytest
from support import PATIENCE, lines, stored_numbers, write


def write_many(count=30):
    """Every other one is compressed."""
    for n in range(count):
        text = lines(10 * n, 10 * n + 10).encode()
        write(f"logs/{n:02}.log.gz", gzip.compress(text)) if n % 2 else write(f"logs/{n:02}.log", text)


def statuses(ledger):
    return Counter(each["status"] for each in ledger["inputs"])


def test_they_share_a_commit_and_each_stays_a_log_of_its_own(logsmelt):
    write_many()
    ledger = logsmelt.ingest("logs", "--no-merge")
    assert [each["kept"] for each in ledger["inputs"]] == [10] * 30
    assert len(list(Path("lake/hits").rglob("*.parquet"))) < 10

    write("logs/00.log", lines(300, 302), "ab")
    assert statuses(logsmelt.ingest("logs")) == {"read": 1, "already stored": 29}
    logsmelt.run("remove", "logs/01.log.gz")
    assert stored_numbers() == [*range(10), *range(20, 302)]


def test_a_copy_an_overlap_and_a_damaged_file_among_them(logsmelt):
    write_many()
    write("logs/10b.log", lines(100, 110))
    write("logs/20a.log", lines(1000, 1400))
    write("logs/20b.log", lines(1100, 1500))
    write("logs/25b.log.gz", gzip.compress(lines(2000, 4000).encode())[:-20])
    assert statuses(logsmelt.ingest("logs", code=1)) == {"read": 32, "copy": 1, "failed": 1}
    assert stored_numbers() == [*range(300), *range(1000, 1500)]


def test_a_run_that_loses_a_race_for_one_file_stores_the_rest_of_its_group(logsmelt):
    write_many()
    os.mkfifo("last")
    with logsmelt.start("ingest", "logs", "last", "--json", stdout=subprocess.PIPE) as slow:
        # It opens the pipe after it has read the files, and before it commits them.
        with Path("last").open("w") as pipe:
            assert logsmelt.ingest("logs/04.log")["kept"] == 10
            pipe.write(lines(300, 305))
        ledger = json.loads(slow.communicate(timeout=PATIENCE)[0])
    assert statuses(ledger) == {"read": 30, "already stored": 1}
    assert ledger["read"] == 295
    assert stored_numbers() == list(range(305))


@pytest.mark.parametrize("count", [3, 10, 500])
def test_a_file_that_is_rewritten_before_its_group_is_committed(logsmelt, count):
    write_many()
    os.mkfifo("last")
    with logsmelt.start("ingest", "logs", "last", stdout=subprocess.DEVNULL) as slow:
        with Path("last").open("w") as pipe:
            write("logs/04.log", lines(305, 305 + count))
            pipe.write(lines(300, 305))
        assert slow.wait(timeout=PATIENCE) == 0
    assert statuses(logsmelt.ingest("logs")) == {"read": 1, "already stored": 29}
    assert stored_numbers() == list(range(305 + count))
