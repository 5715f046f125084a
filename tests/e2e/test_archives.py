"""bzip2, xz, tar and zip, made by the usual tools."""

import bz2
import gzip
import io
import json
import os
import subprocess
import tarfile
import time
import zipfile
from pathlib import Path

import pytest
from support import eventually, line, lines, stored_numbers, write

ERROR_LOG = "2025/03/14 09:26:53 [error] 31#31: *4 failed\n"
# Newest first, which is not the order to read them in.
FILES = "logs/access.log logs/access.log.1 logs/access.log.2.gz logs/access.log.10.xz logs/error.log logs/.x"
PACKERS = {
    "tar": "tar cf packed",
    "v7 tar": "tar --format=v7 -cf packed",
    "pax tar": "tar --format=pax -cf packed",
    "tar.gz": "tar czf packed",
    "tar.bz2": "tar cjf packed",
    "tar.xz": "tar cJf packed",
    "tar.zst": "tar --zstd -cf packed",
    "zip": "zip -q packed.",
    "stored zip": "zip -q0 packed.",
    "streamed zip": "streamed() { zip -q - $@ | cat > packed; }; streamed",
}
MEGABYTE = bytes(1 << 20)


def shell(command):
    subprocess.run(["bash", "-ec", command], check=True)


def pack(kind):
    """Writes the lines 0 to 400 to logs/, and packs them as `packed`, a name that gives no hint."""
    write("logs/access.log.10", lines(0, 100))
    write("logs/access.log.2.gz", gzip.compress(lines(100, 200).encode()))
    write("logs/access.log.1", lines(200, 300))
    write("logs/access.log", lines(300, 400))
    write("logs/error.log", ERROR_LOG)
    write("logs/.x", line("/hidden"))
    shell(f"xz logs/access.log.10; {PACKERS[kind]} {FILES}; if [ -e packed. ]; then mv packed. packed; fi")
    return Path("packed")


def tar_of(members, mode="w"):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=mode, format=tarfile.GNU_FORMAT) as archive:
        for name, content in members:
            data = content.encode() if isinstance(content, str) else content
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return packed.getvalue()


def zip_of(members, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, content in members:
            archive.writestr(name, content)
    return packed.getvalue()


def statuses(ledger):
    return {each["path"]: each["status"] for each in ledger["inputs"]}


def piped_numbers(logsmelt, *args, **options):
    return [int(row["path"][1:]) for row in logsmelt.pipe(*args, "--columns", "path", **options)]


def refused(logsmelt, *args, **options):
    """The one error of an ingest that fails."""
    message = logsmelt.run("ingest", *args, code=1, **options).stderr
    assert message.count("error: ") == 1, message
    return message


def settle():
    """A file that was written this instant is not trusted to be unchanged."""
    time.sleep(0.05)


@pytest.mark.parametrize("tool", ["bzip2", "xz"])
def test_a_compressed_log_continues_the_plain_one(logsmelt, tool):
    logsmelt.ingest(write("a.log", lines(0, 3000)))
    write("b.log", lines(3000, 4000))
    shell(f"{tool} -c a.log > packed; {tool} -c b.log >> packed; {tool} < /dev/null > empty")
    assert logsmelt.ingest("packed", "empty")["read"] == 1000
    assert stored_numbers() == list(range(4000))
    assert piped_numbers(logsmelt, stdin=Path("packed").read_bytes()) == list(range(4000))


@pytest.mark.sanitizers
def test_files_that_are_decompressed_ahead_are_stored_once_each(logsmelt):
    def packed(first, last):
        return gzip.compress(lines(first, last).encode(), compresslevel=0)  # so that it is large enough

    logsmelt.ingest(write("known.log", lines(6000, 7000)))
    for number in (0, 1, 2, 3):
        write(f"logs/{number}.gz", packed(3000 * number, 3000 * (number + 1)))
    write("logs/4.gz", packed(12_000, 15_000)[:-500])
    write("logs/5.gz", packed(11_000, 14_000))  # it begins within the one that was read before
    settle()
    assert "4.gz is cut off" in refused(logsmelt, *sorted(Path("logs").iterdir()), "--threads", 8)
    assert stored_numbers() == list(range(14_000))


@pytest.mark.parametrize("tool", ["bzip2", "xz"])
@pytest.mark.parametrize("fault", ["cut off", "damaged"])
def test_a_broken_compressed_log_stores_nothing(logsmelt, tool, fault):
    write("a.log", lines(0, 20_000))
    shell(f"{tool} -1 -c a.log > packed")
    packed = bytearray(Path("packed").read_bytes())
    packed[-500] ^= 0x55
    write("packed", packed[:-500] if fault == "cut off" else packed)
    assert f"packed is {fault}" in refused(logsmelt, "packed", write("b.log", lines(0, 1)))
    assert stored_numbers() == [0]


@pytest.mark.sanitizers
@pytest.mark.parametrize("kind", PACKERS)
def test_members_are_read_like_a_folder(logsmelt, kind):
    packed = pack(kind)
    assert piped_numbers(logsmelt, packed) == list(range(400))
    assert piped_numbers(logsmelt, stdin=packed.read_bytes()) == list(range(400))
    assert list(statuses(logsmelt.ingest(packed)).items()) == [
        ("packed/logs/access.log.10.xz", "read"),
        ("packed/logs/access.log.2.gz", "read"),
        ("packed/logs/access.log.1", "read"),
        ("packed/logs/access.log", "read"),
        ("packed/logs/error.log", "read"),
    ]
    assert logsmelt.ingest("logs")["read"] == 0
    assert stored_numbers() == list(range(400))


def test_each_line_is_stored_once_in_any_order(logsmelt):
    packed = pack("tar.gz")
    write("logs/access.log", lines(400, 410), "ab")
    write("logs/access.log.1", lines(200, 250))
    logsmelt.ingest("logs")
    assert logsmelt.ingest(packed)["read"] == 50
    assert logsmelt.ingest("-", stdin=packed.read_bytes())["read"] == 0
    assert stored_numbers() == list(range(410))


def test_a_file_that_ends_inside_a_chunk_is_compared_with_the_member(logsmelt):
    logsmelt.ingest(write("a.zip", zip_of([("access.log", lines(0, 8000))])))
    ledger = logsmelt.ingest(write("start.log", lines(0, 4000)))
    assert (ledger["read"], ledger["inputs"][0]["note"]) == (0, None)


def test_stats_gives_the_same_as_for_the_folder(logsmelt):
    assert logsmelt.json("stats", pack("zip")) == logsmelt.json("stats", "logs") != []


def test_an_unchanged_archive_is_not_unpacked_again(logsmelt):
    packed = pack("tar.gz")
    write("other.zip", zip_of([("notes.txt", "no log\n")]))
    settle()
    assert logsmelt.ingest(packed, "other.zip", "--include", "*.gz")["read"] == 100
    assert logsmelt.ingest(packed, "other.zip")["read"] == 301
    logsmelt.env["TMPDIR"] = "missing"
    assert statuses(logsmelt.ingest(packed, "other.zip")) == {
        "packed": "already stored",
        "other.zip": "passed over",
    }
    assert "TMPDIR" in refused(logsmelt, packed, "--label", "server=other")


def test_another_format_reads_a_member_that_was_passed_over(logsmelt):
    write("a.tar", tar_of([("access.log", lines(0, 2)), ("b", "1741910400 203.0.113.7 /2\n")]))
    settle()
    assert logsmelt.ingest("a.tar")["read"] == 2
    formats = ("--log-format", "combined", "--log-format", "$msec $remote_addr $request_uri")
    assert logsmelt.ingest("a.tar", *formats)["kept"] == 1


@pytest.mark.parametrize(
    ("flags", "numbers"),
    [
        ((), [0, 1, 2, 3]),
        (("--include", "a.log"), [0, 2]),
        (("--include", "*.tgz"), [0, 1, 2]),
        (("--include", "new/*"), [0, 1]),
        (("--exclude", "old"), [0, 1, 3]),
        (("--exclude", "x.tgz/new/b*"), [0, 2, 3]),
        (("--exclude", "*.tgz"), [3]),
    ],
)
def test_the_filters_reach_into_an_archive_in_a_folder(logsmelt, flags, numbers):
    members = [("./new/a.log", line("/0")), ("./new/b.log", line("/1")), ("./old/a.log", line("/2"))]
    write("in/x.tgz", tar_of(members, "w:gz"))
    write("in/z.log", line("/3"))
    assert piped_numbers(logsmelt, "in", *flags) == numbers


def test_archives_in_archives_and_archives_joined(logsmelt):
    inner = zip_of([("c.tar.bz2", tar_of([("access.log.bz2", bz2.compress(lines(0, 2).encode()))], "w:bz2"))])
    write("a.tar", tar_of([("b.zip", inner)]) + tar_of([("z.log", lines(2, 4))]))
    assert list(statuses(logsmelt.ingest("a.tar"))) == ["a.tar/b.zip/c.tar.bz2/access.log.bz2", "a.tar/z.log"]
    assert stored_numbers() == list(range(4))


def test_a_name_may_come_twice(logsmelt):
    members = [("access.log", lines(0, 2)), ("access.log", lines(0, 3)), ("access.log", lines(3, 5))]
    logsmelt.ingest(write("a.tar", tar_of(members)))
    assert stored_numbers() == list(range(5))


def test_names_make_no_files_and_links_are_not_followed(logsmelt, tmp_path):
    write("in/real.log", lines(0, 1))
    write("outside.log", line("/outside"))
    shell(
        "cd in; ln real.log second.log; ln -s $PWD/../outside.log link.log; tar cf ../a.tar real* sec* link*"
    )
    write("b.tar", tar_of([("../up.log", lines(1, 2)), (f"{tmp_path}/whole.log", lines(2, 3))]))
    seen = statuses(logsmelt.ingest("a.tar", "b.tar"))
    assert (seen["a.tar/link.log"], seen["a.tar/second.log"]) == ("passed over", "passed over")
    assert (seen["b.tar/up.log"], seen[f"b.tar{tmp_path}/whole.log"]) == ("read", "read")
    assert stored_numbers() == [0, 1, 2]
    assert not any(map(os.path.exists, ["../up.log", "up.log", "whole.log"]))


def test_zip_names_in_utf8_and_gbk(logsmelt):
    packed = zip_of([("日志.log", lines(0, 1)), ("GBKG.log", lines(1, 2)), ("坏.log", lines(2, 3))])
    packed = packed.replace(b"GBKG", "日志".encode("gbk")).replace("坏".encode(), b"\xff\xfe\xfd")
    assert {"a.zip/日志.log", r"a.zip/\xc8\xd5־.log"} < {
        name.lower() for name in statuses(logsmelt.ingest(write("a.zip", packed)))
    }
    assert stored_numbers() == [0, 1, 2]


def test_an_empty_archive_is_no_log(logsmelt):
    assert "found no access log" in refused(logsmelt, write("a.zip", zip_of([])))


TWO = [("a.log", lines(0, 2000)), ("b.log", lines(2000, 9000))]


@pytest.mark.parametrize(
    ("make", "stored"),
    [
        pytest.param(lambda: tar_of(TWO)[:-50_000], 2000, id="tar"),
        pytest.param(lambda: tar_of(TWO).partition(b"b.log")[0], 2000, id="tar, between members"),
        pytest.param(lambda: tar_of(TWO)[:300], 0, id="tar, in its first header"),
        pytest.param(lambda: tar_of(TWO, "w:gz")[:-5000], 2000, id="tar.gz"),
        pytest.param(lambda: tar_of(TWO, "w:xz")[:-1000], 2000, id="tar.xz"),
        pytest.param(lambda: zip_of(TWO)[:-5000], 2000, id="zip"),
    ],
)
def test_a_cut_archive_gives_its_whole_members_and_can_be_given_again(logsmelt, make, stored):
    write("packed", make())
    settle()
    for _ in range(2):
        assert "is cut off" in refused(logsmelt, "packed", write("c.log", line("/9000")))
    assert stored_numbers() == [*range(stored), 9000]
    logsmelt.ingest(write("packed", tar_of(TWO)))
    assert stored_numbers() == list(range(9001))


@pytest.mark.parametrize(
    ("make", "name", "stored"),
    [
        pytest.param(
            lambda: zip_of(TWO, zipfile.ZIP_STORED).replace(b"GET /1999 ", b"GET /7777 ", 1),
            "packed/a.log",
            range(2000, 9000),
            id="a zip member",
        ),
        pytest.param(
            lambda: gzip.compress(tar_of(TWO), 0).replace(b"GET /1999 ", b"GET /7777 ", 1),
            "packed",
            [],
            id="the gzip around a tar",
        ),
        pytest.param(
            lambda: tar_of(TWO).replace(b"b.log", b"x.log"), "packed", range(2000), id="a tar header"
        ),
        pytest.param(
            lambda: tar_of([("0.gz", gzip.compress(line().encode(), 0).replace(b"GET", b"PUT")), TWO[0]]),
            "packed/0.gz",
            range(2000),
            id="a gzip in a tar",
        ),
    ],
)
def test_damaged_data_is_never_stored(logsmelt, make, name, stored):
    assert f"{name} is damaged" in refused(logsmelt, write("packed", make()), write("c.log", line("/9000")))
    assert stored_numbers() == [*stored, 9000]


def test_an_encrypted_member_is_an_error(logsmelt):
    write("a.txt", lines(0, 2))
    write("b.log", lines(2, 4))
    shell("zip -q -P made-up a.zip a.txt; zip -q a.zip b.log")
    assert "a.zip/a.txt is encrypted" in refused(logsmelt, "a.zip")
    assert stored_numbers() == [2, 3]


def nested(depth):
    return zip_of([("again.zip", nested(depth - 1))]) if depth else lines(0, 2)


def large_zip():
    with (
        zipfile.ZipFile("packed", "w", zipfile.ZIP_DEFLATED) as archive,
        archive.open("a.log", "w") as member,
    ):
        for _ in range(300):
            member.write(MEGABYTE)


def many_members():
    write("packed", gzip.compress(tarfile.TarInfo("a").tobuf() * 100_001 + bytes(1024), 1))


BOMBS = {
    "bzip2": (
        lambda: write("packed", bz2.compress(line().encode()) + bz2.compress(MEGABYTE) * 9999),
        "expands",
    ),
    "zip": (large_zip, "expands"),
    "sparse": (lambda: shell("truncate -s 1T a.log; tar -Scf packed a.log; rm a.log"), "expands"),
    "gzips in a zip": (
        lambda: write("packed", zip_of([(f"{n}.gz", gzip.compress(MEGABYTE) * 100) for n in range(50)])),
        "expands",
    ),
    "depth": (lambda: write("packed", nested(4)), "nested more than 3 deep"),
    "members": (many_members, "more than 100,000 members"),
    "name": (lambda: write("packed", tar_of([("a/" * 600, line())])), "name is over"),
}


@pytest.mark.parametrize("kind", BOMBS)
def test_a_file_past_the_limits_is_refused(logsmelt, kind):
    make, message = BOMBS[kind]
    make()
    assert message in refused(logsmelt, "packed", write("b.log", lines(7, 8)))
    assert stored_numbers() == [7]


def test_the_limits_leave_room_for_logs(logsmelt):
    assert piped_numbers(logsmelt, write("three.zip", nested(3))) == [0, 1]
    write("same.tar.xz", tar_of([("a.log", line() * 50_000)], "w:xz"))
    assert logsmelt.ingest("same.tar.xz")["kept"] == 50_000


def test_gzip_has_no_limit(logsmelt):
    write("a.gz", gzip.compress(lines(0, 1).encode()) + gzip.compress(MEGABYTE) * 300)
    assert piped_numbers(logsmelt, "a.gz") == [0]


def test_redo_replaces_the_rows_of_each_member(logsmelt):
    packed = pack("tar.xz")
    logsmelt.ingest("logs")
    assert logsmelt.ingest("--redo", packed, "--ipv4-prefix", "8")["kept"] == 401
    assert logsmelt.column("SELECT client_ip FROM hits") == ["203.0.0.0"] * 400


@pytest.mark.parametrize("place", ["there", "moved", "packed later"])
def test_replay_finds_originals_in_an_archive(logsmelt, place):
    logs = [(f"{n}.log", lines(n * 2, n * 2 + 1) + line(f"/{n * 2 + 1}?" + "x" * 9000)) for n in range(3)]
    packed = write("a.tgz", tar_of([("in.zip", zip_of(logs))], "w:gz"))
    inputs = [write(name, text) for name, text in logs] if place == "packed later" else [packed]
    assert logsmelt.ingest(*inputs, "--max-record-size", "2KB")["rejected"] == 3
    if place != "there":
        shell("mkdir backup; mv a.tgz backup/b; rm -f ?.log")
    ledger = json.loads(logsmelt.run("replay", "--json", *([] if place == "there" else ["backup"])).stdout)
    assert (ledger["kept"], ledger["from_originals"]) == (3, 3)
    assert stored_numbers() == list(range(6))


@pytest.mark.sanitizers
def test_following_reads_an_archive_that_arrives_in_pieces(logsmelt):
    Path("in").mkdir()
    packed = tar_of([*TWO, ("notes.txt", "no request\n")])
    with logsmelt.following("in"):
        write("in/a.tar", packed[:-50_000])
        eventually(lambda: logsmelt.count() == 2000)
        write("in/a.tar", packed[-50_000:], "ab")
        eventually(lambda: logsmelt.count() == 9000)
        write("in/b.zip", zip_of([("b.log", lines(2000, 9001))]))
    assert stored_numbers() == list(range(9001))
    assert Path("follow.err").read_text().count("in/a.tar/notes.txt") == 1


def test_following_tells_of_a_broken_archive_once(logsmelt):
    write("in/a.zip", zip_of(TWO)[:-5000])
    with logsmelt.following("in"):
        eventually(lambda: "cut off" in Path("follow.err").read_text())
        write("in/c.log", line("/9000"))
    assert Path("follow.err").read_text().count("error: ") == 1
    assert stored_numbers() == [*range(2000), 9000]
