"""Fails each of a command's file operations in turn."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from fault_runs import list_faults, run_faulty
from support import MARCH_14, duckdb_shell, line, lines, write

ODD_FORMAT = "odd $msec $remote_addr $uri"
COMMANDS = {
    "first ingest": ["ingest", "a.log", "--no-detect"],
    "ingest and merge": ["ingest", "more.log", "--no-detect"],
    "ingest many files": ["ingest", "many", "--no-detect", "--no-merge"],
    "redo": ["ingest", "--redo", "a.log", "--ipv4-prefix", "8"],
    "remove": ["remove", "a.log"],
    "redo an edited log": ["ingest", "--redo", "a.log", "--no-detect"],
    "replay": ["replay", "--log-format", ODD_FORMAT, "--config", "off.toml"],
    "relocate": ["relocate", "--geo", "builtin", "--lang", "zh-CN", "--to", "2025-03-14"],
    "detect": ["detect", "--config", "all.toml"],
    "compact": ["compact"],
    "erase": ["erase", "--where", "client_ip IN ('8.8.8.8', '1.1.1.1')", "--yes"],
    "prune": ["prune", "--before", "2025-03-15"],
}


def prepare(logsmelt, name):
    """Leaves in `before` the lake that the command starts from."""
    write(
        "a.log",
        line("/a", "8.8.8.8") + f"odd {MARCH_14}.000 1.1.1.1 /odd\n" + line("/b", at=MARCH_14 + 86400),
    )
    write("off.toml", "detect.enabled = false")
    write("all.toml", "[detect.flows.all]\nthreshold = 50\nrules.requests.above = 0")
    if name == "first ingest":
        return
    logsmelt.ingest("a.log", write("b.log", lines(0, 3)), "--lake", "before")
    if name == "detect":  # with verdicts to keep, and others to replace
        logsmelt.run("detect", "--again", "--config", "all.toml", "--lake", "before")
        logsmelt.ingest(write("c.log", lines(5, 6)), "--no-detect", "--lake", "before")
    if name == "redo an edited log":
        logsmelt.ingest(write("a.log", lines(30, 50), "ab"), "--lake", "before")
        write("a.log", Path("a.log").read_text().replace(lines(40, 41), ""))
    if name in ("redo", "redo an edited log", "remove"):
        logsmelt.run("compact", "--lake", "before")
    if name == "ingest many files":
        for n in range(10, 31):
            write(f"many/{n}.log", lines(n, n + 1))
    if name == "ingest and merge":
        logsmelt.ingest(*(write(f"{n}.log", lines(n, n + 1)) for n in range(10, 15)), "--lake", "before")
        write("more.log", lines(20, 22))


def contents(lakes):
    """Each lake's rows as the DuckDB shell reads them, knowing nothing of the catalog."""
    found = {lake: [] for lake in lakes}
    for table, columns in (
        ("hits", "* EXCLUDE file"),
        ("verdicts", "'ts|requests'"),
        ("rejects", "'position|record'"),
    ):
        files = [str(file) for lake in lakes for file in Path(lake, table).glob("*/*/*")]
        if not files:
            continue
        script = write(
            "query.sql",
            f"""
            SELECT split_part(file, '/', 1) AS lake, struct_pack(*COLUMNS({columns}))::VARCHAR AS row
            FROM read_parquet({files}, filename = 'file', union_by_name = true) ORDER BY ALL""",
        )
        for row in duckdb_shell(f".read {script}"):
            found[row["lake"]].append(row["row"])
    return found


@pytest.mark.parametrize("name", COMMANDS)
def test_every_recovery_equals_an_uninterrupted_run(logsmelt, name):
    prepare(logsmelt, name)

    def strike(fault):
        lake = "{}-{}".format(*fault)
        if Path("before").exists():
            shutil.copytree("before", lake)
        return lake, run_faulty(logsmelt, [*COMMANDS[name], "--lake", lake], fault, lake)

    def strike_and_recover(fault):
        lake, done = strike(fault)
        recovery = logsmelt.run("verify", "--lake", lake, code=None)
        assert recovery.returncode == 0 or (name == "first ingest" and "no lake" in recovery.stderr), recovery
        return lake, done.returncode == 0 or fault == faults[-1]

    def check_redo(lake, is_erased):
        ledger = logsmelt.ingest("--redo", "a.log", "--dry-run", "--lake", lake)
        assert ledger["filtered"] == (2 if is_erased else 0), lake

    whole, done = strike(("none", 0))
    faults = list_faults(done)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        succeeded = dict(pool.map(strike_and_recover, faults))
        rows = contents(["before", whole, *succeeded])
        unfinished = [rows["before"]]
        if name == "prune":  # the rejects go in a second commit, when the first has made room
            unfinished.append([row for row in rows["before"] if row in rows[whole] or "'record'" in row])
        for lake, has_succeeded in succeeded.items():
            assert rows[lake] == rows[whole] or (rows[lake] in unfinished and not has_succeeded), lake
        if name == "erase":  # one that did not commit must not take effect later
            list(pool.map(check_redo, succeeded, (rows[lake] == rows[whole] for lake in succeeded)))
        # Whether or not it took effect, doing it again is safe.
        code = None if name == "remove" else 0  # the log may be gone
        list(pool.map(lambda lake: logsmelt.run(*COMMANDS[name], "--lake", lake, code=code), succeeded))

    rows = contents(["before", whole, *succeeded])
    assert rows[whole]
    assert (rows["before"] == rows[whole]) == (name == "compact")
    for lake in succeeded:
        assert rows[lake] == rows[whole], lake
        assert not list(Path(lake, "_logsmelt/staging").iterdir()), lake
