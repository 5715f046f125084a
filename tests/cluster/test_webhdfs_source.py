"""`ingest webhdfs://`, against Hadoop's minicluster."""

import gzip
import re
from pathlib import Path

from support import lines, stored_numbers, write
from workers import follower


def test_a_folder_is_listed_in_pages_and_read_once(logsmelt, hdfs):
    for n in range(12):
        write(f"local/day=1/访问 {n}+%.log", lines(n, n + 1))
    write("local/big/access.log", lines(12, 9000))
    write("local/old.gz", gzip.compress(lines(9000, 9010).encode()))
    write("local/empty", "")
    for name in ("_SUCCESS", "FlumeData.1.tmp", "access.log._COPYING_"):
        write(f"local/{name}", lines(-5, 0))
    hdfs.put(Path("local").absolute(), "/paged")
    hdfs.put(write("other.log", lines(-5, 0)).absolute(), "/paged2/other.log")

    assert logsmelt.ingest(f"{hdfs.web_url}/paged/old.gz")["kept"] == 10
    assert logsmelt.ingest(f"{hdfs.web_url}/paged", "--memory", "96MB")["kept"] == 9000
    again = logsmelt.ingest(f"{hdfs.web_url}/paged/")
    assert [(each["status"], each["format"]) for each in again["inputs"]] == [("already stored", None)] * 15
    assert stored_numbers() == list(range(9010))
    assert "there is no object at" in logsmelt.run("ingest", f"{hdfs.web_url}/missing", code=1).stderr


def test_a_follower_reads_a_file_that_grows_and_is_renamed(logsmelt, hdfs):
    log = hdfs.path("/growing/access.log")

    def add(stream, text):
        stream.write(bytearray(text.encode()))
        stream.close()

    text = lines(0, 20)
    middle = text.index("/10 ")
    add(hdfs.files.create(log), text[:middle])
    with follower(logsmelt, f"{hdfs.web_url}/growing") as run:
        run.wait_for(lambda: run.kept() == 10)
        add(hdfs.files.append(log), text[middle:])
        run.wait_for(lambda: run.kept() == 20)
        hdfs.files.rename(log, hdfs.path("/growing/access.log.1"))
        add(hdfs.files.create(log), lines(20, 25))
        run.wait_for(lambda: run.kept() == 25)
        assert run.stop()["rejected"] == 0
    assert stored_numbers() == list(range(25))


def test_what_is_forbidden_does_not_stop_the_rest(logsmelt, hdfs, spark):
    for n, name in enumerate(("a/access.log", "b/access.log", "c/access.log", "d.log")):
        hdfs.put(write("access.log", lines(n, n + 1)).absolute(), f"/mixed/{name}")
    private = spark.sparkContext._jvm.org.apache.hadoop.fs.permission.FsPermission("700")
    for name in ("b", "d.log"):
        hdfs.files.setPermission(hdfs.path(f"/mixed/{name}"), private)
    url = re.sub("//.*@", "//stranger@", hdfs.web_url)
    assert logsmelt.run("ingest", f"{url}/mixed", code=1).stderr.count("AccessControlException") == 2
    assert stored_numbers() == [0, 2]
