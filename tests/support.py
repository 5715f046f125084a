import json
import os
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BROWSER = "Mozilla/5.0 (X11; Linux x86_64; rv:130.0) Gecko/20100101 Firefox/130.0"
MARCH_14 = 1741910400  # 2025-03-14 00:00 UTC
TOKEN = "e9b10d22c9d63ddc8337e7d9b3f85a2c"  # of 13800000000, by the key example-key
# After this many seconds, a wait counts as a hang. A binary with a sanitizer is many times slower.
PATIENCE = 300 if os.environ.get("SANITIZER_REPORTS") else 60


def line(target="/", ip="203.0.113.10", at=MARCH_14, status=200, agent=BROWSER, referer="-", method="GET"):
    stamp = time.strftime("%d/%b/%Y:%H:%M:%S +0000", time.gmtime(at))
    return f'{ip} - - [{stamp}] "{method} {target} HTTP/1.1" {status} 512 "{referer}" "{agent}"\n'


def timed_line(host="shop.example", seconds=0.125, **fields):
    """In the format of deploy/nginx-log-format.conf."""
    return f'{line(**fields)[:-1]} "-" "{host}" {fields.get("at", MARCH_14):.3f} 80 {seconds} "-" "-"\n'


def lines(first, last):
    """Lines that their paths tell apart."""
    return "".join(line(f"/{n}", at=MARCH_14 + n) for n in range(first, last))


def write(name, content, mode="wb"):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open(mode) as file:
        file.write(content.encode() if isinstance(content, str) else content)
    return path


def eventually(test):
    deadline = time.monotonic() + PATIENCE
    while not test():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@contextmanager
def broken_lake():
    """Commits fail meanwhile."""
    staging = Path("lake/_logsmelt/staging")
    staging.rename("aside")
    write(staging, "a file in the way of the folder")
    yield
    staging.unlink()
    Path("aside").rename(staging)


def stored_numbers(lake="lake"):
    """The N of each path /N, as the DuckDB shell reads them."""
    rows = duckdb_shell(f"SELECT path[2:]::INT AS n FROM read_parquet('{lake}/hits/*/*/*') ORDER BY n")
    return [row["n"] for row in rows]


def duckdb_shell(query):
    done = subprocess.run(["duckdb", "-json", "-c", query], capture_output=True, check=True)
    return json.loads(done.stdout)
