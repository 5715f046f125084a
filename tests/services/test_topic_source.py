"""A topic on a real broker, into the lake."""

import json
import random
import time
from pathlib import Path

import pytest
from confluent_kafka import Producer, TopicPartition
from confluent_kafka.admin import NewPartitions
from servers import free_port
from support import eventually, line, lines, stored_numbers, write
from workers import follower


def numbered(first, last):
    return lines(first, last).splitlines()


def test_a_second_run_adds_only_what_is_new(logsmelt, kafka):
    topic = kafka.new_topic(3)
    assert logsmelt.ingest(kafka.url(topic))["read"] == 0
    kafka.send(topic, numbered(0, 5000))
    assert logsmelt.ingest(kafka.url(topic), "--dry-run")["kept"] == 5000
    assert logsmelt.ingest(kafka.url(topic))["kept"] == 5000
    assert logsmelt.ingest(kafka.url(topic))["read"] == 0
    kafka.send(topic, numbered(5000, 5010))
    # The lake knows the cluster by its id, whatever it is called.
    assert logsmelt.ingest(f"kafka://localhost:{kafka.port}/{topic}")["kept"] == 10
    assert stored_numbers() == list(range(5010))
    assert sum(logsmelt.column("SELECT kept FROM batches")) == 5010
    logsmelt.run("verify")


@pytest.mark.sanitizers
def test_odd_messages_are_rejects_with_their_offsets(logsmelt, kafka):
    first, second = kafka.new_topic(), kafka.new_topic()
    kafka.send(
        first,
        [
            "call 13800000000",
            line("/1"),
            "",
            None,
            "\ufeff" + line("/2").replace("\n", "\r\n"),
            line("/" + "x" * 5000),
            b"\xff\0",
        ],
    )
    kafka.send(second, numbered(3, 5))
    ledger = logsmelt.ingest(kafka.url(f"{first},{second}"), "--max-record-size", "2KB")
    assert (ledger["kept"], ledger["rejected"]) == (4, 3)
    assert stored_numbers() == [1, 2, 3, 4]
    rejects = logsmelt.json("sql", "SELECT * FROM rejects ORDER BY position")
    assert [(row["source"], row["position"]) for row in rejects] == [
        (f"kafka:{first}/0", n) for n in (0, 5, 6)
    ]
    assert "13800000000" not in json.dumps(rejects)


def test_app_uploads_are_forked(logsmelt, kafka):
    logsmelt.run("simulate", "app", "--devices", "50", "--from", "2025-03-14", "--days", "2", "-o", "app.log")
    topic = kafka.new_topic(2)
    kafka.send(topic, Path("app.log").read_bytes().splitlines())
    from_file = logsmelt.ingest("app.log", "--preset", "app", "--lake", "other")["rows"]
    assert from_file["appeventlogs"] > 0
    assert logsmelt.ingest(kafka.url(topic), "--preset", "app")["rows"] == from_file


@pytest.mark.parametrize(("start", "first"), [("committed", 4), ("earliest", 0), ("latest", 10)])
def test_taking_over_from_an_old_consumer(logsmelt, kafka, start, first):
    topic = kafka.new_topic()
    kafka.send(topic, numbered(0, 10))
    kafka.set_offset(topic, topic, 4)
    command = (kafka.url(topic), "--group", topic, "--start", start)
    logsmelt.ingest(*command)
    kafka.send(topic, numbered(10, 12))
    assert logsmelt.ingest(*command)["kept"] == 2
    assert stored_numbers() == list(range(first, 12))
    assert kafka.offset(topic, topic) == 12


def test_aborted_transactions_are_not_read(logsmelt, kafka):
    topic = kafka.new_topic()
    producer = Producer(kafka.client | {"transactional.id": topic})
    producer.init_transactions(60)
    for first, end in (
        (0, producer.commit_transaction),
        (10, producer.abort_transaction),
        (20, producer.commit_transaction),
        (30, producer.abort_transaction),
    ):
        producer.begin_transaction()
        for value in numbered(first, first + 10):
            producer.produce(topic, value)
        producer.flush()
        end()
    eventually(lambda: len(kafka.read(topic)) == 20)
    logsmelt.ingest(kafka.url(topic))
    assert stored_numbers() == [*range(10), *range(20, 30)]


def test_deleted_messages_and_a_remade_topic_are_told(logsmelt, kafka):
    topic = kafka.new_topic()
    kafka.send(topic, numbered(0, 5))
    logsmelt.ingest(kafka.url(topic))
    kafka.send(topic, numbered(5, 10))
    for done in kafka.admin.delete_records([TopicPartition(topic, 0, 8)]).values():
        done.result()
    assert "deleted offsets 5 to 7" in logsmelt.run("ingest", kafka.url(topic)).stderr
    kafka.delete(topic)
    kafka.send(kafka.create(topic), numbered(10, 30))
    assert "deleted and recreated" in logsmelt.run("ingest", kafka.url(topic)).stderr
    assert stored_numbers() == [*range(5), *range(8, 30)]


@pytest.mark.sanitizers
def test_a_follower_takes_up_a_new_partition_whole(logsmelt, kafka):
    topic = kafka.new_topic()
    kafka.send(topic, numbered(0, 5))
    with follower(logsmelt, kafka.url(topic), "--start", "latest") as worker:
        worker.wait_for(lambda: "lag_messages" in worker.metrics())
        kafka.admin.create_partitions([NewPartitions(topic, 2)])[topic].result()
        eventually(lambda: kafka.partitions(topic) == 2)
        kafka.send(topic, numbered(5, 15))
        worker.wait_for(lambda: worker.kept() == 10)
        worker.stop()
    assert stored_numbers() == list(range(5, 15))


@pytest.mark.parametrize("sharing", ["range", "cooperative-sticky", None])
def test_workers_on_one_lake_are_killed_and_store_each_message_once(logsmelt, kafka, sharing):
    topic, rng, sent = kafka.new_topic(4), random.Random(6), 0
    settings = "session.timeout.ms = 1500\nheartbeat.interval.ms = 200\n"
    write("k.toml", f'[kafka.consumer]\n{settings}partition.assignment.strategy = "{sharing or "range"}"\n')
    command = (kafka.url(topic), "--config", "k.toml", *(("--group", topic) if sharing else ()))
    with follower(logsmelt, *command, name="steady") as steady:
        for _ in range(3):
            with follower(logsmelt, *command, name="victim") as victim:
                while victim.kept() == 0:
                    kafka.send(topic, numbered(sent, sent := sent + 200))
                kafka.send(topic, numbered(sent, sent := sent + 200))
                time.sleep(rng.uniform(0, 0.1))
        steady.wait_for(lambda: logsmelt.count() >= sent)
        steady.stop()
    assert logsmelt.ingest(*command)["read"] == 0
    assert stored_numbers() == list(range(sent))


def test_taking_over_in_the_middle_of_an_open_transaction(logsmelt, kafka):
    topic = kafka.new_topic()
    producer = Producer(kafka.client | {"transactional.id": topic, "transaction.timeout.ms": 600_000})
    producer.init_transactions(60)
    producer.begin_transaction()
    for value in numbered(0, 10):
        producer.produce(topic, value)
    producer.flush()
    kafka.set_offset(topic, topic, 4)
    command = (kafka.url(topic), "--group", topic)
    assert logsmelt.ingest(*command)["read"] == 0
    producer.commit_transaction()
    eventually(lambda: len(kafka.read(topic)) == 10)
    logsmelt.ingest(*command)
    assert stored_numbers() == list(range(4, 10))

    kafka.set_offset(topic, topic, 12)
    said = logsmelt.run("ingest", *command, "--lake", "other", code=1).stderr
    assert "ends at offset 11, but has been read up to 12" in said


def test_a_topic_in_another_format_is_warned_of(logsmelt, kafka):
    topic = kafka.new_topic()
    kafka.send(topic, [json.dumps({"payload": text}) for text in numbered(0, 200)])
    assert "most records were rejected" in logsmelt.run("ingest", kafka.url(topic)).stderr


def test_a_missing_topic_or_broker_is_named(logsmelt, kafka):
    assert (
        "topic nowhere: it has no such topic" in logsmelt.run("ingest", kafka.url("nowhere"), code=1).stderr
    )
    write("k.toml", '[kafka]\nretry_timeout = "1s"\n')
    address = f"127.0.0.1:{free_port()}"
    said = logsmelt.run("ingest", f"kafka://{address}/a", "--config", "k.toml", code=1).stderr
    assert f"gave up waiting for Kafka at {address}" in said
    assert "Connection refused" in said
