"""Measures how fast the dashboard renders in Chromium, on lakes with 90 days of data."""

import json
import re
import shutil
import subprocess
import time
from collections.abc import Iterable
from pathlib import Path

import traffic
from measure import run

DAYS = 90
HITS_A_VISIT = 55  # in `simulate web`, including bots and crawlers
SUMMARIES = "_logsmelt/summaries"
WEB = Path(__file__).resolve().parent.parent / "web"


def simulated(logsmelt: str, hits: int) -> Iterable[str]:
    days = ["--from", "2025-01-01", "--days", str(DAYS), "--visits", str(hits // DAYS // HITS_A_VISIT)]
    with subprocess.Popen(
        [logsmelt, "simulate", "web", *days], stdout=subprocess.PIPE, text=True
    ) as simulator:
        assert simulator.stdout
        yield from simulator.stdout


def fill(logsmelt: str, lake: Path, lines: Iterable[str]) -> None:
    if lake.exists():
        return
    shutil.rmtree("unfinished-lake", ignore_errors=True)
    command = [logsmelt, "ingest", "-", "--lake", "unfinished-lake", "--tz", "Asia/Shanghai"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True) as ingest:
        assert ingest.stdin
        ingest.stdin.writelines(lines)
    if ingest.returncode:
        raise SystemExit("the lake could not be filled")
    Path("unfinished-lake").rename(lake)


def wait_for_summaries(lake: Path) -> None:
    began = time.monotonic()
    while len(list(lake.glob(f"{SUMMARIES}/**/missing.*.parquet"))) < len(list(lake.glob("hits/*/*"))):
        if time.monotonic() > began + 1800:
            raise SystemExit("the days were not summarised; each needs 20,000 rows")
        time.sleep(1)
    made, hits = (
        sum(file.stat().st_size for file in lake.glob(f"{folder}/**/*.*")) >> 20
        for folder in (SUMMARIES, "hits")
    )
    print(f"{lake}: summaries in {time.monotonic() - began:.0f} s, {made} MB beside {hits} MB", flush=True)


def ask_for_a_week(logsmelt: str, lake: Path) -> None:
    """The first query judges the visits of its days, and the next one finds them stored."""
    shutil.rmtree(lake / SUMMARIES, ignore_errors=True)
    days = sorted(f"{day.parent.name[3:]}{day.name[4:]}" for day in lake.glob("hits/*/*"))
    week = (logsmelt, "report", "traffic", "--lake", lake, "--from", days[-8], "--to", days[-2])
    first, again = run(*week), run(*week)
    print(
        f"{lake}: a week's traffic in {first.seconds:.1f} s, and again in {again.seconds:.1f} s", flush=True
    )


def draw(logsmelt: str, lake: Path) -> None:
    shutil.rmtree(lake / SUMMARIES, ignore_errors=True)
    command = [logsmelt, "serve", "--lake", str(lake), "--listen", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            (url,) = re.findall(r"http://\S+", server.stderr.readline())
            wait_for_summaries(lake)
            print(json.dumps(json.loads(run("node", WEB / "bench.ts", url).output), indent=2), flush=True)
        finally:
            server.terminate()


def measure(logsmelt: str, hits: int) -> None:
    """In the second lake every request has a random client, so summaries save almost nothing."""
    for name, lines in (("visits", simulated(logsmelt, hits)), ("scattered", traffic.lines(hits, DAYS))):
        fill(logsmelt, Path(f"{name}-lake"), lines)
        ask_for_a_week(logsmelt, Path(f"{name}-lake"))
        draw(logsmelt, Path(f"{name}-lake"))
