"""How each program runs the two jobs on access.log. Their SQL and scripts are in peers/."""

import json
import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from measure import PEERS, Run, run

ZONE = "Asia/Shanghai"
SPARK_SETTINGS = {
    "spark.sql.maxConcurrentOutputFileWriters": 8,  # otherwise it sorts the rows by day first
    "spark.sql.session.timeZone": ZONE,
    "spark.sql.parquet.outputTimestampType": "TIMESTAMP_MILLIS",
    "spark.sql.parquet.compression.codec": "zstd",
    "spark.hadoop.parquet.compression.codec.zstd.level": 1,
}
# The panels that GoAccess does not need in order to count visitors by day and by address.
IDLE_PANELS = (
    "REQUESTS REQUESTS_STATIC NOT_FOUND OS BROWSERS VISIT_TIMES VIRTUAL_HOSTS REFERRERS REFERRING_SITES "
    "KEYPHRASES STATUS_CODES REMOTE_USER CACHE_STATUS GEO_LOCATION ASN MIME_TYPE TLS_TYPE"
)


@dataclass
class Contender:
    name: str
    count: Callable[[], Run] | None  # prints the eight values of `kpi`, or the number of lines
    lake: Callable[[], Run] | None = None  # writes to the folder `peer`


def fresh_lake(contender: Contender) -> Run:
    assert contender.lake
    shutil.rmtree("peer", ignore_errors=True)
    return contender.lake()


def lake_megabytes() -> float:
    return sum(file.stat().st_size for file in Path("peer").rglob("*.parquet")) / 2**20


def sql_of(peer: str, script: str) -> str:
    return (PEERS / peer / f"{script}.sql").read_text()


def logsmelt(binary: str, threads: int, log: str = "access.log") -> Contender:
    flags = (log, "--tz", ZONE, "--threads", str(threads))

    def count() -> Run:
        done = run(binary, "stats", *flags, "--report", "kpi", "--day", "2025-03-15", "--format", "json")
        keys = ("pv", "uv", "spider_pv", "spider_uv")
        return replace(done, output=str([row[key] for row in json.loads(done.output) for key in keys]))

    return Contender("logsmelt", count, lambda: run(binary, "ingest", *flags, "--lake", "peer"))


def without_detection(binary: str, threads: int, log: str = "access.log") -> Contender:
    flags = (log, "--tz", ZONE, "--threads", str(threads), "--lake", "peer", "--no-detect")
    return Contender("logsmelt, with `--no-detect`", None, lambda: run(binary, "ingest", *flags))


def with_first_report(binary: str, threads: int) -> Contender:
    def both() -> Run:
        stored = fresh_lake(logsmelt(binary, threads))
        asked = run(binary, "report", "overview", "--lake", "peer", "--threads", str(threads))
        return Run(stored.seconds + asked.seconds, max(stored.megabytes, asked.megabytes), asked.output)

    return Contender("logsmelt, and then its first `report overview`", None, both)


def duckdb(threads: int, log: str = "access.log") -> Contender:
    def job(script: str) -> Run:
        sql = f"SET threads = {threads};\n{sql_of('duckdb', 'requests')}{sql_of('duckdb', script)}"
        return run("duckdb", "-csv", "-noheader", "-c", sql.replace("access.log", log))

    return Contender("DuckDB", lambda: job("kpi"), lambda: job("ingest"))


def clickhouse(threads: int) -> Contender:
    def job(script: str) -> Run:
        sql = (
            f"SET max_threads = {threads};\n{sql_of('clickhouse', 'requests')}{sql_of('clickhouse', script)}"
        )
        return run(sys.executable, PEERS / "clickhouse/query.py", sql)

    return Contender("ClickHouse", lambda: job("kpi"), lambda: job("ingest"))


def spark(threads: int) -> Contender:
    settings = SPARK_SETTINGS | {
        "spark.driver.host": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.sql.catalogImplementation": "in-memory",
        "spark.sql.shuffle.partitions": threads,
    }
    flags = ["--master", f"local[{threads}]", "--driver-memory", "2g"]
    flags += [word for key, value in settings.items() for word in ("--conf", f"{key}={value}")]

    def job(sql: str) -> Run:
        return run("spark-sql", "--silent", *flags, "-e", sql_of("spark", "requests") + sql)

    table = (
        f"CREATE TABLE hits USING parquet PARTITIONED BY (ym, day) LOCATION '{Path('peer').resolve()}' AS\n"
    )
    return Contender(
        "Spark", lambda: job(sql_of("spark", "kpi")), lambda: job(table + sql_of("spark", "ingest"))
    )


def goaccess() -> Contender:
    def count() -> Run:
        idle = [f"--ignore-panel={panel}" for panel in IDLE_PANELS.split()]
        done = run("goaccess", "access.log", "--log-format=COMBINED", "--no-progress", "-o", "json", *idle)
        return replace(done, output=str(json.loads(done.output)["general"]["valid_requests"]))

    return Contender("GoAccess", count)


def contenders(binary: str, threads: int) -> list[Contender]:
    return [
        logsmelt(binary, threads),
        without_detection(binary, threads),
        with_first_report(binary, threads),
        duckdb(threads),
        clickhouse(threads),
        spark(threads),
        goaccess(),
        Contender("awk", lambda: run("mawk", "-f", PEERS / "kpi.awk", "access.log")),
        Contender("wc -l", lambda: run("wc", "-l", "access.log")),
    ]
