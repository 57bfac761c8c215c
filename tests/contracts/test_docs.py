"""The sessions in the README and the manual run as shown, and their links lead somewhere."""

import doctest
import re

import pytest
from support import ROOT

import senet

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def name_of(page):
    return page.relative_to(ROOT).as_posix()


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, marks=[pytest.mark.slow] * (page.name == "judging.md"), id=name_of(page))
        for page in PAGES
        if ">>> " in page.read_text("utf-8")
    ],
)
def test_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = re.sub(r"^```$", "", page.read_text("utf-8"), flags=re.MULTILINE)
    test = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test)
    assert (failed, attempted > 0) == (0, True)


def links_of(page):
    """The file and the anchor of each link within the project."""
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8"))
    return [((page.parent / path if path else page).resolve(), anchor) for path, anchor in links]


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.+)", page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links(page):
    assert [
        (path, anchor)
        for path, anchor in links_of(page)
        if not path.exists() or (anchor and anchor not in anchors_of(path))
    ] == []


def test_the_index_lists_every_page():
    index = ROOT / "docs" / "index.md"
    listed = {path for path, _ in links_of(index)}
    assert [page for page in PAGES[1:] if page != index and page.resolve() not in listed] == []


def test_the_packages_own_example():
    assert tuple(doctest.testmod(senet)) == (0, 3)
