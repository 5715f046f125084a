"""The manual's examples, taken from its Markdown, and which test runs each.

A block is run by the test that names it with `example`, or else by the suite of `SUITES` that it needs, or
else by tests/docs. So a new block runs unasked, and one that cannot run fails until it is in `NOT_RUN`.
"""

import ast
import functools
import re
from typing import NamedTuple

from support import ROOT

PATHS = [*sorted(ROOT.glob("README*.md")), ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/**/*.md"))]
PAGES = {str(path.relative_to(ROOT)): path for path in PATHS}
# Each Chinese page and its original. Only the original is run, and a test checks that their blocks are equal.
TRANSLATIONS = {
    "README.zh-CN.md": "README.md",
    "docs/zh-CN/tutorial.md": "docs/tutorial.md",
    "docs/zh-CN/ip-addresses.md": "docs/guides/ip-addresses.md",
    "docs/zh-CN/app-answers.md": "docs/guides/app-answers.md",
    "docs/zh-CN/pv-uv.md": "docs/guides/pv-uv.md",
    "docs/zh-CN/app-logs.md": "docs/guides/app-logs.md",
    "docs/zh-CN/app-sdks.md": "docs/guides/app-sdks.md",
    "docs/zh-CN/request-streams.md": "docs/guides/request-streams.md",
}
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)

# By page, and how the block begins.
NOT_RUN = {
    ("README.md", "make demo"): "It runs these tests, of which one runs the demo",
    ("docs/guides/app-sdks.md", "import Countly"): "It needs a bundler or React Native",
    ("docs/guides/app-sdks.md", "const "): "web/tests/countly.spec.ts runs these",
    ("docs/guides/app-sdks.md", "CountlyConfig"): "It needs Android",
    ("docs/guides/app-sdks.md", "let config"): "It needs iOS",
    ("docs/guides/app-sdks.md", "await Countly"): "It needs Flutter",
    ("docs/guides/kubernetes.md", "kubectl "): "It needs a cluster",
    ("docs/guides/kubernetes.md", "make package"): "It needs Docker",
    ("docs/guides/kubernetes.md", "serve "): "The arguments of a container",
    ("docs/guides/many-servers.md", "sinks:"): "It needs Vector",
    ("docs/guides/many-servers.md", "[OUTPUT]"): "It needs Fluent Bit",
    ("docs/guides/many-servers.md", "output {"): "It needs Logstash",
    ("docs/guides/many-servers.md", "exporters:"): "It needs the OpenTelemetry Collector",
    ("docs/guides/cdn-bucket.md", "logsmelt ingest"): "It needs a cloud",
    ("docs/guides/maxcompute.md", "add jar"): "It needs the MaxCompute service",
    ("docs/reference/airline-preset.md", "0 NULL"): "A sketch of a layout",
    ("docs/guides/shared-lake.md", "logsmelt publish"): "It needs a cloud's bucket, or a cluster",
    ("docs/reference/publish.md", "URL/hits"): "A sketch of a layout",
    ("docs/design/architecture.md", "source "): "A diagram",
    ("docs/reference/detection.md", "score ="): "A formula",
    ("docs/guides/dashboard.md", "#/traffic"): "A sketch of a link",
}
# Patterns for the page's name, a newline, and the block.
SUITES = {
    "cluster": r"\Adocs/guides/spark\.md",
    "python": r"\Adocs/reference/python\.md",
    "services": r"kafka://|redis://|mysql",
    "packages": r"\.tar\.gz|logsmelt completions|logsmelt manual",
}


class Block(NamedTuple):
    page: str
    line: int
    language: str
    text: str

    def begins(self, page, start):
        return self.page == page and self.text.startswith(start)

    def __str__(self):
        return f"{self.page}:{self.line}"


@functools.cache
def blocks(page):
    text = PAGES[page].read_text()
    return [Block(page, text.count("\n", 0, at.start()) + 1, *at.groups()) for at in FENCE.finditer(text)]


def prose(page):
    return FENCE.sub("", PAGES[page].read_text())


def example(page, start):
    """Give both as literals: they are also read from the tests' source, to leave this block to its test."""
    (block,) = (block for block in blocks(page) if block.begins(page, start))
    return block


@functools.cache
def named_by_tests():
    sources = (path.read_text() for path in ROOT.glob("tests/*/*.py"))
    return {
        example(*map(ast.literal_eval, node.args))
        for source in sources
        if "example(" in source
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "example"
    }


def suite_of(block):
    if block.page in TRANSLATIONS or block in named_by_tests() or any(block.begins(*key) for key in NOT_RUN):
        return None
    text = f"{block.page}\n{block.text}"
    return next((suite for suite, needs in SUITES.items() if re.search(needs, text)), "docs")


def examples(suite, page):
    return [block for block in blocks(page) if suite_of(block) == suite]


def pages_of(suite):
    return [page for page in PAGES if examples(suite, page)]
