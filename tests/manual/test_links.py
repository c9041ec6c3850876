"""Every link within the manual leads to a file, and to a heading that it has."""

import re

import pytest

from tests.manual.examples import PAGES, ROOT

LINKING_PAGES = [*PAGES, ROOT / "CHANGELOG.md", ROOT / "data/README.md"]


def prose_of(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)


def anchors_of(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_in(page):
    without_code = re.sub(r"`[^`\n]*`", "", prose_of(page))
    return [link for link in re.findall(r"\]\(([^)\s]+)\)", without_code) if "://" not in link]


def is_broken(link, page):
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    return not target.exists() or bool(anchor and anchor not in anchors_of(target))


@pytest.mark.parametrize("page", LINKING_PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_no_link_is_broken(page):
    assert [link for link in links_in(page) if is_broken(link, page)] == []


def test_the_readme_lists_every_page():
    listed = {link.partition("#")[0] for link in links_in(ROOT / "README.md")}
    assert {f"docs/{page.name}" for page in PAGES[1:]} - listed == set()
