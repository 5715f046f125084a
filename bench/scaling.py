"""Measures the share of `ingest` that does not run in parallel, and predicts what more cores would give."""

import os
import shutil
import statistics

import traffic
from contenders import ZONE
from inputs import make_file
from measure import run

CORES = (16, 64)


def measure(logsmelt: str, lines: int, rounds: int) -> None:
    """Serial work, and waits for a lock or the disk, leave cores idle. So they show as unused CPU time."""
    make_file("tenfold.log", traffic.lines(10 * lines, days=30))
    cores = len(os.sched_getaffinity(0))
    print(f"| Lines | Time | Serial share | {' | '.join(f'On {n} cores' for n in CORES)} |")
    print("|---" * (3 + len(CORES)) + "|")
    for log, count in (("access.log", lines), ("tenfold.log", 10 * lines)):
        runs = []
        for _ in range(rounds):
            run("wc", "-l", log)  # reloads the page cache
            shutil.rmtree("lake", ignore_errors=True)
            runs.append(run(logsmelt, "ingest", log, "--lake", "lake", "--tz", ZONE))
        serial = statistics.median((cores * r.seconds - r.cpu_seconds) / (cores - 1) for r in runs)
        seconds = statistics.median(r.seconds for r in runs)
        parallel = (seconds - serial) * cores
        predicted = " | ".join(f"{serial + parallel / n:.1f} s" for n in CORES)
        share = serial / (serial + parallel)
        print(f"| {count:,} | {seconds:.1f} s | {share:.1%} | {predicted} |", flush=True)
