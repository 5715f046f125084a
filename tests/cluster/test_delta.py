"""`publish` to HDFS, read by Spark with Delta Lake's own connector."""

from support import MARCH_14, line, lines, write

PERSON = "198.51.100.7"


def test_spark_reads_what_hosts_publish_to_hdfs(logsmelt, spark, hdfs):
    url = f"{hdfs.web_url}/shared lake"
    for host in range(3):
        logsmelt.ingest(write(f"{host}.log", lines(host * 10, host * 10 + 10)), "--lake", host, "--no-detect")
    runs = [logsmelt.start("publish", "--to", url, "--table", "hits", "--lake", host) for host in range(3)]
    assert [run.wait() for run in runs] == [0] * 3

    def publish():
        logsmelt.run("publish", "--to", url, "--table", "hits")

    # These go past a checkpoint, and add a column.
    for n in range(30, 39):
        log = line(f"/{n}", at=MARCH_14 + 86400 + n) + line("/99", ip=PERSON, at=MARCH_14 + 86400 + n)
        logsmelt.ingest(write(f"{n}.log", log), "--no-detect", "--label", "server=web4")
        publish()
    logsmelt.run("prune", "--before", "2025-03-16")
    logsmelt.run("erase", "--person", PERSON, "--yes")

    flags = ("--delta", "--location", f"{hdfs.url}/shared lake", "--table", "hits", "--database", "shared")
    for statement in logsmelt.run("ddl", "--dialect", "spark", *flags).stdout.split(";\n")[:-1]:
        spark.sql(statement)
    rows = spark.sql("SELECT path, unix_seconds(ts), day, server FROM shared.hits ORDER BY ts").collect()
    expected = [(f"/{n}", MARCH_14 + n, "14", None) for n in range(30)]
    expected += [(f"/{n}", MARCH_14 + 86400 + n, "15", "web4") for n in range(30, 39)]
    assert list(map(tuple, rows)) == expected

    # A retired host's rows can be deleted by Spark, and the other hosts go on.
    spark.sql("DELETE FROM shared.hits WHERE path = '/0'")
    logsmelt.ingest(write("39.log", lines(39, 40)), "--no-detect")
    logsmelt.run("publish", "--to", url, "--table", "hits", "--vacuum-after", "0s")
    latest = spark.sql(f"SELECT path FROM shared.hits WHERE ts >= timestamp_seconds({MARCH_14})").collect()
    assert sorted(int(row.path[1:]) for row in latest) == list(range(1, 40))
