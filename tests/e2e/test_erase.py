import json
import os
import pty
import sqlite3
import subprocess
import tarfile
from contextlib import closing
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from support import MARCH_14, ROOT, TOKEN, eventually, line, write
from uploads import SENT, batch, upload

HER, NEIGHBOUR = "1.2.3.4", "1.2.3.45"
BY_ADDRESS = ("--where", f"client_ip = '{HER}'")
FLAG_ALL = "[detect.flows.all]\nthreshold = 50\nrules.requests.above = 0\n"
ODD_FORMAT = "odd $msec $remote_addr $uri"


def erase(logsmelt, *args):
    return {row["table"]: row["rows"] for row in logsmelt.json("erase", *args)}


def paths(logsmelt):
    return logsmelt.column("SELECT path FROM hits ORDER BY path")


def holders(value):
    """The files under the lake that have the value, in their bytes or in their decoded columns."""

    def has_it(file):
        if value.encode() in file.read_bytes():
            return True
        is_parquet = file.read_bytes().startswith(b"PAR1")
        return is_parquet and value in str(pq.ParquetFile(file).read().to_pydict())

    return [str(file) for file in Path("lake").rglob("*") if file.is_file() and has_it(file)]


def ledger(logsmelt):
    query = (
        "SELECT coalesce(cause, outcome) AS name, sum(records)::INT AS n FROM ledger GROUP BY 1 HAVING n <> 0"
    )
    return {row["name"]: row["n"] for row in logsmelt.json("sql", query)}


def error_line(ip):
    return f'2025/03/14 00:00:00 [error] 7#7: *1 open() failed, client: {ip}, request: "GET /e HTTP/1.1"\n'


def launch(device, ip="114.114.114.114", **members):
    return upload(batch(device, startupLogs=[{"createdAtMs": SENT}], **members), ip=ip)


def site_log(ip):
    return line(f"/{ip.count('5')}", ip) + f"odd {MARCH_14}.000 {ip} /odd\n"


def test_an_address_goes_from_every_table_and_its_neighbour_stays(logsmelt):
    chrome = line("/version", "9.9.9.9", agent=f"Mozilla/5.0 Chrome/{HER}")
    asked = line(f"/asked?from=%5B{HER}%3A80%5D", "9.9.9.9")
    write("a.log", site_log(HER) + site_log(NEIGHBOUR) + chrome + asked + line("/11", "11.2.3.4"))
    write("error.log", error_line(HER) + error_line(NEIGHBOUR))
    logsmelt.ingest("a.log", "error.log", "--config", write("all.toml", FLAG_ALL))
    write("app.log", launch("d1", HER) + launch("d2", NEIGHBOUR, appVersion=HER))
    logsmelt.ingest("app.log", "--preset", "app")
    counts = {"hits": 2, "error_log": 1, "rejects": 1, "verdicts": 1, "raw_logs": 1, "appstartuplogs": 1}

    assert erase(logsmelt, *BY_ADDRESS, "--dry-run") == counts
    assert erase(logsmelt, "--where", f"ipaddress IN ('{HER}')", "--dry-run") == counts
    assert erase(logsmelt, "--person", f"::ffff:{HER}", "--dry-run") == counts
    assert "add --yes" in logsmelt.run("erase", *BY_ADDRESS, code=2).stderr
    assert erase(logsmelt, *BY_ADDRESS, "--yes") == counts

    assert paths(logsmelt) == ["/1", "/11", "/version"]
    assert logsmelt.column("SELECT client_ip FROM error_log") == [NEIGHBOUR]
    assert logsmelt.column("SELECT clientip FROM raw_logs") == [NEIGHBOUR]
    assert logsmelt.column("SELECT record FROM rejects") == [f"odd {MARCH_14}.000 {NEIGHBOUR} /odd"]
    assert ledger(logsmelt) == {"kept": 5, "erased": 5, "format_mismatch": 1}
    assert erase(logsmelt, *BY_ADDRESS, "--yes") == {}
    logsmelt.run("verify")


def test_the_value_is_nowhere_under_the_lake(logsmelt):
    her = "2001:db8::77"
    denied = write("deny.toml", f'detect.deny = ["{her}"]\n')
    others = "".join(line(f"/{n % 7}", at=MARCH_14 + n) for n in range(20_000))
    write("a.log", others + line("/hers", her) + line("/next", at=MARCH_14 + 86400))
    logsmelt.ingest("a.log", "--config", denied, "--no-merge")
    logsmelt.ingest("-", "--config", denied, stdin=line("/more") * 9 + "junk [2001:DB8:0::77]:443\n")
    logsmelt.run("sql", "SELECT count(*) FROM visits")
    write("lake/_logsmelt/streams/1-1.json", json.dumps({"error": f"bad line from {her}"}))
    stale = write("lake/_logsmelt/summaries/hits/ym=202503/day=15/0.clients.old", her)
    with closing(sqlite3.connect("lake/_logsmelt/catalog.db")) as catalog:
        catalog.executescript(
            f"PRAGMA secure_delete = off; INSERT INTO settings VALUES ('old', '{f'{her} ' * 9000}');"
            "DELETE FROM settings WHERE key = 'old'"
        )
    assert {Path(name).suffix for name in holders(her)} == {".parquet", ".cache", ".db", ".json", ".old"}

    write("lake/_lost+found/x", "")
    Path("lake.spool").mkdir()
    said = logsmelt.run("erase", "--where", f"client_ip = '{her}'", "--yes").stderr
    assert (holders(her), stale.exists(), logsmelt.count("rejects")) == ([], False, 0)
    assert all(place in said for place in ("source logs", "backups", "lake.spool", "lake/_lost+found"))
    assert logsmelt.json("report", "rules")


def test_a_logs_name_that_has_the_value_is_reported(logsmelt):
    logsmelt.ingest(write(f"{HER}.log", line(ip=HER)))
    assert "a log's name" in logsmelt.run("erase", *BY_ADDRESS, "--yes").stderr


def test_erased_rows_stay_gone_and_new_ones_are_stored(logsmelt):
    logsmelt.ingest(write("a.log", site_log(HER) + site_log(NEIGHBOUR) + line("/last")))
    erase(logsmelt, *BY_ADDRESS, "--yes")
    assert logsmelt.ingest("a.log")["read"] == 0
    again = logsmelt.ingest("--redo", "a.log")
    assert (again["filtered_by"], again["rejected"]) == ({"erased": 2}, 1)
    assert ledger(logsmelt) == {"kept": 2, "erased": 2, "format_mismatch": 1}
    # Other settings change the address, and turn the reject into a request.
    formats = ("--log-format", "combined", "--log-format", ODD_FORMAT)
    assert logsmelt.ingest("--redo", "a.log", "--ipv4-prefix", 24, *formats)["filtered_by"] == {"erased": 2}
    assert paths(logsmelt) == ["/1", "/last", "/odd"]

    write("a.log", line("/new", HER, at=MARCH_14 + 1), "ab")
    assert logsmelt.ingest("a.log")["kept"] == 1

    (hashes,) = Path("lake/_logsmelt/erased").iterdir()
    hashes.write_bytes(hashes.read_bytes()[:-8])
    assert "is damaged" in logsmelt.run("ingest", "--redo", "a.log", code=1).stderr


def test_erased_rows_stay_gone_from_a_backup_whose_catalog_is_rebuilt(logsmelt):
    logsmelt.ingest(write("a.log", site_log(HER) + site_log(NEIGHBOUR) + line("/last")), "--lake", "first")
    logsmelt.run("backup", "lake", "--lake", "first")
    erase(logsmelt, *BY_ADDRESS, "--yes", "--lake", "first")
    logsmelt.run("backup", "lake", "--lake", "first")
    Path("lake/_logsmelt/catalog.db").unlink()
    logsmelt.run("repair")
    assert erase(logsmelt, "--where", "path = '/last'", "--yes") == {"hits": 1}
    logsmelt.ingest("a.log")
    assert (paths(logsmelt), logsmelt.count("rejects")) == (["/1"], 1)
    assert min(ledger(logsmelt).values()) > 0


def test_detection_does_not_bring_back_a_verdict(logsmelt):
    config = ("--config", write("all.toml", FLAG_ALL))
    logsmelt.ingest(write("a.log", line(ip=HER) + line(ip=NEIGHBOUR)), *config)
    done = logsmelt.run("erase", *BY_ADDRESS, "--table", "verdicts", "--yes")
    assert "have the value too: hits 1" in done.stderr
    logsmelt.run("detect", "--again", *config)
    assert (logsmelt.column("SELECT client_ip FROM verdicts"), logsmelt.count()) == ([NEIGHBOUR], 2)


def test_a_running_follower_learns_of_an_erasure(logsmelt):
    write("logs/a.log", line("/hers", HER))
    with logsmelt.following("logs") as follower:
        eventually(lambda: logsmelt.count() == 1)
        assert erase(logsmelt, *BY_ADDRESS, "--yes") == {"hits": 1}
        write("logs/b.log", line("/first") + line("/hers", HER))
        eventually(lambda: logsmelt.count() > 0)
    assert (paths(logsmelt), follower.ledger["filtered_by"]) == (["/first"], {"erased": 1})


@pytest.mark.parametrize("mode", ["hmac", "md5", "off"])
def test_a_phone_number_or_e_mail_address_is_given_in_the_clear(logsmelt, mode):
    # These differ only in their queries.
    requests = [f"/u?{query}" for query in ("tel=13800000000", "tel=13900000000", "to=li%40example.com")]
    text = "".join(map(line, requests)) + line("/r", referer="https://a.example/?p=13800000000")
    logsmelt.ingest(write("a.log", text + "cut 13800000000\n"), "--mask", mode)
    assert erase(logsmelt, "--where", "query NOT LIKE '%13800000000%'", "--dry-run") == {"hits": 2}
    assert erase(logsmelt, "--where", "query LIKE '%13800000000%'", "--yes") == {"hits": 2, "rejects": 1}
    assert erase(logsmelt, "--person", "li@example.com", "--yes") == {"hits": 1}
    assert holders(TOKEN) == holders("13800000000") == []
    assert logsmelt.ingest("--redo", "a.log", "--mask", mode)["filtered_by"] == {"erased": 4}
    assert logsmelt.count() == 1


def test_a_wrong_or_missing_key_is_an_error(logsmelt):
    logsmelt.ingest("-", stdin=line("/u?tel=13800000000", HER))
    phone = ("--person", "13800000000", "--yes")
    logsmelt.env["LOGSMELT_MASK_KEY"] = "another"
    assert "another key" in logsmelt.run("erase", *phone, code=2).stderr
    logsmelt.ingest("-", "--accept-new-key", stdin=line())
    del logsmelt.env["LOGSMELT_MASK_KEY"]
    assert "no mask key" in logsmelt.run("erase", *phone, code=2).stderr
    assert erase(logsmelt, *BY_ADDRESS, "--dry-run") == {"hits": 1}
    earlier = ("--mask-key-file", write("old.key", "example-key"), "--earlier-key")
    assert erase(logsmelt, *phone, *earlier) == {"hits": 1}


def test_a_device_goes_from_the_uploads_too(logsmelt):
    devices = ["7", "77", "a1b2c3d4", "a1b2c3d4-2"]
    text = "".join(launch(device, brand="7") for device in devices) + launch("7", appId="other")
    logsmelt.ingest(write("app.log", text + upload('{"deviceId": "7", "cut')), "--preset", "app")
    one = {"raw_logs": 1, "appstartuplogs": 1}
    assert erase(logsmelt, "--where", "deviceid = '7' AND appid = 'other'", "--yes") == one
    assert erase(logsmelt, "--where", "deviceid = '7'", "--yes") == {**one, "rejects": 1}
    assert erase(logsmelt, "--person", "a1b2c3d4", "--yes") == one
    assert logsmelt.ingest("--redo", "app.log", "--preset", "app")["filtered_by"] == {"erased": 4}
    assert logsmelt.column("SELECT deviceid FROM appstartuplogs ORDER BY 1") == ["77", "a1b2c3d4-2"]
    assert logsmelt.column("SELECT json->>'deviceId' FROM raw_logs ORDER BY 1") == ["77", "a1b2c3d4-2"]


def test_a_condition_is_never_widened_to_other_rows(logsmelt):
    later = line("/later", HER, at=MARCH_14 + 86400, status=404)
    logsmelt.ingest(write("a.log", site_log(HER) + site_log(NEIGHBOUR) + later))
    for where, counts in {
        f"client_ip = '{HER}' AND date BETWEEN '2025-03-01' AND '2025-03-14'": {"hits": 1, "rejects": 1},
        f"(status = 404 or false) and /* and */ (hits.client_ip = '{HER}') -- or true": {"hits": 1},
        f"client_ip <> '{HER}'": {"hits": 1},
        f"NOT (client_ip = '{HER}' OR status = 500)": {"hits": 1},
        "referer IS NULL": {"hits": 3},
        "CASE WHEN status = 404 AND bytes > 0 THEN true END": {"hits": 1},
        "client_ip IN (SELECT client_ip FROM hits WHERE status = 404 AND path <> 'a OR b')": {"hits": 2},
    }.items():
        assert erase(logsmelt, "--where", where, "--dry-run") == counts, where


def test_mistakes_erase_nothing(logsmelt):
    logsmelt.ingest("-", stdin=line(ip=HER))
    for args, message in [
        ((), "needs --where"),
        (("--where", " "), "is empty"),
        (("--where", f"clientip_ = '{HER}' OR true"), "clientip_"),
        (("--where", "client_ip = "), "Parser Error"),
        (("--where", "true; DROP VIEW hits"), "only one SELECT"),
        (("--where", "path IN (FROM read_csv('a.log'))"), "disabled"),
        (("--where", "true", "--table", "hit"), "did you mean `hits`"),
        (("--person", "1"), "too short"),
    ]:
        assert message in logsmelt.run("erase", *args, "--yes", code=2).stderr
    assert (logsmelt.count(), Path("lake/_logsmelt/erased").exists()) == (1, False)


@pytest.mark.parametrize(("answer", "code", "left"), [("y", 0, 0), ("", 1, 1)])
def test_it_asks_on_a_terminal(logsmelt, answer, code, left):
    logsmelt.ingest("-", stdin=line(ip=HER))
    keyboard, terminal = pty.openpty()
    os.write(keyboard, f"{answer}\n".encode())
    with logsmelt.start("erase", *BY_ADDRESS, stdin=terminal, stderr=subprocess.PIPE) as process:
        assert b"Erase 1 row for good?" in process.communicate(timeout=120)[1]
    os.close(keyboard)
    os.close(terminal)
    assert (process.returncode, logsmelt.count()) == (code, left)


def test_a_released_lake_can_be_erased(logsmelt):
    with tarfile.open(ROOT / "tests/stored/version-1.tar.gz") as archive:
        archive.extractall(filter="data")
    assert erase(logsmelt, "--person", "13800000000", "--yes")["hits"] == 1
    assert logsmelt.ingest("--redo", "access.log")["filtered_by"] == {"erased": 1}
    assert holders(TOKEN) == []
