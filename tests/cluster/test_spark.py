"""logsmelt.spark on two executors, against the command."""

import gzip
import json
import os
import shutil
from pathlib import Path

import pyarrow as pa
import pyarrow.dataset
import pytest
from as_json import less, rows_of
from kafka_broker import KafkaBroker
from logsmelt import Geo, Pipeline, UsageError
from logsmelt.spark import SparkPipeline, register_ip_parse
from reader import Reader
from support import TOKEN, eventually, line, lines, write

DAYS = ("--from", "2025-02-28", "--to", "2025-03-01", "--tz", "Asia/Shanghai")
LIBRARY = "start,end,country,province\n1.0.1.0,1.0.1.255,中国,福建\n1.0.2.0,127.0.0.0,中国,\n"
PLACED = ("rejected_at", "source", "position")


def unordered(rows):
    assert rows
    return sorted(json.dumps(row, sort_keys=True) for row in rows)


def flume_folders(text, files):
    """Deals the lines out to YYYYMM/DD/HHMM/events-*, of which every other one is compressed."""
    each = text.encode().splitlines(keepends=True)
    for number in range(files):
        name, content = (
            f"flume/202503/0{1 + number % 2}/10{number:02}/events-.{number}",
            b"".join(each[number::files]),
        )
        write(*((name + ".gz", gzip.compress(content)) if number % 2 else (name, content)))


def read_back(folder):
    days = pyarrow.dataset.partitioning(pa.schema({"ym": pa.string(), "day": pa.string()}), flavor="hive")
    return pyarrow.dataset.dataset(folder, partitioning=days).to_table()


def test_flume_folders_on_hdfs_become_the_commands_rows(logsmelt, spark, hdfs):
    flume_folders(logsmelt.run("simulate", "web", "--visits", 150, *DAYS).stdout, 6)
    write(
        "flume/202503/01/1100/events-.1", line("/?tel=13800000000").encode() * 20 + b"caf\xe9 13800000000\n"
    )
    # Other formats, which share a task with their neighbours.
    write("flume/202503/01/1101/events-.1", lines(0, 30).replace("\n", ' "-"\n'))
    write(
        "flume/202503/01/1102/events-.1",
        "#Fields: date time c-ip sc-status\n" + "2025-03-14 00:00:00 1.0.1.1 200\n" * 700,
    )
    write("site/geo.csv", LIBRARY)
    write("site/key", "example-key")
    flags = ("--geo", "site/geo.csv", "--geo", "builtin", "--label", "site=shop")
    hits, rejects = (logsmelt.pipe("flume", *flags, "--table", table) for table in ("hits", "rejects"))
    logsmelt.ingest("flume", *flags, "--tz", "Asia/Shanghai", "--no-detect")
    hdfs.put(Path("flume").resolve(), "/web")

    pipeline = Pipeline(geo=["site/geo.csv", "builtin"], label={"site": "shop"}, mask_key_file="site/key")
    shutil.rmtree("site")  # executors on other machines could not read it
    smelter = SparkPipeline(spark, pipeline)
    raw = spark.read.text(f"{hdfs.url}/web/*/*/*/events-*")
    smelter.table(raw, days_in="Asia/Shanghai").write.partitionBy("ym", "day").parquet(f"{hdfs.url}/hits")

    hdfs.get("/hits", Path("hits").resolve())
    days = [
        sorted(str(day.relative_to(root)) for day in root.glob("*/*"))
        for root in (Path("hits"), Path("lake/hits"))
    ]
    assert days[0] == days[1]
    assert "ym=202503/day=01" in days[0]
    stored = read_back("hits")
    stored = stored.set_column(0, "ts", stored["ts"].cast(pa.timestamp("ms", "UTC")))  # INT96 has no zone
    # In Python, an on-demand column is there only if it is asked for.
    assert unordered(rows_of(stored, without=("ym", "day"))) == unordered(less(hits, "bot_category"))
    assert {"福建", f"tel={TOKEN}"} <= {*stored["province"].to_pylist(), *stored["query"].to_pylist()}

    found = rows_of(smelter.table(raw, "rejects").toArrow())
    assert unordered(less(found, *PLACED)) == unordered(less(rejects, *PLACED))
    assert [(row["source"], row["position"]) for row in found] == [
        (f"{hdfs.url}/web/202503/01/1100/events-.1", None)
    ]


def test_a_phones_batch_becomes_every_table(logsmelt, spark, hdfs):
    flume_folders(logsmelt.run("simulate", "app", "--devices", 150, *DAYS).stdout + "junk\n", 2)
    hdfs.put(Path("flume").resolve(), "/app")
    pipeline = Pipeline("app", mask_key="example-key")
    smelter = SparkPipeline(spark, pipeline)
    raw = spark.read.text(f"{hdfs.url}/app", recursiveFileLookup=True)
    for table in pipeline.schemas:
        printed = logsmelt.pipe("flume", "--preset", "app", "--table", table)
        assert unordered(less(rows_of(smelter.table(raw, table).toArrow()), *PLACED)) == unordered(
            less(printed, *PLACED)
        )


def test_each_worker_of_two_executors_compiles_the_pipeline_once(spark):
    shipped = SparkPipeline(spark, Pipeline(mask="off"))._broadcast

    def use(batches):
        list(batches)
        pipeline = shipped.get()
        pipeline.uses = getattr(pipeline, "uses", 0) + 1
        yield pa.record_batch({"executor": [os.getppid()], "worker": [os.getpid()], "uses": [pipeline.uses]})

    tasks = (
        spark.range(12, numPartitions=12).mapInArrow(use, "executor long, worker long, uses long").collect()
    )
    assert len({task.executor for task in tasks}) == 2
    assert sum(task.uses == 1 for task in tasks) == len({task.worker for task in tasks}) < 12


def test_ip_parse_is_a_sql_function(logsmelt, spark):
    register_ip_parse(spark, Geo(write("geo.csv", LIBRARY)))
    register_ip_parse(spark, name="ip_country")
    Path("geo.csv").unlink()
    addresses = "VALUES (1, ' 1.0.1.1'), (2, '8.8.8.8'), (3, '240e::1'), (4, '1.0.1'), (5, NULL) AS t(n, ip)"
    rows = spark.sql(f"SELECT n, ip_parse(ip), ip_country(ip) FROM {addresses}").collect()
    assert [tuple(row)[1:] for row in sorted(rows)] == [
        ("中国###福建", "China###empty"),
        ("中国###empty", "United States###empty"),
        ("empty", "China###empty"),
        ("empty", "empty"),
        ("empty", "empty"),
    ]


@pytest.fixture(scope="module")
def kafka(tmp_path_factory):
    broker = KafkaBroker(tmp_path_factory.mktemp("kafka"))
    broker.start()
    yield broker
    broker.kill()


def test_a_stream_from_kafka_gives_the_commands_rows_across_a_restart(logsmelt, spark, kafka):
    made = logsmelt.run("simulate", "web", "--from", "2025-03-14", "--limit", 1500).stdout.splitlines()
    topic = kafka.new_topic(partitions=2)
    smelter = SparkPipeline(spark, Pipeline(mask_key="example-key"))
    options = {"kafka.bootstrap.servers": kafka.address, "subscribe": topic, "startingOffsets": "earliest"}
    raw = spark.readStream.format("kafka").options(**options).load()

    def catch_up(table):
        folder = Path(f"streamed/{table}").resolve()
        writer = smelter.table(raw, table).writeStream.trigger(availableNow=True)
        assert writer.start(str(folder), "parquet", checkpointLocation=f"{folder}.state").awaitTermination(
            120
        )
        return rows_of(spark.read.parquet(str(folder)).toArrow())

    kafka.send(topic, made[:1200])
    assert catch_up("hits")
    kafka.send(topic, [*made[1200:], "junk 13800000000\non two lines"])
    logsmelt.ingest(kafka.url(topic), "--group", "command", "--no-detect")
    for table in ("hits", "rejects"):
        stored = less(logsmelt.json("sql", f"FROM {table}"), "ym", "day", "date", "rejected_at", "log_id")
        assert unordered(less(catch_up(table), "rejected_at", "log_id")) == unordered(
            less(stored, "bot_category")
        )


def test_the_manuals_page_can_be_followed(logsmelt, spark, hdfs, kafka):
    reader = Reader(logsmelt, {9092: kafka.port}, hdfs.url)
    write("site.toml", "")
    write("mask.key", "example-key")
    logsmelt.run("geo", "compact", "ip2region.xdb", "-o", "city.lsgeo")
    hdfs.put(write("events", lines(0, 20)).resolve(), "/flume/202503/14/0926/events-1")
    kafka.create("logs")
    try:
        reader.follow("cluster", "docs/guides/spark.md")
        (stream,) = spark.streams.active
        stream.processAllAvailable()  # it begins at the topic's end
        kafka.send("logs", lines(20, 25).splitlines())
        eventually(lambda: any(batch["numInputRows"] for batch in stream.recentProgress))
        stream.processAllAvailable()
    finally:
        for stream in spark.streams.active:
            stream.stop()
    for folder, rows in (("hits", 20), ("live", 5)):
        stored = spark.read.parquet(f"{hdfs.url}/logs/{folder}").select("province", "day").collect()
        assert stored == [("福建省", 14)] * rows


def test_a_cluster_must_be_given_its_key(logsmelt, spark, monkeypatch):
    monkeypatch.delenv("LOGSMELT_MASK_KEY", raising=False)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(logsmelt.folder))
    with pytest.raises(UsageError, match="must be given its mask key"):
        SparkPipeline(spark, Pipeline())
    # The executors began before this, and know nothing of it.
    monkeypatch.setenv("LOGSMELT_MASK_KEY", "example-key")
    raw = spark.createDataFrame(
        [(line("/?13800000000"), "web1"), ("junk", "web2"), (None, None)], "text string, host string"
    )
    smelter = SparkPipeline(spark, Pipeline())
    assert smelter.table(raw, column="text", columns=["query"]).collect() == [(TOKEN,)]
    assert smelter.table(raw, "rejects", column="text", source="host", columns=["source"]).collect() == [
        ("web2",)
    ]


def test_mistakes_show_before_any_job_runs(spark):
    smelter = SparkPipeline(spark, Pipeline(mask="off"))
    with pytest.raises(UsageError, match="no column `value`"):
        smelter.table(spark.range(1))
    with pytest.raises(UsageError, match="did you mean `rejects`"):
        smelter.table(spark.sql("SELECT '' AS value"), "reject")
