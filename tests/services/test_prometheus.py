"""/metrics, the shipped rules and the dashboard's queries, on a real Prometheus."""

import json
import math
import re
import shutil
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlencode

import pytest
from collector import collecting
from manual import example
from servers import free_port, serving
from support import ROOT, eventually, timed_line, write
from workers import OPENER, exposition_at, follower

RULES = ROOT / "deploy/prometheus-rules.yml"
PAGE = "docs/guides/prometheus.md"


def promtool(*args, **options):
    done = subprocess.run(["promtool", *args], capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr


@contextmanager
def prometheus(*targets):
    """Configured as in the guide. Yields a function that calls its API."""
    config = example("docs/guides/prometheus.md", "rule_files").text
    config = config.replace('["127.0.0.1:9108"]', json.dumps(targets))
    config = config.replace("15s", "500ms") + "global: { evaluation_interval: 500ms }\n"
    shutil.copy(RULES, ".")
    address = f"127.0.0.1:{free_port()}"

    def api(path, **parameters):
        with OPENER.open(f"http://{address}/api/v1/{path}?{urlencode(parameters)}") as answer:
            return json.load(answer)["data"]

    def is_ready():
        with suppress(OSError):
            return api("query", query="1")

    command = ["prometheus", "--config.file", write("prometheus.yml", config), "--log.level", "warn"]
    with serving([*command, "--storage.tsdb.path", "tsdb", "--web.listen-address", address], is_ready):
        yield api


def dashboard_queries():
    dashboard = json.loads((ROOT / "deploy/grafana-dashboard.json").read_text())
    assert dashboard["description"].startswith("Not run")
    queries = [target["expr"] for panel in dashboard["panels"] for target in panel["targets"]]
    values = {"$__rate_interval": "1m"}
    for variable in dashboard["templating"]["list"]:
        if variable["type"] == "query":
            selector, label = re.fullmatch(r"label_values\((.*), (\w+)\)", variable["query"]).groups()
            queries.append(f"count(count by ({label}) ({selector}) unless on ({label}) vector(1))")
            values["$" + variable["name"]] = variable["allValue"]
    return [re.sub(r"\$\w+", lambda found: values[found[0]], query) for query in queries]


def test_the_dashboard_and_the_rules_work_on_real_metrics(logsmelt, kafka):
    topic = kafka.new_topic()
    with (
        follower(logsmelt, "a.log", "--log-format", "logsmelt") as files,
        follower(logsmelt, kafka.url(topic), "--lake", "other", name="topic") as stream,
        prometheus(files.address(), stream.address()) as api,
    ):

        def values(query):
            return [float(each["value"][1]) for each in api("query", query=query)["result"]]

        def fails_slowly():
            write("a.log", timed_line(seconds=3, status=502, at=time.time()) * 200, "ab")
            time.sleep(0.2)
            return {each["labels"]["alertname"] for each in api("alerts")["alerts"]} >= {
                "SiteServerErrors",
                "SiteSlow",
            }

        eventually(fails_slowly)
        for query in dashboard_queries():
            print(query)
            eventually(lambda query=query: any(map(math.isfinite, values(query))))
        rules = [rule for group in api("rules")["groups"] for rule in group["rules"]]
        assert [rule["name"] for rule in rules if rule["health"] == "err"] == []
        used = set(re.findall(r"(?<![\w:])logsmelt_\w+", RULES.read_text()))
        assert [name for name in used if not values(name)] == []
        for worker in (files, stream):
            promtool("check", "metrics", input=exposition_at(worker.address()))


def test_the_collectors_metrics_are_well_formed(logsmelt):
    with collecting(logsmelt) as server:
        promtool("check", "metrics", input=exposition_at(f"127.0.0.1:{server.port}"))


def test_the_rules_fire_only_when_they_should():
    cases = Path(__file__).with_name("prometheus_rule_cases.yml")
    promtool("check", "rules", RULES)
    promtool("test", "rules", cases)
    for alert in re.findall(r"alert: (\w+)", RULES.read_text()):
        assert f'alertname="{alert}"' in cases.read_text()
        assert f"| `{alert}` |" in (ROOT / PAGE).read_text()


@pytest.mark.parametrize(("preset", "requests"), [("web", 3), ("ship", None)])
def test_a_run_without_a_lake(logsmelt, kafka, preset, requests):
    source, sink = kafka.new_topic(), kafka.new_topic()
    kafka.send(source, [timed_line(status=503)[:-1]] * 3)
    options = ("--preset", preset, "--no-lake", "--sink", sink, "--start", "earliest")
    with follower(logsmelt, kafka.url(source), *options) as worker:
        label = f'{{source="{kafka.url(source)}"}}'
        worker.wait_for(lambda: worker.metrics()[f"source_records_total{label}"] == 3)
        metrics = worker.metrics()
    assert metrics.get('requests_total{host="shop.example",status="5xx",client="person"}') == requests
    assert metrics[f"source_lag_records{label}"] == 0
    # A line that is not parsed has the time of its reading.
    assert (metrics[f"source_lag_seconds{label}"] > 86400) == (preset == "web")
