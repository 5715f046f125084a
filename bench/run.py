"""Compare logsmelt with other programs on the same work, and check that their results agree."""

import argparse
import os
from collections.abc import Callable
from pathlib import Path

import airline
import app
import buckets
import crawlers
import dashboard
import geo
import real
import receive
import scaling
import shapes
import spark
import table
import topics
import traffic
from inputs import make_countries, make_file
from measure import hardware

ROOT = Path(__file__).resolve().parent.parent
LOGSMELT = os.environ.get("LOGSMELT", str(ROOT / "build/release/bin/logsmelt"))
COUNTRIES = ROOT / "data/node_modules/@ip-location-db/dbip-country/dbip-country-ipv4-num.csv"


def main() -> None:
    parts: dict[str, Callable[[], None]] = {
        "table": lambda: table.measure(LOGSMELT, args.lines, args.rounds, args.threads),
        "shapes": lambda: shapes.measure(LOGSMELT, args.lines, args.rounds, args.threads),
        "real": lambda: real.measure(LOGSMELT, real_logs, args.lines, args.rounds, args.threads),
        "scaling": lambda: scaling.measure(LOGSMELT, args.lines, args.rounds),
        "lookups": lambda: geo.search(Path(LOGSMELT).with_name("geo_bench"), libraries or [COUNTRIES]),
        "compact": lambda: geo.compact(LOGSMELT, args.ranges, args.rounds),
        "app": lambda: app.fork(LOGSMELT, args.batches, args.rounds, args.threads),
        "collect": lambda: app.collector(LOGSMELT, args.rounds, args.threads),
        "countly": lambda: app.countly(LOGSMELT, args.rounds),
        "receive": lambda: receive.measure(LOGSMELT, args.lines, args.rounds),
        "airline": lambda: airline.measure(LOGSMELT, args.lines // 5, args.rounds, args.threads),
        "topics": lambda: topics.measure(LOGSMELT, args.lines // 5, args.rounds),
        "bucket": lambda: buckets.measure(LOGSMELT, args.lines, args.rounds, args.threads),
        "crawlers": lambda: crawlers.measure(LOGSMELT, range(101, 106)),  # tuned on seeds 1 to 3
        "spark": lambda: spark.measure(args.rounds, args.threads),
        "dashboard": lambda: dashboard.measure(LOGSMELT, args.lines * 10),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts, nargs="+", default=list(parts))
    parser.add_argument("--lines", type=int, default=5_000_000)
    parser.add_argument("--batches", type=int, default=1_000_000, help="of app logs")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--geo", action="append", default=[], help="an IP library to search; repeatable")
    parser.add_argument("--real", nargs="+", default=[], help="real logs, which may be gzip files")
    parser.add_argument("--ranges", type=int, default=10_000_000, help="how many ranges to compact")
    args = parser.parse_args()
    libraries = [Path(library).resolve() for library in args.geo]
    real_logs = [Path(log).resolve() for log in args.real]

    work = ROOT / "build/bench" / str(args.lines)
    work.mkdir(parents=True, exist_ok=True)
    os.chdir(work)
    os.environ["LOGSMELT_MASK_KEY"] = "benchmark"
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    make_countries(LOGSMELT)
    make_file("access.log", traffic.lines(args.lines))
    size = Path("access.log").stat().st_size / 2**20
    print(f"{hardware()}; {args.threads} threads; {args.lines:,} lines, {size:,.0f} MB", flush=True)
    for part in args.only:
        print(f"== {part}", flush=True)
        parts[part]()


if __name__ == "__main__":
    main()
