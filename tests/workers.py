"""Runs of `ingest --follow` that a test starts, watches and ends."""

import fcntl
import json
import os
import re
import signal
import sqlite3
import subprocess
import urllib.request
from contextlib import closing, contextmanager
from pathlib import Path

from support import eventually

# Making one loads the system's certificates, which is too slow for a loop that polls.
OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def exposition_at(address):
    with OPENER.open(f"http://{address}/metrics") as answer:
        return answer.read().decode()


def metrics_at(address):
    samples = (line.rsplit(" ", 1) for line in exposition_at(address).splitlines() if line[0] != "#")
    return {name.removeprefix("logsmelt_"): float(value) for name, value in samples}


class Follower:
    def __init__(self, process, messages):
        self.process, self.messages = process, messages

    def said(self, text):
        return self.messages.read_text().count(text)

    def wait_for(self, test):
        def holds():
            assert self.process.poll() is None, self.messages.read_text()
            return test()

        eventually(holds)

    def wait_to_reach(self, goal, count):
        """For long work: it fails only if the count stops rising."""
        while (reached := count()) < goal:
            self.wait_for(lambda reached=reached: count() > reached)

    def address(self):
        self.wait_for(lambda: self.said("/metrics"))
        return re.search(r"http://(\S+)/metrics", self.messages.read_text())[1]

    def metrics(self):
        return metrics_at(self.address())

    def kept(self):
        return self.metrics()['records_total{outcome="kept"}']

    def freeze(self):
        """Stops it between two commits. During one, it would keep the lake locked."""
        folder = os.open("lake/_logsmelt", os.O_RDONLY)
        try:
            fcntl.flock(folder, fcntl.LOCK_EX)
            with closing(sqlite3.connect("lake/_logsmelt/catalog.db", timeout=60)) as catalog:
                catalog.execute("BEGIN EXCLUSIVE")
                self.process.send_signal(signal.SIGSTOP)
                os.waitpid(self.process.pid, os.WUNTRACED)
        finally:
            os.close(folder)

    def thaw(self):
        self.process.send_signal(signal.SIGCONT)

    def stop(self, code=0):
        """Returns its ledger."""
        self.process.terminate()
        out, _ = self.process.communicate(timeout=60)
        assert self.process.returncode == code, (self.process.returncode, self.messages.read_text())
        return json.loads(out)


@contextmanager
def follower(logsmelt, *args, name="worker", interval="100ms"):
    command = ("ingest", "--follow", "--json", "--metrics", "127.0.0.1:0", *args)
    command += ("--interval", interval) if interval else ()
    messages = Path(f"{name}.err")
    with messages.open("wb") as err, logsmelt.start(*command, stdout=subprocess.PIPE, stderr=err) as process:
        try:
            yield Follower(process, messages)
        finally:
            process.kill()
            print(name, messages.read_text())
