"""What every source promises."""

import json
import re
from pathlib import Path

import pytest
from source_drivers import DRIVERS
from support import ROOT, write

KILLED = 137


@pytest.fixture(params=DRIVERS, ids=lambda driver: driver.__name__)
def source(request, logsmelt, kafka):
    return request.param(logsmelt, kafka, *map(request.getfixturevalue, request.param.fixtures))


def test_every_source_has_a_driver():
    folders = {path.name for path in (ROOT / "src/sources").iterdir() if path.is_dir()}
    assert folders == {driver.folder for driver in DRIVERS}


def test_each_record_is_stored_once_whichever_disk_operation_is_the_last(logsmelt, source):
    """Each run is killed one operation later than the one before, so recoveries are killed too."""
    source.feed(2)
    source.succeed()
    source.feed(2)
    assert source.run(fault="none 0") == 0
    steps = len(re.findall("^step ", Path("run.err").read_text(), re.M))
    assert steps > 10
    for step in range(1, steps + 1):
        source.feed(2)
        assert source.run(fault=f"kill {step}") == KILLED, Path("run.err").read_text()
    source.succeed()
    assert source.stored() == list(range(source.fed))
    assert logsmelt.count("rejects") == 0
    logsmelt.run("verify")


@pytest.mark.sanitizers
def test_workers_share_a_large_input_and_every_output_gets_each_record_once(kafka, source):
    topic = kafka.new_topic()
    write("sink.toml", f'[[sink]]\ntopic = "{topic}"\ntable = "{source.table}"')
    source.feed(source.many, source.padding)
    source.succeed("--threads", "3", "--config", "sink.toml", "--brokers", kafka.address)
    assert source.stored() == list(range(source.fed))
    sent = [int(json.loads(message)[source.column][1:]) for message in kafka.read(topic)]
    assert sorted(sent) == list(range(source.fed))


@pytest.mark.parametrize("driver", [driver for driver in DRIVERS if driver.is_stream])
def test_a_stream_stores_the_metrics_of_its_batches(logsmelt, kafka, driver):
    source = driver(logsmelt, kafka)
    for count in (3, 4):
        source.feed(count)
        source.succeed()
    assert logsmelt.json("sql", "SELECT sum(read)::INT AS read, sum(kept)::INT AS kept FROM batches") == [
        {"read": 7, "kept": 7}
    ]
