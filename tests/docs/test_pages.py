"""The manual as text: its links, the names that it uses, and its translations."""

import os
import re
import tomllib
from pathlib import Path

import pytest
from manual import NOT_RUN, PAGES, TRANSLATIONS, blocks, prose
from support import ROOT

CODE = re.compile(r"`[^`]*`")


def links(page):
    return re.findall(r"\]\(([^)]+)\)", CODE.sub("", prose(page)))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def spans():
    return [(page, span[1:-1]) for page in PAGES for span in CODE.findall(prose(page))]


def test_links_lead_somewhere():
    def leads_somewhere(page, link):
        name, _, anchor = link.partition("#")
        target = PAGES[page].parent / name if name else PAGES[page]
        return target.exists() and (not anchor or anchor in anchors(str(target.resolve().relative_to(ROOT))))

    local = [(page, link) for page in PAGES for link in links(page) if not link.startswith("https://")]
    assert [each for each in local if not leads_somewhere(*each)] == []


def linked_files(page):
    return {(PAGES[page].parent / link.partition("#")[0]).resolve() for link in links(page)}


def test_the_index_links_every_page():
    pages = [page for page in PAGES if page.startswith("docs/") and page != "docs/README.md"]
    assert [page for page in pages if PAGES[page] not in linked_files("docs/README.md")] == []


@pytest.mark.parametrize("readme", ["README.md", "README.zh-CN.md"])
def test_a_readme_links_every_page_in_its_language(readme):
    other_language = TRANSLATIONS.values() if readme in TRANSLATIONS else TRANSLATIONS.keys()
    pages = [page for page in PAGES if page != readme and page not in other_language]
    assert [page for page in pages if PAGES[page] not in linked_files(readme)] == []


def test_each_translation_is_listed_and_linked_with_its_original():
    assert {page for page in PAGES if "zh-CN" in page} == TRANSLATIONS.keys()
    for translation, original in TRANSLATIONS.items():
        assert PAGES[original] in linked_files(translation)
        assert PAGES[translation] in linked_files(original)


def test_no_block_hides_from_the_tests():
    hidden = re.compile(r"^ *(?:```|~~~).*|(?<=\n\n)(?: {4}|\t).*", re.MULTILINE)
    assert [(page, found) for page in PAGES for found in hidden.findall(prose(page))] == []


def test_each_excuse_is_for_a_block_that_exists():
    assert [key for key in NOT_RUN if not any(block.begins(*key) for block in blocks(key[0]))] == []


@pytest.mark.parametrize(("translation", "original"), TRANSLATIONS.items())
def test_a_translation_has_the_same_commands_and_output(translation, original):
    def without_comments(page):
        return [(block.language, re.sub(r" +# .*", "", block.text)) for block in blocks(page)]

    assert without_comments(translation) == without_comments(original)


def test_the_messages_in_troubleshooting_exist(logsmelt):
    """A row that starts with code quotes a message, with … for each part that varies."""
    cells = re.findall(r"^\| (`.*?) \|", prose("docs/troubleshooting.md"), re.MULTILINE)
    parts = [part.strip() for cell in cells for span in CODE.findall(cell) for part in span[1:-1].split("…")]
    binary = Path(logsmelt.binary).read_bytes()
    assert parts
    assert [part for part in parts if part.encode() not in binary] == []


def test_the_flags_in_the_text_exist(logsmelt):
    flag = re.compile(r"--[a-z][a-z0-9-]*")
    known = flag.findall(logsmelt.run("manual").stdout.replace("\\-", "-"))
    known += flag.findall((ROOT / "bench/run.py").read_text()) + ["--help"]
    assert [(page, name) for page, span in spans() for name in flag.findall(span) if name not in known] == []


def test_the_make_targets_in_the_manual_exist():
    known = re.findall(r"^([a-z-]+):", (ROOT / "Makefile").read_text(), re.MULTILINE)
    code = spans() + [(page, block.text) for page in PAGES for block in blocks(page)]
    named = [(page, name) for page, text in code for name in re.findall(r"(?m)^make ([a-z-]+)", text)]
    assert [each for each in named if each[1] not in known] == []


def test_the_command_reference_is_current(logsmelt):
    page, generated = (
        PAGES["docs/reference/commands.md"],
        logsmelt.run("manual", "--format", "markdown").stdout,
    )
    if os.environ.get("UPDATE_DOCS"):
        page.write_text(generated)
    assert page.read_text() == generated, "CONTRIBUTING.md says how to update it"


def test_each_sign_of_a_visit_is_in_the_manual_and_has_a_translation():
    manual, chinese = (
        (ROOT / name).read_text() for name in ("docs/reference/visits.md", "web/src/text/signs.ts")
    )
    for sign in tomllib.loads((ROOT / "tests/plain_visits/signs.toml").read_text())["sign"]:
        assert f"| {sign['words']} | {sign['weight']} |" in manual
        assert f'"{sign["words"]}":' in chinese
