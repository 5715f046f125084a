"""The manual's examples that need only the binary, page by page."""

import gzip
import re
import tomllib
from pathlib import Path

import pytest
from libraries import mmdb
from manual import blocks, example, pages_of
from servers import nginx_conf
from support import MARCH_14, ROOT, line, write
from transcripts import WHOLE_SIMULATIONS, TranscriptReader

MARCH = "--from 2025-03-01 --days 14"
WEB_LAKE = "logsmelt ingest /var/log/nginx"
FLUME = f"mkdir -p /data/flume/202503; logsmelt simulate app {MARCH} -o /data/flume/202503/events-1"
CRAWLER_RANGES = """
    mkdir -p /etc/nginx
    for name in common-crawlers special-crawlers bingbot; do
      echo '{"prefixes": [{"ipv4Prefix": "192.0.2.0/24"}]}' > $name.json
    done"""
# What a page takes its reader to have already.
GIVEN = {
    "docs/guides/alerts.md": WEB_LAKE,
    "docs/guides/app-logs.md": FLUME,
    "docs/guides/block-crawlers.md": CRAWLER_RANGES,
    "docs/guides/dashboard.md": WEB_LAKE,
    "docs/guides/fixing-stored-data.md": "logsmelt geo compact ip2region.xdb -o city.lsgeo",
    "docs/guides/follow-logs.md": "mkdir -p /etc/systemd/system",
    "docs/guides/ip-addresses.md": """
        printf '1.0.1.1\\n8.8.8.8\\n' > addresses.txt
        printf '中国###福建\\nempty\\n' > old-answers.txt""",
    "docs/guides/maintenance.md": WEB_LAKE,
    "docs/guides/maxcompute.md": WEB_LAKE,
    "docs/guides/other-engines.md": WEB_LAKE,
    "docs/guides/own-reports.md": WEB_LAKE,
    "docs/reference/api.md": WEB_LAKE,
    "docs/reference/app-reports.md": f"""
        logsmelt simulate app {MARCH} --devices 30 | logsmelt ingest - --preset app""",
    "docs/reference/countly.md": f"logsmelt simulate app {MARCH} | logsmelt ingest - --preset app",
    "docs/reference/detection.md": CRAWLER_RANGES,
    "docs/reference/metrics.md": f"""
        logsmelt simulate airline {MARCH} -o capture.log
        logsmelt ingest --follow capture.log --preset airline""",
    "docs/reference/steps.md": "echo 192.0.2.7 > staff.txt",
}
# A check of the blocklist where nginx would reload.
STAND_INS = """
nginx() { command nginx -t -p "$PWD" -c blocking.conf -e stderr; }
"""


def write_logs_in_other_formats():
    combined = '$remote_addr - $remote_user [$time_local] "$request" $status $body_bytes_sent'
    combined += ' "$http_referer" "$http_user_agent"'
    write("etc/nginx/nginx.conf", f"http {{ log_format timed '{combined} $request_time'; }}")
    write("etc/apache2/apache2.conf", r'LogFormat "%h %l %u %t \"%r\" %>s %b %D" timed' + "\n")
    write("timed.log", line().replace("\n", " 0.004\n") * 20)
    write("short.log", '203.0.113.7 [14/Mar/2025:09:26:53 +0800] "GET / HTTP/1.1" 200 0.004\n' * 20)
    write("vhosts.log", ("shop.example " + line(at=MARCH_14).replace("\n", " 4000\n")) * 20)
    write("apache.log", '203.0.113.7 - - [14/Mar/2025:09:26:53 +0800] "GET / HTTP/1.1" 200 5 4000\n' * 20)


@pytest.mark.parametrize("page", pages_of("docs"))
def test_a_page_can_be_followed(logsmelt, webhooks, page):
    reader = TranscriptReader(logsmelt)
    logsmelt.env["KAFKA_PASSWORD"] = "made-up-password"
    names = {"OPS_WEBHOOK": "SLACK_URL", "DING_WEBHOOK": "DINGTALK_URL", "DING_SECRET": "DINGTALK_SECRET"}
    logsmelt.env |= {name: webhooks.env[variable] for name, variable in names.items()}
    cities = mmdb({"0.0.0.0/1": {"country_code": "CN", "state1": "Fujian", "city": "Fuzhou"}})
    write("vendor.mmdb.gz", gzip.compress(cities))
    write("blocking.conf", nginx_conf(f"access_log off; include {reader.root}/etc/nginx/crawlers.conf;"))
    write_logs_in_other_formats()
    reader.shell(GIVEN.get(page, ""))

    reader.before = STAND_INS
    if any(block.language == "console" for block in blocks(page)):
        reader.before += WHOLE_SIMULATIONS
    if page in ("docs/reference/api.md", "docs/reference/simulate.md"):
        reader.before += (
            "logsmelt serve --collect" if page == "docs/reference/simulate.md" else "logsmelt serve"
        )
    if page == "docs/reference/steps.md":
        shop = (ROOT / "examples/shop.toml").read_text()
        reader.settings = re.search(r"\[input\].*?\n\n", shop, re.DOTALL)[0]
    reader.follow("docs", page)


def test_the_hooks_fields_are_the_presets(logsmelt):
    preset = tomllib.loads(logsmelt.run("preset", "airline").stdout)
    shown = example("docs/reference/airline-preset.md", "time_local").text
    assert re.findall(r"\w+", shown) == preset["input"]["separated"]["capture"]["fields"]


def test_a_lake_has_the_layout_shown(logsmelt):
    logsmelt.ingest("-", stdin=line() + "no request\n")
    for row in example("docs/design/lake.md", "lake/hits").text.splitlines():
        if not re.search("summaries|erased|alerts|publishing|found", row):  # which other commands make
            assert list(Path().glob(re.sub(r"NAME|(?<==)\d+", "*", row.split()[0]))), row
