"""Compares the default `ingest` with DuckDB on real logs, which are repeated until there are enough lines."""

import gzip
import itertools
import re
from pathlib import Path

from contenders import Contender, duckdb, fresh_lake, lake_megabytes
from contenders import logsmelt as ours
from measure import Run, compare

# DuckDB's script takes only IPv4 clients, and no escapes.
PLAIN = re.compile(rb'[\d.]+ \S+ \S+ \[[^]]+\] "[^"\\]*" \d{3} \d+ "[^"\\]*" "[^"\\]*"\n')


def plain_lines(log: Path) -> list[bytes]:
    with gzip.open(log) if log.suffix == ".gz" else log.open("rb") as file:
        return [line for line in file if line.isascii() and PLAIN.fullmatch(line)]


def measure(logsmelt: str, logs: list[Path], lines: int, rounds: int, threads: int) -> None:
    if not logs:
        print("real     not run: name some logs in the combined format with --real")
        return
    sample = [line for log in logs for line in plain_lines(log)]
    with Path("real.log").open("wb") as file:
        file.writelines(itertools.islice(itertools.cycle(sample), lines))
    mine, peer = ours(logsmelt, threads, "real.log"), duckdb(threads, "real.log")
    sizes = {}

    def store(contender: Contender) -> Run:
        done = fresh_lake(contender)
        sizes[contender.name] = f"{lake_megabytes():.0f} MB"
        return done

    compare("real", rounds, lambda: store(mine), lambda: store(peer))
    print(f"real     {len(sample):,} different lines; the files take {sizes}", flush=True)
