"""The keyword arguments match the command's flags, and mypy checks them."""

import re
import subprocess
import sys

import pytest
from logsmelt import Error, Geo, Options, Pipeline, ReportOptions
from logsmelt._options import overrides_for
from support import ROOT, write


def keywords_in(help_text):
    return {flag.replace("-", "_") for flag in re.findall(r"^ {2,6}--([\w-]+)", help_text, re.MULTILINE)}


def test_every_pipeline_flag_that_changes_rows_is_an_option(logsmelt):
    group = logsmelt.run("pipe", "--help").stdout.partition("\nPipeline:\n")[2].partition("\n\n")[0]
    others = {"preset", "spider_keyword", "tz", "parquet", "redis", "threads", "memory"}
    assert keywords_in(group) == Options.__optional_keys__ | others


def test_every_report_flag_is_an_option(logsmelt):
    others = {
        "limit",
        "html",
        "lake",
        "format",
        "spider_keyword",
        "threads",
        "memory",
        "set",
        "send",
        "config",
    }
    others |= {"visit_gap", "assets", "addresses", "page_keys", "site", "route"}  # the lake keeps these
    options = {keyword.rstrip("_") for keyword in ReportOptions.__optional_keys__}
    assert keywords_in(logsmelt.run("report", "--help").stdout) == options | others


@pytest.mark.parametrize("keyword", sorted(Options.__optional_keys__ - {"config", "label"}))
def test_an_option_sets_the_same_key_as_its_flag(logsmelt, keyword):
    """No key takes a table, so a file that gives one fails, unless the flag overrides that same key."""
    ((_, key, _),) = overrides_for({keyword: "1"})
    config = write("site.toml", f"{key} = {{ wrong = true }}\n")

    def stderr(*flags):
        return logsmelt.run("check", "--config", config, *flags, code=None).stderr

    assert "site.toml" in stderr()
    assert "site.toml" not in stderr("--" + keyword.replace("_", "-"), "1")


def test_a_hint_names_the_keyword(logsmelt):
    library = write("geo.txt", "192.0.2.0,192.0.2.255,中国\n".encode("gbk"))
    with pytest.raises(Error, match='as in encoding="gbk"'):
        Pipeline(geo=library, mask="off")
    with pytest.raises(Error, match='as in columns="start,end'):
        Geo(write("geo.csv", "192.0.2.0,192.0.2.255,CN\n"), columns=["a", "b", "country"])


def test_a_quoted_line_keeps_its_flags(logsmelt):
    with pytest.raises(Error, match="# like --mask"):
        Pipeline(config=write("site.toml", 'mask.mode = "hmca"  # like --mask'))


def test_mypy_finds_a_wrong_name_or_type(logsmelt):
    good = ['Pipeline(trusted_proxy=["10.0.0.0/8"], ipv4_prefix=24)', 'Lake().report("pages", by=["host"])']
    bad = [
        'Pipeline(trusted_proxies="10.0.0.0/8")',
        'Pipeline(mask="hmca")',
        'Pipeline(ipv4_prefix="24")',
        'Lake(threads="2")',
        'Lake().report("pages", dya="today")',
        'Lake().report("pages", where=1)',
    ]
    script = write(
        "script.py", "\n".join([*bad, *good]).join(["from logsmelt import Lake, Pipeline\n", "\n"])
    )
    files = [script, ROOT / "python/logsmelt/__init__.py"]
    command = [sys.executable, "-m", "mypy", "--config-file", ROOT / "pyproject.toml", *files]
    output = subprocess.run(command, capture_output=True, text=True).stdout
    flagged = {int(number) for number in re.findall(r"script\.py:(\d+): error", output)}
    assert flagged == set(range(2, 2 + len(bad))), output
