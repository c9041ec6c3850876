"""An index on disk: replaced, killed, cut, altered, and stored by an earlier release."""

import errno
import json
import os
import pickle
import random
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

import pyarrow as pa
import pytest

from minispark.fs import Commit
from tests.reference import files_in, graph_table, rows_of
from wikigraph import Index, InputError, OutputError, PageRank, RankList, UsageError, sample_dump

STORED = Path(__file__).parent / "stored"
PAIR = graph_table([("a", "b")])
WEIGHTED = PAIR.append_column("n", pa.array([2.0]))


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    with patch("wikigraph.store.layout.BATCH_ROWS", 16):
        Index.build(sample_dump(), path := tmp_path_factory.mktemp("built") / "index")
    return path


@pytest.fixture
def index(built, tmp_path):
    return shutil.copytree(built, tmp_path / "index")


QUESTIONS = [
    lambda wiki: wiki.pages.to_pylist(),
    lambda wiki: list(wiki.paths("Apollo 11", "Neptune")),
    lambda wiki: wiki.count_paths("Sun", "Pluto"),
    lambda wiki: str(wiki.explain("Luna")),
    lambda wiki: wiki.related("Mars").to_pylist(),
    lambda wiki: wiki.wanted().to_pylist(),
    lambda wiki: wiki.search("so").to_pylist(),
    lambda wiki: wiki.select(category="Planets", depth=3, match="u", sort="title").to_pylist(),
    lambda wiki: wiki.select(links_to="Sun", sort="redirects", limit=2).to_pylist(),
    lambda wiki: wiki.compare(wiki).to_pylist(),
]


def test_format_1():
    wiki = Index(STORED / "index-1")
    wiki.verify()
    # By hand: B has no links, so with s = 0.15 + 0.85 * b / 3 the ranks are s for C, 1.85 s for Á and 2.5725 s for B.
    share = 3 / (1 + 1.85 + 2.5725)
    assert wiki.pages["rank"].to_pylist() == pytest.approx([2.5725 * share, 1.85 * share, share], rel=1e-8)
    assert rows_of(wiki.pages.drop_columns("rank")) == [
        ("B", 2, 0, 16, 1, 1, 0, 0, ["To B"], ["Low"], None),
        ("Á", 1, 0, 17, 2, 1, 1, 1, [], [], None),
        ("C", 3, 0, 24, 3, 0, 1, 0, [], ["Top"], None),
    ]
    assert (wiki.path("c", "to_b"), wiki.title("a"), rows_of(wiki.wanted())) == (["C", "Á", "B"], "Á", [("Gone", 1)])
    assert [wiki.count(category="top", depth=depth) for depth in (0, 1)] == [1, 2]
    assert wiki.links_to("B")["title"].to_pylist() == ["Á"]


def test_a_newer_format_is_refused(index):
    manifest = json.loads((index / "manifest.json").read_text())
    (index / "manifest.json").write_text(json.dumps(manifest | {"format": 99}))
    with pytest.raises(InputError, match=r"format 99.*Upgrade"):
        Index(index)


def test_any_file_cut_or_missing(index):
    for name, content in files_in(index).items():
        for damage in (lambda path, content=content: path.write_bytes(content[:-1] or b"x"), Path.unlink):
            damage(index / name)
            with pytest.raises(InputError, match=f"is damaged.*{name}"):
                Index(index)
        (index / name).write_bytes(content)
    with pytest.raises(InputError, match="does not exist"):
        Index(index / "absent")
    with pytest.raises(InputError, match="not an index"):
        Index(index.parent)


@pytest.mark.slow
def test_altered_bytes_never_crash_a_question_and_verifying_finds_them(index, tmp_path):
    rng, files = random.Random(1), {name: content for name, content in files_in(index).items() if content}
    for number, name in enumerate([*files] * 12 + ["pages.arrow"] * 150):
        altered = bytearray(files[name])
        for place in rng.sample(range(len(altered)), min(len(altered), rng.choice([1, 1, 8]))):
            altered[place] ^= rng.choice([1, 0x80, 0xFF, rng.randrange(1, 256)])
        (copy := shutil.copytree(index, tmp_path / str(number)) / name).write_bytes(altered)
        with pytest.raises(InputError, match=r"damaged|newer"):
            wiki = Index(copy.parent)
            for ask in QUESTIONS:
                with suppress(InputError):
                    ask(wiki)
            wiki.verify()


def test_no_job_ranks_an_altered_index(index):
    (index / "links_in.uint32").write_bytes((index / "links_in.uint32").read_bytes()[::-1])
    with pytest.raises(InputError, match="checksum"):
        PageRank(index).to_table()


def test_an_index_is_a_graph_and_ranks(index):
    wiki = Index(index)
    again = PageRank(index, dangling="spread", tolerance=1e-12).to_table()
    assert dict(rows_of(again)) == pytest.approx(dict(rows_of(wiki.select(columns="title,rank"))), rel=1e-7)
    assert rows_of(PageRank(index, from_titles="Luna", iterations=0, limit=1).to_table()) == [("Moon", 1)]
    assert rows_of(RankList(index, threshold=3).to_table()) == rows_of(wiki.select(columns="title,rank", limit=4))
    with pytest.raises(UsageError, match="cannot be joined"):
        PageRank([index, index]).to_table()


def test_threads_share_it_and_it_pickles(index):
    expected, wiki = [ask(Index(index)) for ask in QUESTIONS], Index(index)
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda ask: ask(wiki), QUESTIONS * 8)) == expected * 8
    assert pickle.loads(pickle.dumps(wiki)).pages == wiki.pages


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not replace files that are mapped")
def test_a_reader_outlasts_a_new_build(index):
    before, expected = Index(index), [ask(Index(index)) for ask in QUESTIONS]
    assert len(Index.build(PAIR, index)) == 2
    assert [ask(before) for ask in QUESTIONS] == expected


@pytest.mark.skipif(os.name != "posix", reason="modes are those of POSIX")
def test_a_new_build_touches_neither_the_directory_nor_the_users_files(index):
    mine = [index / name for name in ("notes.txt", "backup.crc", "data.crc/thesis.txt", "strengths.float64")]
    for path in mine:
        path.parent.mkdir(exist_ok=True)
        path.write_text("mine")
    index.chmod(0o700)
    before, inode = [path.stat().st_ctime_ns for path in mine], index.stat().st_ino
    assert len(Index.build(PAIR, index)) == 2
    assert [path.stat().st_ctime_ns for path in mine] == before  # Even a rename would change this time.
    assert (index.stat().st_ino, index.stat().st_mode & 0o777) == (inode, 0o700)
    assert os.listdir(index.parent) == ["index"]
    with pytest.raises(OutputError, match=r"strengths\.float64 that is not its index's"):
        Index.build(WEIGHTED, index, weights="n")


def test_a_mount_point_is_neither_renamed_nor_crossed(tmp_path, monkeypatch):
    def within_the_volume(source, target):
        if ".nb" not in str(target) and not (volume in Path(source).parents and volume in Path(target).parents):
            raise OSError(errno.EBUSY, "Device or resource busy")
        rename(source, target)

    volume, rename = tmp_path.resolve() / "volume", os.replace
    (volume / "lost+found").mkdir(parents=True)
    monkeypatch.setattr(os, "replace", within_the_volume)
    monkeypatch.chdir(volume)
    Index.build(WEIGHTED, volume, weights="n")
    assert len(Index.build(PAIR, ".")) == 2
    assert not [name for name in os.listdir(volume) if name.startswith(".") or name.endswith("float64")]


def test_an_earlier_index_that_is_open_on_windows(index, monkeypatch, caplog):
    def unless_open(path, **options):
        if Path(path) == index.resolve() / "pages.arrow":
            raise PermissionError(errno.EACCES, "in use", path)
        unlink(path, **options)

    unlink = os.unlink
    with monkeypatch.context() as windows:
        windows.setattr(os, "unlink", unless_open)
        assert len(Index.build(PAIR, index)) == 2
        assert "pages.arrow is in use" in caplog.text
        with pytest.raises(OutputError):
            Index.build(WEIGHTED, index, weights="n")
        Index(index).verify()
    assert len(Index.build(PAIR, index)) == 2
    assert not [name for name in os.listdir(index) if name.startswith(".")]


def test_what_is_no_index_is_not_replaced(index, tmp_path):
    (theirs := tmp_path / "theirs").mkdir()
    for name in ("manifest.json", "pages.arrow", "categories.arrow", "wanted.arrow", "letters.json"):
        (theirs / name).write_text("{}")
    for target, message in {tmp_path: "other files", theirs: "other files", index / "pages.arrow": "is a file"}.items():
        with pytest.raises(OutputError, match=message):
            Index.build(PAIR, target)
    assert set(files_in(theirs).values()) == {b"{}"}
    with pytest.raises(OutputError, match="another job"), Commit() as commit:
        commit.directory(index, {"x"})
        Index.build(PAIR, index)
    (index / "manifest.json").write_text('{"name": "mine"}')
    with pytest.raises(OutputError, match=r"manifest\.json that is not"):
        Index.build(PAIR, index)


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_bytes(path.read_bytes()[:99])])
def test_an_index_whose_manifest_is_damaged_can_be_built_again(index, damage):
    damage(index / "manifest.json")
    assert len(Index.build(PAIR, index)) == 2


KILLED = """
import os, sys, pyarrow as pa, wikigraph
left, rename = int(sys.argv[2]), os.replace
def dying(*paths):
    global left
    if ".nb" not in paths[1] and (left := left - 1) < 0:
        os._exit(9)
    rename(*paths)
os.replace = dying
wikigraph.Index.build(pa.table({"source": ["a"], "target": ["b"]}), sys.argv[1])
"""


@pytest.mark.slow
@pytest.mark.parametrize(("renames", "pages"), [(0, 91), (1, 2), (9, 2)])
def test_a_build_that_is_killed_before_each_rename(index, renames, pages):
    (index / "notes.txt").write_text("mine")
    assert subprocess.run([sys.executable, "-c", KILLED, index, str(renames)]).returncode == 9
    assert (index / "notes.txt").read_text() == "mine"
    Index(index).verify()
    assert len(Index(index)) == len(PageRank(index).to_table()) == pages
    with pytest.raises(InputError):
        Index.build(index.parent / "absent.tsv", index)
    assert (len(Index(index)), (index / "notes.txt").read_text(), os.listdir(index.parent)) == (
        pages,
        "mine",
        ["index"],
    )
    assert not [name for name in os.listdir(index) if name.startswith(".")]
