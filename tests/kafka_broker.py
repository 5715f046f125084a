"""Apache Kafka in KRaft mode: one node on loopback, with a second listener that asks for TLS and SASL.

Everyone may do everything, except LIMITED_USER, who has only the ACLs that a test grants.
"""

import base64
import subprocess
import time
import uuid
from contextlib import closing
from pathlib import Path

from confluent_kafka import Consumer, KafkaError, KafkaException, Producer, TopicPartition
from confluent_kafka.admin import AclBinding, AclBindingFilter, AdminClient, NewTopic, OffsetSpec
from servers import free_port, is_listening, make_certificate
from support import ROOT, eventually

JARS = ROOT / "build/kafka"
USER, LIMITED_USER, PASSWORD = "smelter", "limited", "made-up-password"
# A new partition has no leader at first. That includes the groups' own topic, which is created on first use.
NOT_READY_YET = (
    KafkaError.LEADER_NOT_AVAILABLE,
    KafkaError.NOT_LEADER_FOR_PARTITION,
    KafkaError.OFFSET_NOT_AVAILABLE,
    KafkaError.NOT_COORDINATOR,
    KafkaError.COORDINATOR_NOT_AVAILABLE,
    KafkaError.COORDINATOR_LOAD_IN_PROGRESS,
)


def when_ready(request):
    deadline = time.monotonic() + 60
    while True:
        try:
            return request()
        except KafkaException as error:
            if error.args[0].code() not in NOT_READY_YET or time.monotonic() > deadline:
                raise
        time.sleep(0.05)


class KafkaBroker:
    def __init__(self, folder, jvm=("-XX:TieredStopAtLevel=1",)):
        assert list(JARS.glob("kafka_*.jar")), "run `make test-services`, which fetches Kafka"
        self.folder = Path(folder)
        self.java = ["java", "-Xmx768m", "-XX:+UseSerialGC", *jvm, "-cp", f"{JARS}/*"]
        self.java += ["-Dorg.slf4j.simpleLogger.defaultLogLevel=warn"]
        self.port, secure, controller = free_port(), free_port(), free_port()
        self.address, self.secure_address = f"127.0.0.1:{self.port}", f"127.0.0.1:{secure}"
        self.certificate, own_key = make_certificate(self.folder / "broker")
        key = self.folder / "keystore.pem"
        key.write_text(own_key.read_text() + self.certificate.read_text())
        users = " ".join(f'user_{name}="{PASSWORD}"' for name in (USER, LIMITED_USER))
        login = f"org.apache.kafka.common.security.plain.PlainLoginModule required {users};"
        settings = {
            "process.roles": "broker,controller",
            "node.id": 1,
            "controller.quorum.voters": f"1@127.0.0.1:{controller}",
            "listeners": f"OPEN://{self.address},SECURE://{self.secure_address},CONTROLLER://127.0.0.1:{controller}",
            "advertised.listeners": f"OPEN://{self.address},SECURE://{self.secure_address}",
            "listener.security.protocol.map": "OPEN:PLAINTEXT,SECURE:SASL_SSL,CONTROLLER:PLAINTEXT",
            "controller.listener.names": "CONTROLLER",
            "inter.broker.listener.name": "OPEN",
            "sasl.enabled.mechanisms": "PLAIN",
            "listener.name.secure.plain.sasl.jaas.config": login,
            "authorizer.class.name": "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
            "super.users": f"User:ANONYMOUS;User:{USER}",
            "ssl.keystore.type": "PEM",
            "ssl.keystore.location": key,
            "log.dirs": self.folder / "data",
            "auto.create.topics.enable": "false",
            "offsets.topic.replication.factor": 1,
            "offsets.topic.num.partitions": 1,
            "transaction.state.log.replication.factor": 1,
            "transaction.state.log.min.isr": 1,
            "transaction.state.log.num.partitions": 1,
            "transaction.abort.timed.out.transaction.cleanup.interval.ms": 500,
            "group.initial.rebalance.delay.ms": 0,
            "group.min.session.timeout.ms": 1000,
            "broker.session.timeout.ms": 3000,
            "broker.heartbeat.interval.ms": 500,
            "log.cleaner.enable": "false",
        }
        self.settings = self.folder / "server.properties"
        self.settings.write_text("".join(f"{name}={value}\n" for name, value in settings.items()))
        cluster = base64.urlsafe_b64encode(b"L" + uuid.uuid4().bytes[1:]).decode().rstrip("=")
        tool = ["kafka.tools.StorageTool", "format", "-t", cluster, "-c", self.settings]
        subprocess.run([*self.java, *tool], check=True, capture_output=True)
        self.client = {"bootstrap.servers": self.address, "log_level": 0}
        self.process = None

    def start(self):
        with (self.folder / "broker.log").open("ab") as log:
            self.process = subprocess.Popen(
                [*self.java, "kafka.Kafka", self.settings], stdout=log, stderr=log
            )
        # After a kill it first recovers every topic of the session, which a busy machine does slowly.
        deadline = time.monotonic() + 600
        while not is_listening(self.port):
            assert self.process.poll() is None, (self.folder / "broker.log").read_text()
            assert time.monotonic() < deadline
            time.sleep(0.05)
        self.admin = AdminClient(self.client)
        self.admin.list_topics(timeout=60)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def create(self, name, partitions=1, **config):
        self.admin.create_topics([NewTopic(name, partitions, config=config)])[name].result()
        eventually(lambda: self.partitions(name) == partitions)
        return name

    def new_topic(self, partitions=1, **config):
        return self.create(f"t{uuid.uuid4().hex[:8]}", partitions, **config)

    def delete(self, topic):
        self.admin.delete_topics([topic])[topic].result()
        eventually(lambda: self.partitions(topic) == 0)

    def allow(self, operation, kind, name, pattern="LITERAL"):
        acl = (kind, name, pattern, f"User:{LIMITED_USER}", "*", operation, "ALLOW")
        for created in self.admin.create_acls([AclBinding(*acl)]).values():
            created.result()
        eventually(lambda: self.admin.describe_acls(AclBindingFilter(*acl)).result())

    def login(self, user, password=PASSWORD):
        """The part of a pipeline file that logs in at the secure address."""
        return f"""[kafka.properties]
        security.protocol = "sasl_ssl"
        ssl.ca.location = "{self.certificate}"
        "sasl.mechanism" = "PLAIN"
        sasl.username = "{user}"
        sasl.password = "{password}"
        """

    def partitions(self, topic):
        return len(self.admin.list_topics(topic, timeout=60).topics[topic].partitions)

    def url(self, topic):
        return f"kafka://{self.address}/{topic}"

    def send(self, topic, values, partition=None):
        """Unless told, it deals them out to the partitions in turn."""
        options = {"enable.idempotence": True, "queue.buffering.max.messages": 0}
        producer = Producer(self.client | options | {"message.max.bytes": 100_000_000})
        count = self.partitions(topic)
        for number, value in enumerate(values):
            producer.produce(topic, value, partition=number % count if partition is None else partition)
        assert producer.flush(60) == 0

    def messages(self, topic, isolation="read_committed"):
        """All that it holds now."""
        options = {"group.id": "reader", "enable.auto.commit": False, "enable.partition.eof": True}
        consumer = Consumer(self.client | options | {"isolation.level": isolation, "fetch.wait.max.ms": 10})
        unfinished = set(range(self.partitions(topic)))
        consumer.assign([TopicPartition(topic, number, -2) for number in unfinished])
        found, deadline = [], time.monotonic() + 60
        while unfinished:
            assert time.monotonic() < deadline
            for message in consumer.consume(10_000, 0.02):
                deadline = time.monotonic() + 60
                if not message.error():
                    found.append(message)
                elif message.error().code() == KafkaError._PARTITION_EOF:
                    unfinished.discard(message.partition())
        consumer.close()
        return found

    def read(self, topic, **options):
        return [message.value().decode() for message in self.messages(topic, **options)]

    def end(self, topic):
        """The next offset of its first partition, counting open transactions."""
        partition = TopicPartition(topic, 0)
        latest = {partition: OffsetSpec.latest()}
        return when_ready(lambda: self.admin.list_offsets(latest)[partition].result()).offset

    def set_offset(self, group, topic, offset, metadata=""):
        offsets = [TopicPartition(topic, 0, offset, metadata)]
        with closing(Consumer(self.client | {"group.id": group})) as consumer:
            when_ready(lambda: consumer.commit(offsets=offsets, asynchronous=False))

    def committed(self, group, topic):
        with closing(Consumer(self.client | {"group.id": group})) as consumer:
            (committed,) = when_ready(lambda: consumer.committed([TopicPartition(topic, 0)], timeout=60))
        return committed

    def offset(self, group, topic):
        return self.committed(group, topic).offset

    def shares(self, group):
        """How many partitions each member has."""
        described = when_ready(lambda: self.admin.describe_consumer_groups([group])[group].result())
        return sorted(len(member.assignment.topic_partitions) for member in described.members)
