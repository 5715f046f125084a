"""`ingest --follow -`."""

import gzip
import json
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from support import PATIENCE, broken_lake, eventually, line, lines, stored_numbers, write

CRI = "2025-03-14T00:00:00.123456789Z stdout "


@contextmanager
def piped(logsmelt, *args, interval="50ms"):
    command = ("ingest", "--follow", "-", "--json", "--interval", interval, *args)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with Path("pipe.err").open("wb") as err, logsmelt.start(*command, stderr=err, **pipes) as process:
        try:
            eventually(lambda: list(Path("lake/_logsmelt/streams").glob("*")))
            yield process
        finally:
            process.kill()


def test_lines_are_stored_as_they_come_and_the_last_needs_no_newline(logsmelt):
    with piped(logsmelt) as process:
        text = lines(0, 5).encode()
        process.stdin.write(text[:-200])
        eventually(lambda: logsmelt.count() == 3)
        out, _ = process.communicate(text[-200:-1], timeout=PATIENCE)
    assert (process.returncode, json.loads(out)["read"]) == (0, 5)
    assert stored_numbers() == list(range(5))


def test_sigterm_stores_what_is_buffered(logsmelt):
    with piped(logsmelt, interval="1h") as process:
        process.stdin.write(lines(0, 50).encode()[:-1])
        process.terminate()
        assert process.wait(PATIENCE) == 0
    assert stored_numbers() == list(range(50))


def test_a_split_line_waits_for_its_rest(logsmelt):
    with piped(logsmelt) as process:
        text = line("/1")
        process.stdin.write(f"{CRI}F {line('/0')}{CRI}P {text[:50]}\n".encode())
        eventually(lambda: logsmelt.count() == 1)
        process.communicate(f"{CRI}F {text[50:]}".encode(), timeout=PATIENCE)
    assert stored_numbers() == [0, 1]


def test_a_batch_is_kept_while_the_lake_fails(logsmelt):
    with piped(logsmelt) as process:
        process.stdin.write(lines(0, 3).encode())
        eventually(lambda: logsmelt.count() == 3)
        with broken_lake():
            process.stdin.write(lines(3, 6).encode())
            eventually(lambda: "is not read until" in Path("pipe.err").read_text())
        process.communicate(lines(6, 9).encode(), timeout=PATIENCE)
    assert stored_numbers() == list(range(9))


def test_a_reload(logsmelt):
    with piped(logsmelt, "--config", write("site.toml", "")) as process:
        write("site.toml", '[[filter]]\nname = "one"\nfield = "path"\nequals = "/1"')
        eventually(lambda: "reloaded" in Path("pipe.err").read_text())
        process.communicate(lines(0, 3).encode(), timeout=PATIENCE)
    assert stored_numbers() == [0, 2]


def test_a_line_that_is_too_long_is_one_reject(logsmelt):
    text = lines(0, 2) + "x " * 2_000_000 + "\n" + lines(2, 4)
    assert logsmelt.ingest("--follow", "-", stdin=text)["rejected_by"] == {"too_long": 1}
    assert stored_numbers() == list(range(4))
    assert logsmelt.column("SELECT position FROM rejects") == [3]


@pytest.mark.parametrize(
    ("args", "stdin", "message"),
    [
        (["access.log"], b"", "the only input"),
        ([], gzip.compress(line().encode(), mtime=0), "compressed"),
        (["--label", "site={1}"], b"", "has none"),
    ],
)
def test_mistakes(logsmelt, args, stdin, message):
    assert message in logsmelt.run("ingest", "--follow", "-", *args, stdin=stdin, code=2).stderr
