"""Every link, and every path of the tree that the manual names, leads somewhere."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FOLDERS = "bench|cli|controllers|docs|examples|models|plugin|runner|scenes|tests|tools|viewer"


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken(page, text):
    found = []
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", text):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            found.append(link)
    paths = re.findall(
        rf"(?<![\w/.$-])(?:{FOLDERS})/[\w/]+\.(?:c|h|xml|yaml|py|md)(?:\.inc)?\b", text
    )
    return found + [path for path in paths if not (ROOT / path).exists()]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(page):
    assert broken(page, page.read_text()) == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_it_sees_what_is_broken():
    text = "[a](none.md) [b](#nowhere) `scenes/none.yaml` [c](docs/mjcf.md#jcbsimdrive)"
    assert broken(PAGES[0], text) == ["none.md", "#nowhere", "scenes/none.yaml"]


def test_the_manual_stays_short():
    assert sum(len(page.read_text().split()) for page in PAGES) <= 32000
