"""Compares other layouts of the same requests with the plain log, to show that none is much slower."""

import json
import shutil
import subprocess
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import traffic
from contenders import ZONE, duckdb, fresh_lake, without_detection
from contenders import logsmelt as ours
from inputs import make_file
from measure import Run, compare, run, summary, times_as_long

ROTATIONS = 8


def as_json(line: str, _number: int) -> str:
    head, request, figures, referer, _, agent, _ = line.split('"')
    status, size = figures.split()
    fields = {
        "remote_addr": head.partition(" ")[0],
        "time_local": head[head.index("[") + 1 : -2],
        "request": request,
        "status": status,
        "body_bytes_sent": size,
        "http_referer": referer,
        "http_user_agent": agent,
    }
    return json.dumps(fields, separators=(",", ":")) + "\n"


def as_ipv6(line: str, _number: int) -> str:
    address, rest = line.split(" ", 1)
    a, b, c, d = map(int, address.split("."))
    return f"240e:{a:x}:{b:x}{c:02x}:{d:x}:{c:x}{a:02x}:9f3c:{b:x}{d:02x}:{a:x}{c:02x} {rest}"


def as_unique(line: str, number: int) -> str:
    mark = f"{number * 0x9E3779B1 % 2**32:x}"
    return line.replace(" /", f" /{mark}/", 1).removesuffix('"\n') + f' Build/{mark}"\n'


def time_of(number: int) -> str:
    # Go drops the zeros at the end of a fraction.
    return f"2025-03-14T09:26:53.{number * 0x9E3779B1 % 10**9:09}".rstrip("0").rstrip(".") + "Z"


def as_syslog(line: str, _number: int) -> str:
    return f"2025-03-14T09:26:53.123456+08:00 web-1 nginx: {line}"


def as_cri(line: str, number: int) -> str:
    return f"{time_of(number)} stdout F {line}"


def as_docker(line: str, number: int) -> str:
    record = {"log": line, "stream": "stdout", "time": time_of(number)}
    return json.dumps(record, separators=(",", ":")).replace("&", "\\u0026") + "\n"


def as_filebeat(line: str, number: int) -> str:
    record = {
        "@timestamp": time_of(number),
        "@metadata": {"beat": "filebeat", "type": "_doc", "version": "8.13.0"},
        "log": {"offset": 200 * number, "file": {"path": "/var/log/nginx/access.log"}},
        "message": line.rstrip(),
        "host": {"name": "web-1"},
    }
    return json.dumps(record, separators=(",", ":")) + "\n"


RESHAPED: dict[str, Callable[[str, int], str]] = {
    "json.log": as_json,
    "ipv6.log": as_ipv6,
    "unique.log": as_unique,
    "syslog.log": as_syslog,
    "cri.log": as_cri,
    "compose.log": lambda line, _number: f"web-1  | {line}",
    "docker.log": as_docker,
    "filebeat.log": as_filebeat,
}


def reshaped(shape: Callable[[str, int], str]) -> Iterator[str]:
    with Path("access.log").open() as log:
        yield from (shape(line, number) for number, line in enumerate(log))


def prepare(lines: int) -> None:
    for name, shape in RESHAPED.items():
        make_file(name, reshaped(shape))
    make_file("tenfold.log", traffic.lines(10 * lines, days=30))
    if not Path("whole.log.gz").exists():
        Path("rotated").mkdir(exist_ok=True)
        split = ["split", "-d", "-n", f"l/{ROTATIONS}", "--filter", "gzip -4 > $FILE.gz"]
        subprocess.run([*split, "access.log", "rotated/access.log."], check=True)
        parts = sorted(Path("rotated").iterdir())
        Path("whole.log.gz").write_bytes(b"".join(part.read_bytes() for part in parts))


def measure(logsmelt: str, lines: int, rounds: int, threads: int) -> None:
    prepare(lines)
    shapes = {
        "Plain": "access.log",
        "One gzip file": "whole.log.gz",
        f"{ROTATIONS} gzip files": "rotated",
        "JSON lines": "json.log",
        "Syslog prefix": "syslog.log",
        "CRI prefix": "cri.log",
        "Compose prefix": "compose.log",
        "Docker's JSON": "docker.log",
        "Filebeat's JSON": "filebeat.log",
        "IPv6 clients": "ipv6.log",
        "Every path and agent unique": "unique.log",
        "Ten times the lines and clients": "tenfold.log",
    }
    flags = ("--tz", ZONE, "--threads", str(threads))
    jobs = (
        ("ingest", "--lake", "lake", "--json"),
        ("ingest", "--lake", "lake", "--json", "--no-detect"),
        ("stats", "--report", "kpi"),
    )
    runs: dict[tuple[str, tuple[str, ...]], list[Run]] = defaultdict(list)
    for _ in range(rounds):
        for name, log in shapes.items():
            run("find", log, "-type", "f", "-exec", "wc", "-l", "{}", "+")  # reloads the page cache
            for job in jobs:
                shutil.rmtree("lake", ignore_errors=True)
                done = run(logsmelt, *job, log, *flags)
                if "--json" in job and json.loads(done.output)["kept"] not in (lines, 10 * lines):
                    raise SystemExit(f"{name}: lines are missing from {done.output}")
                runs[name, job].append(done)

    print("| Input | To a lake | Without detection | To PV and UV |\n|---|---|---|---|")
    for name in shapes:
        cells = (
            f"{summary(runs[name, job])} ({times_as_long(runs[name, job], runs['Plain', job]):.1f})"
            for job in jobs
        )
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
    peer = duckdb(threads, "unique.log")
    for mine in (ours(logsmelt, threads, "unique.log"), without_detection(logsmelt, threads, "unique.log")):
        compare(f"unique, {mine.name}:", rounds, partial(fresh_lake, mine), partial(fresh_lake, peer))
