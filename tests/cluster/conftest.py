"""One Spark cluster and one HDFS, on loopback, for all the tests."""

import getpass

import pytest
from local_spark import spark_cluster
from support import ROOT

JARS = ROOT / "build/cluster"
# The tests are short, so a JVM that starts quickly beats one that runs quickly.
JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"


@pytest.fixture(scope="session")
def spark(tmp_path_factory):
    assert list(JARS.glob("*.jar")), "run `make test-cluster`, which fetches HDFS and the Kafka connector"
    settings = {"spark.sql.shuffle.partitions": 2, "spark.sql.execution.arrow.maxRecordsPerBatch": 500}
    settings |= {
        "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension",
        "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
        "spark.databricks.delta.snapshotPartitions": 1,
    }
    for role in ("driver", "executor"):
        settings |= {f"spark.{role}.extraClassPath": f"{JARS}/*", f"spark.{role}.extraJavaOptions": JVM}
    with spark_cluster(tmp_path_factory.mktemp("spark"), settings) as session:
        yield session


class Hdfs:
    def __init__(self, jvm, cluster):
        self.path = jvm.org.apache.hadoop.fs.Path
        self.files = cluster.getFileSystem()
        self.url = self.files.getUri().toString()
        self.web_url = (
            f"webhdfs://{getpass.getuser()}@127.0.0.1:{cluster.getNameNode().getHttpAddress().getPort()}"
        )

    def put(self, local, name):
        self.files.copyFromLocalFile(self.path(str(local)), self.path(name))

    def get(self, name, local):
        self.files.copyToLocalFile(False, self.path(name), self.path(str(local)), True)


@pytest.fixture(scope="session")
def hdfs(spark, tmp_path_factory):
    """A name node and a data node in the driver's JVM. Executors reach them over the network."""
    jvm = spark.sparkContext._jvm
    settings = jvm.org.apache.hadoop.conf.Configuration()
    settings.set("hdfs.minidfs.basedir", str(tmp_path_factory.mktemp("hdfs")))
    settings.set("dfs.ls.limit", "5")  # so that listings have several pages
    cluster = jvm.org.apache.hadoop.hdfs.MiniDFSCluster.Builder(settings).build()
    cluster.waitActive()
    yield Hdfs(jvm, cluster)
    cluster.shutdown()
