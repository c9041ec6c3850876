"""`attach` with Wikimedia's files of page views."""

import bz2
import gzip
import logging
import lzma
import random
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import pytest

from minispark import SparkContext
from tests.added_columns import values_in, wiki_of
from wikigraph import Index, InputError, UsageError
from wikigraph.read.page_views import reading

PAGES = {"Sun": 1, "Solar wind": 2, '"Heroes"': 3, "Åland": 4, "100%25": 5, "100%": 6, 'A\\"b': 7, "Unread": 8}
DAY, NEXT_DAY, MONTH = "pageviews-20260301-user", "pageviews-20260302-user", "pageviews-202603-user"
ROW = b"xx.wikipedia Sun 1 desktop 12 A10B2\n"


def build(folder, pages, redirects=None, site="xx"):
    (folder / "wiki.xml").write_bytes(wiki_of(pages, redirects, site))
    return Index.build(folder / "wiki.xml", folder / "index")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("views")
    build(folder, PAGES, {"Sol": "Sun"})
    return folder / "index"


@pytest.fixture
def wiki(built, tmp_path, monkeypatch, caplog):
    caplog.set_level(logging.INFO)
    monkeypatch.chdir(tmp_path)
    shutil.copytree(built, "index")
    return Index("index")


def write(name, content):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(content)
    return name


def viewed(wiki, column="views"):
    return {title: count for title, count in values_in(wiki, column).items() if count}


@pytest.fixture
def small_splits(monkeypatch):
    """Splits of some 4 kB, which is less than a block of bzip2."""
    monkeypatch.setattr(reading, "_SPLITS_PER_BLOCK", 256)
    with SparkContext("local[2]", memory="16M") as context:
        yield context


def test_the_real_days(shared, tmp_path, caplog):
    caplog.set_level(logging.INFO)
    wiki = build(tmp_path, {"Obergesteln": 585473, "Bern": 1}, site="de")
    changes = wiki.attach(str(shared / "data/views/pageviews-2023*"))
    assert changes.to_pylist() == [{"column": "views", "type": "integer", "change": "added", "pages": 2}]
    assert values_in(wiki, "views") == {"Obergesteln": 22, "Bern": 0}
    assert "7 of 10 rows found a page, with 22 of 25 views" in caplog.text
    assert "files that have no row of de.wikipedia: 2 of 7" in caplog.text


@pytest.mark.parametrize(
    ("project", "codes"),
    [
        ("en.wikipedia", "en en.m"),
        ("ja", "ja ja.m"),
        ("en.wiktionary", "en.d en.m.d"),
        ("commonswiki", "commons.m commons.m.m"),
        ("wikidata", "www.wd m.wd"),
    ],
)
def test_the_real_hour_against_awk(shared, program, tmp_path, project, codes):
    file = shared / "data/views/pageviews-20240803-060000.gz"
    text = gzip.decompress(file.read_bytes())
    script = f'index(" {codes} ", " " $1 " ") {{ sum[$2] += $3 }} END {{ for (title in sum) print title, sum[title] }}'
    summed = subprocess.run([program("awk"), script], input=text, capture_output=True, check=True).stdout.decode()
    expected = {title: int(count) for title, count in map(str.split, summed.splitlines())}
    titles = [line.split(b" ")[1] for line in text.splitlines()]
    (tmp_path / "links.tsv").write_bytes(b"".join(b"%s\tHub\n" % title for title in titles))
    wiki = Index.build(tmp_path / "links.tsv", tmp_path / "index")
    with pytest.raises(UsageError, match="does not say which"):
        wiki.attach(file)
    wiki.attach(file, project=project)
    assert viewed(wiki) == expected


def test_every_kind_of_row(wiki, caplog):
    lines = [
        b"a few words of junk",
        b"xx.wikipedia Sun 1 desktop 1 A1",
        b"xx.wikipedia Sun null mobile-app 2 \\1_1",
        b"xx.wikipedia Sol 1 mobile-web 4 A4",  # A redirect's row may have its target's id,
        b"xx.wikipedia Sol 9000 desktop 8 A8",  # or its own.
        b"xx.wikipedia Solar_wind 1 desktop 1 A1",  # The id is by now another page's.
        b"xx.wikipedia Solar_wind desktop 2 A2",
        b"xx.wikipedia Solar_wind 2 4 A4",
        b"xx.wikipedia Solar%20wind 2 desktop 8",
        b'xx.wikipedia "Solar wind" 2 desktop 16 A16',
        b'xx.wikipedia "\\"Heroes\\"" 3 desktop 1 A1',
        b'xx.wikipedia "Heroes" 3 desktop 2 A2',
        b"xx.wikipedia %22Heroes%22 3 desktop 4 A4",
        b'xx.wikipedia "A\\\\\\"b" 7 desktop 1 A1',
        b"xx.wikipedia %C3%85land 4 desktop 1 A1",
        "xx.wikipedia Åland 4 desktop 2 A2".encode(),
        b"xx.wikipedia 100%25 5 desktop 1 A1",
        b"xx.wikipedia 100% 6 desktop 2 A2",
        b"",
        b"xx.wikipedia \xc5land\x1b 4 desktop 300 A300",
        b"xx.wikipedia sun 1 desktop 100 A100",
        b"xx.wikipedia - 8 desktop 100 A100",
        b"xx.wikipedia Sun 1 desktop many A1",
        b"xx.wikipedia Sun 1 desktop -1 A1",
        b"xx.wikipedia Sun",
        b"xx.wiktionary Sun 1 desktop 100 A100",
        b"xxx.wikipedia Sun 1 desktop 100 A100",
        b"xx.wikipedia Sun 1 desktop 16 A16",
    ]
    wiki.attach(write("renamed.txt", b"\n".join(lines)))
    assert values_in(wiki, "views") == {
        "Sun": 31, "Solar wind": 31, '"Heroes"': 7, 'A\\"b': 1, "Åland": 3, "100%25": 1, "100%": 2, "Unread": 0
    }  # fmt: skip
    assert "18 of 21 rows found a page, with 76 of 576 views; 12 of those views came through a redirect" in caplog.text
    assert "left out: 3, with 500 of the views, such as '\ufffdland\\x1b'" in caplog.text
    assert "lines of junk, which are left out: 4, such as 'xx.wikipedia Sun 1 desktop many A1'" in caplog.text


SAVED_AS = {
    "gzip": gzip.compress,
    "xz": lzma.compress,
    "two bzip2 streams": lambda text: bz2.compress(text[:50]) + bz2.compress(b"") + bz2.compress(text[50:]),
    "Notepad": lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"),
    "PowerShell": lambda text: text.decode().replace("\n", "\r\n").encode("utf-16"),
    "old Mac": lambda text: text.replace(b"\n", b"\r"),
    "no last line end": lambda text: text.rstrip(),
}


@pytest.mark.parametrize("form", SAVED_AS)
@pytest.mark.parametrize("row", [ROW, b"xx.m Sun 12 0\n"])
def test_a_file_is_known_by_its_content(wiki, form, row):
    wiki.attach(write("march", SAVED_AS[form](row * 5)))
    assert viewed(wiki) == {"Sun": 60}


def shuffled_rows(count):
    rng = random.Random(1)
    sums, lines = Counter(), []
    for _ in range(count):
        site, title, views = rng.choice(["xx", "yy"]), rng.choice(["Sun", "Åland"]), rng.randrange(10**6)
        sums[title] += views if site == "xx" else 0
        lines.append(f"{site}.wikipedia {title} {rng.randrange(10**8)} desktop {views} A{views}\n")
    return "".join(lines).encode(), sums


@pytest.mark.parametrize("pack", [bytes, lambda text: bz2.compress(text, 1), gzip.compress])
def test_splits_count_each_row_once(wiki, small_splits, pack):
    text, sums = shuffled_rows(25_000)
    text += b"yy.wikipedia %s 1 desktop 1 A1\n" % (b"x" * 20_000)
    steps = []
    wiki.attach(write(DAY, pack(text)), context=small_splits, progress=steps.append)
    assert viewed(wiki) == sums
    assert steps[-1].done == steps[-1].total == len(pack(text))


def test_damage_anywhere_in_bzip2_is_found(wiki, small_splits):
    packed = bz2.compress(shuffled_rows(8000)[0], 1)
    for at in [*range(5, len(packed), len(packed) // 9), len(packed) - 2]:
        flipped = packed[:at] + bytes([packed[at] ^ 4]) + packed[at + 1 :]
        for spoilt in (flipped, packed[:at], packed[:at] + packed[at + len(packed) // 4 :] + b"\0"):
            with pytest.raises(InputError, match=r"is damaged|ends early"):
                wiki.attach(write(f"{DAY}.bz2", spoilt), context=small_splits)
    assert "views" not in wiki.pages.column_names


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (ROW + ROW[:-3], "ends early"),
        (ROW + ROW[:-8], "ends early"),
        (b"xx Sun 12 0\nxx Sun 1", "ends early"),
        (ROW + bytes(100), "ends early"),
        (gzip.compress(ROW * 9)[:-9], "ends early"),
        (ROW + b"x" * (3 << 20) + b"\n", "line of a megabyte"),
        (b"<html>\nNot found\n</html>\n", "none of its lines is a row"),
        (ROW.replace(b"xx", b"yy"), "no row of xx.wikipedia in"),
        (bz2.compress(b""), "no row of xx.wikipedia in"),
        (ROW.replace(b"Sun", b"Vulcan"), "names a page of the index, such as 'Vulcan'"),
    ],
    ids=lambda value: value if isinstance(value, str) else len(value),
)
def test_a_bad_file_changes_nothing(wiki, content, message):
    wiki.attach(write(NEXT_DAY, ROW))
    with pytest.raises(InputError, match=message):
        wiki.attach(write(DAY, content))
    assert viewed(wiki) == {"Sun": 12}


@pytest.mark.parametrize(
    ("names", "message"),
    [
        ([DAY, f"./{DAY}"], "given twice"),
        ([DAY, f"{DAY}.bz2"], "both have the views of 2026-03-01"),
        ([MONTH, "pageviews-202602-user", "old/pageviews-20260331-user"], "both have the views of 2026-03-31"),
        ([DAY, "pageviews-20260302-000000.gz"], "both have the views of 2026-03-01 at 23:00"),
        ([DAY, "kept.bz2"], "kept.bz2 is a copy of"),
    ],
)
def test_no_view_counts_twice(wiki, names, message):
    files = [write(name, bz2.compress(ROW) if name.endswith(".bz2") else ROW) for name in names]
    with pytest.raises(UsageError, match=message):
        wiki.attach(files)


def test_a_directory(wiki, caplog):
    for name in (DAY, NEXT_DAY, "pageviews-202602-user", "pageviews-20260301-automated"):
        write(f"views/{name}", ROW)
    write("views/pageviews-20260303-010000", b"xx Sol 100 0\n")
    write("views/late.txt", b"xx.m Sun 1000 0\n")
    write("views/README", b"From the dumps site.\n")
    wiki.attach("views")
    assert viewed(wiki) == {"Sun": 1148}
    for said in (
        "left out: 1, such as README",
        "views of programs, not of people: 1",
        "late.txt does not say which time",
    ):
        assert said in caplog.text


def test_tables_stay_tables(wiki):
    table = write("pageviews-20260301-20260331.csv", b"title,reads\nSun,3\n")
    wiki.attach(table)
    assert viewed(wiki, "reads") == {"Sun": 3}
    with pytest.raises(InputError, match="one after the other"):
        wiki.attach([table, write(DAY, ROW)])
    with pytest.raises(InputError, match="has no page views"):
        wiki.attach(table, project="xx")
    with pytest.raises(UsageError, match="none is given"):
        wiki.attach(remove="reads", project="xx")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"column": "title"}, "how to read a table"),
        ({"rename": "views=rank"}, "the index's own"),
        ({"rename": "reads=march"}, "'reads'"),
        ({"columns": "title"}, "only the column 'views'"),
        ({"project": "example.org"}, "must name a wiki"),
    ],
)
def test_options_that_do_not_fit(wiki, options, message):
    with pytest.raises(UsageError, match=message):
        wiki.attach(write(DAY, ROW), **options)


def test_two_months_stand_side_by_side_and_outlast_a_build(wiki, tmp_path):
    wiki.attach(write("pageviews-202602-user", ROW), rename="views=february")
    wiki.attach(write(MONTH, ROW * 3))
    assert wiki.attach(write(MONTH, ROW * 2))["change"].to_pylist() == ["replaced"]
    again = build(tmp_path, {"Mars": 9, "Sun": 1})
    assert values_in(again, "february") == {"Sun": 12}
    assert values_in(again, "views") == {"Sun": 24}


def test_a_plain_graph_may_have_encoded_titles(tmp_path):
    (tmp_path / "links.tsv").write_text("%C3%85land\tSolar_wind\nSun\tSolar%20wind\nSun\tSolar_wind\n")
    wiki = Index.build(tmp_path / "links.tsv", tmp_path / "index")
    (tmp_path / "hour").write_bytes("en Åland 1 0\nen Solar_wind 2 0\nen %C3%85land 4 0\nen Sun 8 0\n".encode())
    wiki.attach(tmp_path / "hour", project="en")
    assert viewed(wiki) == {"%C3%85land": 5, "Solar_wind": 2, "Sun": 8}


def test_the_command_reads_a_pipe(wiki, job):
    done = job("attach", "index", "-", "--project", "xx", "--workers", 1, "--memory", "64M", stdin=bz2.compress(ROW))
    assert "xx.wikipedia: 1 of 1 rows found a page, with 12 of 12 views" in done.stderr
    assert viewed(Index("index")) == {"Sun": 12}
