"""The filters `in_` and `not_in`, with lists as editors save them."""

import gzip
import logging

import pytest

from tests.added_columns import wiki_of
from wikigraph import Index, InputError, UsageError, write_table

TITLES = ["Sun", "Åland", "Page, Arizona", '"Heroes"', "Heroes", "-ism", "1984", "Title", "A & ''B''"]
LISTED = {"Sun", "Åland", "Page, Arizona", '"Heroes"', "-ism"}
PLAIN = 'Page, Arizona\nSol\nåland\n"Heroes"\n-ism\nSun\n'


@pytest.fixture(scope="module")
def wiki(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    (folder / "wiki.xml").write_bytes(wiki_of({title: row for row, title in enumerate(TITLES, 1)}, {"Sol": "Sun"}))
    return Index.build(folder / "wiki.xml", folder / "index")


@pytest.fixture
def listed(wiki, tmp_path):
    def titles(content, name="list.txt"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return set(wiki.select(in_=tmp_path / name)["title"].to_pylist())

    return titles


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        "\ufeff\r\n" + PLAIN.replace("\n", " \r\n\r\n").rstrip(),
        PLAIN.encode("utf-16"),
        gzip.compress(PLAIN.encode()),
        "title\n" + PLAIN,
        PLAIN.replace("Page, Arizona", "https://xx.wikipedia.org/wiki/Page,_Arizona"),
        "".join(f"* {title}\n" for title in PLAIN.splitlines()),
        "".join(f"[[{title}]]\n" for title in PLAIN.splitlines()),
        "== To do ==\n<!-- * [[Title]] -->\n{{Columns}}\n"
        + "".join(f"#* '''[[:{title}#Top|this]]''' needs work\n" for title in PLAIN.splitlines()),
        'title\n"Page, Arizona"\nSol\nÅland\n"""Heroes"""\n\'-ism\n',
        'n;Article\n1;Page, Arizona\n2;Sol\n3;Åland\n4;"""Heroes"""\n5;-ism\n',
    ],
)
def test_the_ways_in_which_a_list_is_saved(listed, caplog, content):
    assert listed(content) == LISTED
    assert not [record for record in caplog.records if record.levelno >= logging.WARNING]


@pytest.mark.parametrize("columns", ["title", "place,title,rank"])
@pytest.mark.parametrize("output", ["a.txt", "a.tsv", "a.csv", "a.wiki", "a.parquet", "parts/"])
def test_what_pages_writes_is_a_list(wiki, tmp_path, caplog, columns, output):
    chosen = LISTED | {"A & ''B''"}
    write_table(wiki.select(in_=chosen, columns=columns), f"{tmp_path}/{output}")
    assert set(wiki.select(in_=tmp_path / output)["title"].to_pylist()) == chosen
    assert "name no page" not in caplog.text


def test_lines_are_always_titles(listed):
    assert listed("Title\n1984\n2\n") == {"Title", "1984"}


def test_what_is_left_out_is_counted(listed, caplog):
    assert listed("Sun\nSUN\n\nhttps://de.wikipedia.org/wiki/Heroes\n") == {"Sun"}
    assert "titles that name no page: 2 of 3, such as 'SUN', 'https:" in caplog.text
    assert "URLs of another wiki" in caplog.text
    assert listed("* [[Sun]], see [[Heroes]]\n") == {"Sun"}
    assert "not the first of their line, and are left out: 1" in caplog.text


@pytest.mark.parametrize("content", ["", " \n\n", "title\n", "title,rank\n"])
def test_an_empty_list_keeps_nothing(wiki, listed, tmp_path, caplog, content):
    assert listed(content) == set()
    assert wiki.count(not_in=tmp_path / "list.txt") == len(TITLES)
    assert "is empty" in caplog.text


def test_a_set_of_titles(wiki):
    assert (wiki.count(in_={"sol", "Sun", "Nowhere"}), wiki.count(in_={"Nowhere"}), wiki.count(in_=set())) == (1, 0, 0)
    with pytest.raises(UsageError, match="a title is a string"):
        wiki.count(in_={1984})


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Mars\nVenus\n", "no line of .* names a page, such as 'Mars', 'Venus'"),
        ("Q525\nQ405\n", "look like Wikidata items"),
        ("k,n\nSun,1\n", "seems to have several columns"),
        ("Sun\t1\nÅland\t2\n", "has several columns, with tabs"),
        (b"PK\x03\x04 and so on", "a spreadsheet"),
        (b"\x89PNG\r\n\x1a\n\0\0", "is not text in UTF-8 or UTF-16"),
        ("Åland\n".encode("cp1252"), "Save it as UTF-8"),
        ("<!DOCTYPE html>\n<html>", "an HTML page"),
    ],
)
def test_a_file_that_is_no_list_of_pages(listed, content, message):
    with pytest.raises(InputError, match=message):
        listed(content)


def test_titles_that_are_not_in_a_set_are_refused(wiki):
    with pytest.raises(UsageError, match="Give titles as a set"):
        wiki.count(in_=[])
    with pytest.raises(InputError, match="'Sun' is a page, and no file"):
        wiki.count(in_=["Sun", "Heroes"])
    with pytest.raises(UsageError, match="a file's path or a set, not ChunkedArray"):
        wiki.count(in_=wiki.pages["title"])


def test_no_title_is_taken_for_markup_in_silence(listed, caplog):
    assert listed("[[Sun]]\n!!!\n") == {"Sun"}
    assert "such as '!!!'" in caplog.text
    assert listed("{|\n|+ To do\n! title\n|-\n| [[Sun]]\n| 1984\n|-\n| C#\n| 2\n|}\n") == {"Sun"}
    assert "rows of a table that have no link, and are left out: 1" in caplog.text
    assert listed("Sun\n- Heroes\n1984\n") == {"Sun", "1984"}
    assert "such as '- Heroes'" in caplog.text
