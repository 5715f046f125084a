"""`publish` to a folder, read by deltalake."""

import json
import os
import re
import shutil
import time
from datetime import UTC, datetime
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from deltalake import QueryBuilder
from fleet import delta_table, published_numbers
from support import MARCH_14, PATIENCE, eventually, line, lines, write

DAY = 86400
PERSON = "198.51.100.7"


def publish(logsmelt, *flags):
    return {row.pop("table"): row for row in logsmelt.json("publish", "--to", "shared", *flags)}


def refusal(logsmelt, *flags, code=1):
    return logsmelt.run("publish", "--to", "shared", *flags, code=code).stderr


def ingest(logsmelt, first, last, *flags, day=0):
    text = "".join(line(f"/{n}", at=MARCH_14 + day * DAY + n) for n in range(first, last))
    logsmelt.ingest(write(f"{first}.log", text), "--no-detect", *flags)


def publish_two_days_and_prune_the_first(logsmelt):
    ingest(logsmelt, 0, 5)
    ingest(logsmelt, 5, 10, day=1)
    publish(logsmelt)
    logsmelt.run("prune", "--before", "2025-03-15")
    publish(logsmelt)


def numbers():
    return published_numbers("shared/hits")


def data_files():
    return sorted(Path("shared/hits").glob("ym=*/*/*"))


def make_old(paths, days):
    for path in paths:
        os.utime(path, (time.time() - days * DAY,) * 2)


@pytest.mark.parametrize("flavor", ["standard", "hive2"])
def test_every_table_has_the_lakes_files_and_rows(logsmelt, flavor):
    log = line("/a?x=1", at=MARCH_14 + 5) + line("/b", at=MARCH_14 + DAY) + "not a request\n" + lines(0, 20)
    logsmelt.ingest(write("a.log", log), "--parquet", flavor)
    done = publish(logsmelt)
    for table, counts in done.items():
        assert (
            delta_table(f"shared/{table}").to_pyarrow_table().num_rows
            == counts["rows"]
            == logsmelt.count(table)
        )
    assert (done["hits"]["rows"], done["rejects"]["rows"]) == (22, 1)
    local = Path("lake/hits").glob("*/*/*")
    assert sorted(path.read_bytes() for path in data_files()) == sorted(path.read_bytes() for path in local)

    table = delta_table("shared/hits")
    assert table.count() == 22  # from the log alone
    query = "SELECT path, ts, ym, day, status FROM t WHERE ts >= '2025-03-15T00:00:00Z'"
    found = QueryBuilder().register("t", table).execute(query).read_all()
    at = datetime(2025, 3, 15, tzinfo=UTC)
    assert [found[name].to_pylist() for name in found.column_names] == [
        ["/b"],
        [at],
        ["202503"],
        ["15"],
        [200],
    ]

    assert all(counts["files_added"] == 0 for counts in publish(logsmelt).values())
    assert delta_table("shared/hits").version() == 0


def test_the_app_tables_keep_their_maps(logsmelt):
    write("uploads.log", logsmelt.run("simulate", "app", "--from", "2025-03-14", "--days", 1).stdout)
    logsmelt.ingest("uploads.log", "--preset", "app")
    publish(logsmelt, "--table", "appeventlogs")
    assert [path.name for path in Path("shared").glob("[a-z]*")] == ["appeventlogs"]
    maps = delta_table("shared/appeventlogs").to_pyarrow_table()["paramkeyvaluemap"].to_pylist()
    assert (
        sum(map(len, maps))
        == logsmelt.column("SELECT sum(cardinality(paramkeyvaluemap)) FROM appeventlogs")[0]
        > 0
    )


def test_merges_redo_and_remove_leave_each_row_once(logsmelt):
    for first in range(0, 90, 10):
        ingest(logsmelt, first, first + 10)
        publish(logsmelt)
        assert numbers() == list(range(first + 10))
    logsmelt.run("compact")
    logsmelt.ingest("0.log", "--redo", "--no-detect")
    assert publish(logsmelt, "--dry-run")["hits"] == publish(logsmelt)["hits"]
    assert numbers() == list(range(90))
    logsmelt.run("remove", "80.log")
    publish(logsmelt)
    assert numbers() == list(range(80))


def test_a_checkpoint_replaces_the_old_log(logsmelt):
    for n in range(12):
        ingest(logsmelt, n, n + 1)
        publish(logsmelt, "--table", "hits")
    log = Path("shared/hits/_delta_log")
    pointer = json.loads((log / "_last_checkpoint").read_text())
    assert pointer == {"version": 10, "size": pq.read_table(log / f"{10:020}.checkpoint.parquet").num_rows}
    make_old(log.iterdir(), days=6)
    publish(logsmelt)
    assert len(list(log.glob("*.json"))) == 12
    make_old(log.iterdir(), days=8)
    publish(logsmelt)
    assert sorted(path.name[18:] for path in log.glob("0*")) == [
        "10.checkpoint.parquet",
        "10.json",
        "11.json",
    ]
    assert numbers() == list(range(12))
    logsmelt.run("compact")
    publish(logsmelt)
    assert numbers() == list(range(12))


def test_it_goes_on_from_another_programs_checkpoint(logsmelt):
    publish_two_days_and_prune_the_first(logsmelt)
    delta_table("shared/hits").create_checkpoint()
    for commit in Path("shared/hits/_delta_log").glob("*0.json"):
        commit.unlink()
    ingest(logsmelt, 10, 15, day=1)
    logsmelt.run("compact")
    publish(logsmelt)
    assert numbers() == list(range(15))


def test_hosts_share_a_table_and_add_their_columns(logsmelt):
    ingest(logsmelt, 0, 2)
    ingest(logsmelt, 2, 4, "--lake", "other", "--label", "server=web2")
    for lake in ("lake", "other", "lake"):
        logsmelt.run("compact", "--lake", lake)
        publish(logsmelt, "--lake", lake)
    rows = delta_table("shared/hits").to_pyarrow_table().sort_by("path")
    assert rows["server"].to_pylist() == [None, None, "web2", "web2"]


def test_a_lake_that_does_not_fit_is_named(logsmelt):
    ingest(logsmelt, 0, 2)
    publish(logsmelt)
    ingest(logsmelt, 2, 4, "--lake", "east", "--tz", "Asia/Shanghai")
    assert "its days are in UTC, and the lake's in Asia/Shanghai" in refusal(logsmelt, "--lake", "east")
    assert numbers() == [0, 1]
    logsmelt.env["LOGSMELT_MASK_KEY"] = "another-key"
    ingest(logsmelt, 4, 6, "--lake", "keyed")
    assert refusal(logsmelt, "--lake", "keyed", code=0).count("another mask key") == 1

    commit = Path(f"shared/hits/_delta_log/{0:020}.json")
    commit.write_text(
        commit.read_text().replace(r"\"status\",\"type\":\"integer", r"\"status\",\"type\":\"string")
    )
    assert "its column `status` has the type string, but the lake's has integer" in refusal(logsmelt)


def test_pruned_days_stay_unless_asked(logsmelt):
    ingest(logsmelt, 0, 5)
    ingest(logsmelt, 5, 10)
    ingest(logsmelt, 10, 15, day=1)
    publish(logsmelt)
    logsmelt.run("compact")  # the files that are pruned were never published
    logsmelt.run("prune", "--before", "2025-03-15")
    ingest(logsmelt, 15, 20)  # a late log of the pruned day
    publish(logsmelt)
    assert numbers() == list(range(20))
    ingest(logsmelt, 20, 25)
    logsmelt.run("compact")
    publish(logsmelt)
    assert numbers() == list(range(25))
    assert publish(logsmelt, "--prune")["hits"]["rows"] == 15
    assert numbers() == list(range(10, 25))


def test_erase_reaches_published_days_that_the_lake_has_pruned(logsmelt):
    theirs = "".join(line(f"/{100 + day}", ip=PERSON, at=MARCH_14 + day * DAY) for day in range(3))
    logsmelt.ingest(write("a.log", lines(0, 5) + theirs + line("/5", at=MARCH_14 + 2 * DAY)))
    publish(logsmelt)
    logsmelt.run("prune", "--before", "2025-03-16")
    counts = {"hits": 1, f"file://{Path('shared').resolve()}/hits": 2}
    for flag in ("--dry-run", "--yes"):
        assert {
            row["table"]: row["rows"] for row in logsmelt.json("erase", "--person", PERSON, flag)
        } == counts
        assert numbers() == [*range(6), 100, 101, 102][: 9 if flag == "--dry-run" else 6]
    publish(logsmelt, "--vacuum-after", "0s")
    assert numbers() == list(range(6))
    stored = [pq.read_table(path, columns=["client_ip"])["client_ip"].to_pylist() for path in data_files()]
    assert sorted(map(len, stored)) == [1, 5]
    assert all(PERSON.encode() not in path.read_bytes() for path in Path("shared/hits/_delta_log").iterdir())


def test_erase_in_a_copy_or_after_forget_leaves_the_table(logsmelt):
    logsmelt.ingest(write("a.log", lines(0, 2) + line("/2", ip=PERSON)))
    publish(logsmelt)
    shutil.copytree("lake", "trial")
    assert "is left as it is" in logsmelt.run("erase", "--person", PERSON, "--yes", "--lake", "trial").stderr
    logsmelt.run("publish", "--to", "shared/", "--forget")
    logsmelt.run("erase", "--person", PERSON, "--yes")
    assert numbers() == [0, 1, 2]
    publish(logsmelt)
    assert numbers() == [0, 1]


def test_vacuum_waits_and_deletes_only_its_own(logsmelt):
    for first in (0, 5):
        ingest(logsmelt, first, first + 5)
    publish(logsmelt)
    logsmelt.run("compact")
    publish(logsmelt)
    folder = data_files()[0].parent
    names = ("1-aa-1.0123456789ab.1.parquet", "1-aa-2.0123456789ab.1.parquet", "notes.txt")
    abandoned, uploading, foreign = (write(folder / name, "x") for name in names)
    make_old(set(data_files()) - {uploading}, days=3)
    publish(logsmelt)
    assert not abandoned.exists()
    assert published_numbers("shared/hits", version=0) == list(range(10))
    publish(logsmelt, "--vacuum-after", "0s")
    assert (
        delta_table("shared/hits").metadata().configuration["delta.deletedFileRetentionDuration"]
        == "interval 0 days"
    )
    assert set(data_files()) == {uploading, foreign, *map(Path, relative_files())}
    assert numbers() == list(range(10))


def relative_files():
    return [os.path.relpath(uri.removeprefix("file://")) for uri in delta_table("shared/hits").file_uris()]


def take_over_flags(message):
    return re.search(r"--take-over \w+", message)[0].split()


def test_a_restored_lake_must_take_over(logsmelt):
    ingest(logsmelt, 0, 5)
    publish(logsmelt)
    logsmelt.run("backup", "copy")
    ingest(logsmelt, 5, 10)
    logsmelt.run("compact")
    publish(logsmelt)
    message = refusal(logsmelt, "--lake", "copy")
    assert "another copy of this lake has published since" in message
    assert numbers() == list(range(10))
    ingest(logsmelt, 5, 10, "--lake", "copy")
    publish(logsmelt, "--lake", "copy", *take_over_flags(message))
    publish(logsmelt, "--lake", "copy")
    assert numbers() == list(range(10))
    assert "another copy of this lake has published since" in refusal(logsmelt)


def test_a_follower_keeps_its_id_and_ends_if_the_lake_is_replaced(logsmelt):
    logsmelt.ingest(write("empty/a.log", ""), code=None)
    errors = Path("publish.err")
    command = ("publish", "--to", "shared", "--follow", "--interval", "20ms")
    with errors.open("wb") as err, logsmelt.start(*command, stderr=err) as follower:
        try:
            eventually(lambda: "waiting for it" in errors.read_text())
            ingest(logsmelt, 0, 5)
            eventually(Path(f"shared/hits/_delta_log/{0:020}.json").exists)
            assert publish(logsmelt)["hits"]["files_added"] == 0
            Path("lake").rename("old")
            assert follower.wait(timeout=PATIENCE) == 1
        finally:
            follower.kill()
    assert "removed or replaced" in errors.read_text()


def test_a_rebuilt_catalog_neither_doubles_nor_drops_pruned_days(logsmelt):
    publish_two_days_and_prune_the_first(logsmelt)
    Path("lake/_logsmelt/catalog.db").unlink()
    logsmelt.run("repair")
    message = refusal(logsmelt)
    assert "another lake has published this lake's files" in message
    publish(logsmelt, *take_over_flags(message))
    ingest(logsmelt, 10, 15, day=1)
    logsmelt.run("compact")
    publish(logsmelt)
    assert numbers() == list(range(15))


def test_another_program_may_rewrite_only_pruned_days(logsmelt):
    for first in range(0, 20, 5):
        ingest(logsmelt, first, first + 5, day=first // 10)
    publish(logsmelt)
    logsmelt.run("prune", "--before", "2025-03-15")
    publish(logsmelt)
    delta_table("shared/hits").optimize.compact(partition_filters=[("day", "=", "14")])
    publish(logsmelt)
    assert numbers() == list(range(20))
    before = delta_table("shared/hits").version()
    delta_table("shared/hits").optimize.compact()
    assert "such as OPTIMIZE or DELETE" in refusal(logsmelt)
    delta_table("shared/hits").restore(before)
    publish(logsmelt)
    assert numbers() == list(range(20))


def test_a_table_that_needs_more_than_logsmelt_writes_is_refused(logsmelt):
    ingest(logsmelt, 0, 5)
    publish(logsmelt)
    delta_table("shared/hits").alter.add_constraint({"known": "status > 0"})
    assert "it needs Delta's writer version 3" in refusal(logsmelt)


def test_damage_is_not_published(logsmelt):
    ingest(logsmelt, 0, 5)
    publish(logsmelt)
    stored = set(Path("lake/hits").glob("*/*/*"))
    for first in (5, 10):
        ingest(logsmelt, first, first + 5, day=1)
        publish(logsmelt)
    Path(f"shared/hits/_delta_log/{1:020}.json").unlink()
    assert "the table's log has a gap" in refusal(logsmelt)

    shutil.rmtree("shared")
    file = stored.pop()
    file.write_bytes(file.read_bytes().replace(b"PAR1", b"PAR2", 1))
    assert "logsmelt repair" in refusal(logsmelt)
    assert not Path("shared/hits/_delta_log").exists()


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("--to", "lake/out"), "its own folder"),
        (("--to", "oss://bucket/web"), "name the service with --endpoint"),
        (("--to", "ftp://user:secret@host/web"), "does not know ftp://"),
        (("--to", "s3://key:secret@bucket/web"), "a bucket's name must follow"),
        (("--to", "s3://bucket/web", "--endpoint", "http://127.0.0.1:1"), "there are no keys"),
        (("--to", "file://shared"), "three slashes"),
        (("--to", "shared", "--table", "hit"), "did you mean `hits`"),
        (("--to", "shared", "--take-over", "web1"), "12 hexadecimal digits"),
        (("--to", "shared", "--forget"), "has not been published there"),
    ],
)
def test_mistakes(logsmelt, flags, message):
    ingest(logsmelt, 0, 1)
    stderr = logsmelt.run("publish", *flags, code=2).stderr
    assert message in stderr
    assert "secret" not in stderr


def test_ddl_knows_where_the_lake_is_published(logsmelt):
    ingest(logsmelt, 0, 1)
    publish(logsmelt)
    expected = (
        f"CREATE TABLE IF NOT EXISTS `hits` USING DELTA\nLOCATION 'file://{Path('shared').resolve()}/hits';"
    )
    for flags in (["--delta"], ["--location", "shared/"]):
        assert expected in logsmelt.run("ddl", "--dialect", "spark", *flags).stdout
    assert "DELTA" not in logsmelt.run("ddl", "--dialect", "spark").stdout
    assert (
        "would double rows" in logsmelt.run("ddl", "--dialect", "hive", "--location", "shared", code=2).stderr
    )
