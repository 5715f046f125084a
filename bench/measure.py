"""Times logsmelt and a peer alternately, so that both see the same machine load."""

import os
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

PEERS = Path(__file__).resolve().with_name("peers")


@dataclass
class Run:
    seconds: float
    megabytes: float
    output: str
    cpu_seconds: float = 0


def run(*command: str | Path) -> Run:
    # A child inherits its parent's peak memory, so the program is started by GNU time, which is small.
    with tempfile.NamedTemporaryFile("r") as peak:
        began = time.perf_counter()
        done = subprocess.run(
            ["time", "-f", "%M %U %S", "-o", peak.name, *command], capture_output=True, text=True, check=False
        )
        seconds = time.perf_counter() - began
        if done.returncode:
            raise SystemExit(f"failed: {' '.join(map(str, command))}\n{done.stderr[-2000:]}")
        kilobytes, user, system = map(float, peak.read().split())
        return Run(seconds, kilobytes / 1024, done.stdout, user + system)


def summary(runs: Sequence[Run]) -> str:
    return f"{statistics.median(r.seconds for r in runs):.2f} s, {max(r.megabytes for r in runs):,.0f} MB"


def times_as_long(runs: Sequence[Run], base: Sequence[Run]) -> float:
    """The median of the ratios within each round."""
    return statistics.median(one.seconds / other.seconds for one, other in zip(runs, base, strict=True))


def compare(job: str, rounds: int, ours: Callable[[], Run], peer: Callable[[], Run]) -> None:
    mine, theirs = zip(*[(ours(), peer()) for _ in range(rounds)], strict=True)
    ratio = times_as_long(theirs, mine)
    print(f"{job:<8} logsmelt {summary(mine)}   DuckDB {summary(theirs)}   {ratio:4.1f} times", flush=True)


def hardware() -> str:
    processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[0]
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGESIZE") / 2**30
    return f"{os.cpu_count()} cores of {processor}, {memory:.0f} GB, Linux {os.uname().release}"
