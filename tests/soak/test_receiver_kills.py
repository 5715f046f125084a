"""The receiver is killed at random while senders post, and retry until they are answered."""

import itertools
import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPException

from receiver import receiving
from support import lines, stored_numbers

KILLS, SENDERS, BATCH = 25, 3, 200


def test_every_acknowledged_line_is_stored_once(logsmelt):
    numbers = itertools.count(0, BATCH)
    unanswered = [next(numbers) for _ in range(SENDERS)]

    def post(server, sender):
        first = unanswered[sender]
        headers = {"Idempotency-Key": str(first), "X-Sender": f"web-{sender}"}
        assert server.post(lines(first, first + BATCH), headers).status == 200

    def post_until_killed(server, sender):
        with suppress(OSError, HTTPException):
            while True:
                post(server, sender)
                unanswered[sender] = next(numbers)

    with ThreadPoolExecutor(SENDERS) as pool:
        for _ in range(KILLS):
            with receiving(logsmelt, "--no-detect", is_killed=True) as server:
                running = [pool.submit(post_until_killed, server, sender) for sender in range(SENDERS)]
                time.sleep(random.uniform(0, 0.3))
            for each in running:
                each.result()
    with receiving(logsmelt, "--no-detect") as server:
        for sender in range(SENDERS):
            post(server, sender)
        server.wait_for('source_lag_bytes{source="receiver"}', 0)
    assert stored_numbers() == list(range(next(numbers)))
    logsmelt.run("verify")
