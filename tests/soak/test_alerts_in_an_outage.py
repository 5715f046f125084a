"""A source that hangs counts as down only after a minute."""

import time

import pytest
from servers import free_port
from support import line, write
from webhooks import alert, webhook


@pytest.mark.parametrize("when", ["traffic_gone", "source_quiet"])
def test_silence_is_noticed_while_the_brokers_are_down(logsmelt, webhooks, when):
    write("site.toml", webhook() + alert(when=when, window="20s"))
    for path in ("/1", "/2"):
        logsmelt.ingest(write("a.log", line(path, at=time.time()) * 20, "ab"), "--config", "site.toml")
    assert webhooks.events() == []
    topic = f"kafka://127.0.0.1:{free_port()}/requests"
    with logsmelt.start("ingest", "--follow", topic, "--config", "site.toml") as process:
        try:
            time.sleep(40)
            assert [event[:2] for event in webhooks.wait_for(1)] == [("firing", when)]
            assert process.poll() is None
        finally:
            process.kill()
