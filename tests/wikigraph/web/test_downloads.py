"""Every list as a file in each format, which must be the one that its command writes."""

import codecs
import io
import json
import re
from html import unescape

import pytest

from tests.wikigraph.web.client import get
from wikigraph.web import exports
from wikigraph.web.answers import Answers
from wikigraph.web.notes import collected_notes

USUAL_COLUMNS = "--columns=place,title,rank,links_in,links_out,red_links,bytes"


def download_links(url, screen, label="Downloads"):
    """The address of each format's link, in the group of links with that label."""
    group = re.search(rf'aria-label="{label}">(.*?)\n</span>', get(url, screen).text, re.DOTALL)[1]
    addresses = map(unescape, re.findall(r'<a download href="(.*?)"', group))
    return {re.match(r"/\w+\.(\w+)", address)[1]: address for address in addresses}


# Each list is compared with its command in one format, since the formats do not depend on the list.
@pytest.mark.slow
@pytest.mark.parametrize(
    ("screen", "label", "ending", "command"),
    [
        ("/pages?where=bytes>50&sort=title", "", "xlsx", f"pages --where=bytes>50 --sort=title {USUAL_COLUMNS}"),
        ("/category?name=Planets&columns=title,bytes", "", "wiki", "pages --category=Planets --columns=title,bytes"),
        ("/categories?q=s", "", "wiki", "categories --match=s"),
        ("/wanted", "", "xlsx", "wanted"),
        ("/page?title=Moon", " of links in", "csv", "pages --links-to=Moon --columns=title,rank"),
        ("/page?title=Moon", " of related pages", "wiki", "related Moon"),
        ("/page?title=Moon", " of who gives it its rank", "csv", "explain Moon --top=1000"),
        ("/path?from=Moon&to=Neptune", "", "csv", "path Moon Neptune --all"),
    ],
)
def test_a_file_is_the_commands(url, wiki, job, tmp_path, screen, label, ending, command):
    name, *arguments = command.split()
    job(name, wiki.directory, *arguments, "-o", f"written.{ending}")
    links = download_links(url, screen, f"Downloads{label}")
    files = {each: get(url, address) for each, address in links.items()}
    assert {each: file.status for each, file in files.items()} == {"xlsx": 200, "csv": 200, "wiki": 200}
    written = (tmp_path / f"written.{ending}").read_bytes()
    assert files[ending].content.removeprefix(codecs.BOM_UTF8) == written.removeprefix(codecs.BOM_UTF8)


def test_changes_have_the_old_titles_that_the_screen_shows(url, wiki, old, job):
    printed = job("compare", old, wiki.directory, "--old-titles", "--format=wikitext").stdout
    assert get(url, download_links(url, "/changes")["wiki"]).text == printed and "[[Le Verrier]]" in printed
    assert "old_title" not in get(url, "/changes.csv").text


@pytest.mark.parametrize(
    ("screen", "label", "titles"),
    [
        ("/search?q=007", "", ["007"]),
        ("/missing?title=Star&columns=title&sort=title", "", ["Helium", "Hydrogen"]),
        ("/page?title=Iron", " of red links", ["Water", "Rust"]),
        ("/page?title=007", " of links in", ["=1+1"]),
        ("/category?name=Chemical+elements", " of its subcategories", ["Metals", "Noble gases"]),
    ],
)
def test_a_spreadsheet_has_each_title_as_text(chemistry_url, package, screen, label, titles):
    file = get(chemistry_url, download_links(chemistry_url, screen, f"Downloads{label}")["xlsx"])
    sheet = package("openpyxl").load_workbook(io.BytesIO(file.content)).active
    assert [(cell.value, cell.data_type) for cell in sheet["A"][1:]] == [(title, "s") for title in titles]


def test_a_download_with_a_bad_filter_is_an_error(chemistry_url):
    response = get(chemistry_url, "/pages.xlsx", where="mass>1")
    assert (response.status, "no column 'mass'" in json.loads(response.text)["error"]) == (400, True)


@pytest.mark.parametrize(
    ("name", "asked", "bound", "rows"),
    [
        ("pages", {}, "exports.MOST_IN_A_DOWNLOAD", 91),
        ("wanted", {}, "exports.MOST_IN_A_DOWNLOAD", 19),
        ("categories", {"parent": ("Astronomy",)}, "exports.MOST_IN_A_DOWNLOAD", 5),
        ("search", {"q": "belt"}, "exports.MOST_FOUND_IN_A_DOWNLOAD", 2),
        ("paths", {"from": "Apollo 11", "to": "Neptune"}, "answers.MOST_TITLES_IN_CHAINS", 8),
    ],
)
def test_a_file_is_said_to_be_cut_only_if_it_is(wiki, monkeypatch, name, asked, bound, rows):
    file_of = getattr(exports.Exports(Answers(wiki, None)), name)
    for most, is_cut in ((rows, False), (rows - 1, True)):
        monkeypatch.setattr(f"wikigraph.web.{bound}", most)
        with collected_notes() as notes:
            file = file_of(asked)
        assert (file.is_cut, len(file.rows) < rows, "Only the first" in "".join(notes)) == (is_cut, is_cut, is_cut)
