"""Added columns on disk: read with the page table, replaced, removed, killed, damaged and stored by a release."""

import errno
import os
import random
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pyarrow as pa
import pytest

from minispark.fs import Commit
from tests.added_columns import values_in
from tests.reference import files_in, graph_table, rows_of
from wikigraph import Index, InputError, OutputError, UsageError
from wikigraph.store import opening
from wikigraph.store.column_files import AddedColumn
from wikigraph.store.column_writing import changing_columns
from wikigraph.store.store import Store

STORED = Path(__file__).parent / "stored"
# In a ring all pages have one rank, and so are in the order of their titles.
RING = graph_table(list(zip("abcde", "bcdea", strict=True)))
OTHER = graph_table([("a", "e"), ("b", "e"), ("e", "b")])
TABLE = pa.table({"k": ["a", "b"], "x": [1, 2], "y": ["p", "q"]})


def added_files(index):
    return sorted(index.glob("added-*"))


def added_names(index):
    return Index(index).pages.column_names[13:]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    path = tmp_path_factory.mktemp("built") / "index"
    with patch("wikigraph.store.layout.BATCH_ROWS", 2):
        Index.build(RING, path)
    return path


@pytest.fixture
def index(built, tmp_path):
    return shutil.copytree(built, tmp_path / "index")


def test_added_columns_are_read_and_sorted_like_the_others(index):
    with changing_columns(Store(index)) as writer:
        writer.attach("views", pa.array([5, None, 9, 5, -1]))
        writer.attach("note", pa.array([None, "y", "z", None, "x"], pa.large_string()))
        writer.attach("good", pa.array([False, None, True, None, False]))
        writer.add_computed("hub", pa.array([0.5, 0.25, 1.0, 0.0, 2.0]), "measure hits")
    store, wiki = Store(index), Index(index)
    assert store.pages.schema.names[-5:] == ["disambiguation", "views", "note", "good", "hub"]
    assert store.added_columns[0] == AddedColumn("views", pa.int64(), True, "attach")
    assert store.added_columns[3] == AddedColumn("hub", pa.float64(), False, "measure hits")
    assert store.pages.numbers("hub")[np.array([4, 1])].tolist() == [2.0, 0.25]
    assert [wiki.page("c")[name] for name in ("views", "note", "good", "hub")] == [9, "z", True, 1.0]

    def order(column, **options):
        return "".join(wiki.select(sort=column, **options)["title"].to_pylist())

    assert [order(column) for column in ("views", "note", "good", "hub")] == ["cadeb", "ebcad", "caebd", "ecabd"]
    assert [order(column, reverse=True) for column in ("views", "note")] == ["eadcb", "cbead"]


def test_column_format_1(tmp_path):
    index = shutil.copytree(STORED / "index-1", tmp_path / "index")
    shutil.copytree(STORED / "columns-1", index, dirs_exist_ok=True)
    wiki = Index(index)
    wiki.verify()
    assert rows_of(wiki.select(columns="title,views,share,note,good")) == [
        ("B", 7, 0.5, "é", True),
        ("Á", None, None, None, None),
        ("C", None, 0.25, None, False),
    ]
    # The chain C, Á, B with its links reversed is the same chain from its other end.
    assert wiki.pages["cheirank"].to_pylist() == pytest.approx(wiki.pages["rank"].to_pylist()[::-1])
    assert values_in(Index.build(graph_table([("C", "B")]), index), "share") == {"B": 0.5, "C": 0.25}


def test_an_index_of_format_1_takes_columns_and_no_file_is_written_twice(tmp_path):
    def stamps():
        return {path.name: (path.stat().st_ino, path.stat().st_mtime_ns, path.read_bytes()) for path in index.iterdir()}

    index = shutil.copytree(STORED / "index-1", tmp_path / "index")
    wiki = Index(index)
    for change in (lambda: wiki.attach(pa.table({"k": ["C"], "x": [1]})), lambda: wiki.measure("hits")):
        before = stamps()
        change()
        assert before.items() < stamps().items()
    assert wiki.pages.column_names[12:] == ["x", "hub", "authority"]
    wiki.attach(remove=["x", "hub", "Authority"])
    assert files_in(index) == files_in(STORED / "index-1")


def test_a_replaced_column_leaves_no_file_and_an_open_index_keeps_what_it_had(index):
    Index(index).attach(TABLE)
    reader = Index(index)
    Index(index).attach(pa.table({"k": ["c"], "x": [3]}), remove="y")
    assert (added_names(index), values_in(Index(index), "x")) == (["x"], {"c": 3})
    assert (values_in(reader, "x"), values_in(reader, "y")) == ({"a": 1, "b": 2}, {"a": "p", "b": "q"})
    assert len(added_files(index)) == 2 or sys.platform == "win32"  # The column, and the keys.


def test_files_that_are_open_on_windows(index, monkeypatch):
    def unless_open(path, **options):
        if Path(path).name in open_names:
            raise PermissionError(errno.EACCES, "in use", path)
        unlink(path, **options)

    Index(index).attach(TABLE)
    open_names, unlink = {path.name for path in index.iterdir()}, os.unlink
    with monkeypatch.context() as windows:
        windows.setattr(os, "unlink", unless_open)
        for value in (3, 4):
            Index(index).attach(pa.table({"k": ["c"], "x": [value]}))
        Index(index).attach(remove="y")
        assert (added_names(index), values_in(Index(index), "x")) == (["x"], {"c": 4})
    Index(index).attach(remove="x")
    assert not added_files(index)


def test_an_index_that_was_opened_before_a_build_adds_nothing(index):
    stale = Index(index)
    Index.build(OTHER, index)
    for change in (lambda: stale.attach(TABLE), lambda: stale.measure("hits")):
        with pytest.raises(InputError, match="built again since it was opened"):
            change()
    assert not added_files(index)


def test_a_second_writer_is_refused(index):
    with changing_columns(Store(index)):
        for write in (lambda: Index(index).attach(TABLE), lambda: Index(index).measure("hits")):
            with pytest.raises(OutputError, match="another job"):
                write()
        with pytest.raises(OutputError, match="another job"):
            Index.build(OTHER, index)
    with Commit() as build, pytest.raises(OutputError, match="another job"):
        build.claim(index)
        Index(index).attach(TABLE)
    first, second = Index(index), Index(index)
    first.attach(TABLE, columns="x")
    second.attach(TABLE, columns="y")
    assert second.pages.column_names[13:] == ["x", "y"]


def test_a_reader_that_opens_during_a_commit_sees_all_of_it(index, monkeypatch):
    def names_as_if_listed_too_early(directory):
        listings.append(directory)
        names = list_names(directory)
        return {name for name in names if name != last} if len(listings) <= 2 else names

    Index(index).attach(TABLE)
    last, list_names, listings = added_files(index)[-1].name, opening._column_file_names, []
    monkeypatch.setattr(opening, "_column_file_names", names_as_if_listed_too_early)
    assert added_names(index) == ["x", "y"]


KILLED = """
import os, sys, pyarrow as pa, wikigraph
left = int(sys.argv[2])
def dying(step):
    def counted(*paths, **options):
        global left
        is_step = ".crc" not in str(paths[-1]) and not str(paths[0]).endswith("unnamed")
        if str(paths[-1]).startswith(sys.argv[1]) and is_step and (left := left - 1) < 0:
            os._exit(9)
        step(*paths, **options)
    return counted
os.replace, os.unlink = dying(os.replace), dying(os.unlink)
"""
REPLACE = 'wikigraph.Index(sys.argv[1]).attach(pa.table({"k": ["c"], "x": [3], "z": [4]}), remove="y")'
BUILD = 'wikigraph.Index.build(pa.table({"source": ["a", "b", "e"], "target": ["e", "e", "b"]}), sys.argv[1])'
BEFORE = {"x": {"a": 1, "b": 2}, "y": {"a": "p", "b": "q"}}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "steps", "pages", "expected"),
    [
        (REPLACE, 0, 5, BEFORE),
        *((REPLACE, steps, 5, {"x": {"c": 3}, "z": {"c": 4}}) for steps in (1, 3, 5, 6, 7)),
        (BUILD, 0, 5, BEFORE),
        *((BUILD, steps, 3, BEFORE) for steps in (1, 10, 28)),
    ],
)
def test_a_kill_before_a_rename_or_a_deletion(index, change, steps, pages, expected):
    def columns():
        return {name: values_in(Index(index), name) for name in added_names(index)}

    Index(index).attach(TABLE)
    assert subprocess.run([sys.executable, "-c", KILLED + change, index.resolve(), str(steps)]).returncode == 9
    Index(index).verify()
    assert (len(Index(index)), columns()) == (pages, expected)
    Index(index).attach(pa.table({"k": ["e"], "w": [0]}))
    assert columns() == expected | {"w": {"e": 0}}
    assert len(added_files(index)) == 4
    assert not list(index.glob(".*"))


def test_altered_bytes_never_crash_and_verifying_finds_them(index):
    Index(index).attach(TABLE)
    rng = random.Random(1)
    for path in added_files(index):
        whole = path.read_bytes()
        for _ in range(60):
            altered = bytearray(whole)
            altered[rng.randrange(len(whole))] ^= rng.choice([1, 0x80, 0xFF])
            path.write_bytes(altered)
            wiki = Index(index)
            with suppress(InputError):
                wiki.select(sort=wiki.pages.column_names[-1]).to_pylist()
            with pytest.raises(InputError, match=f"{path.name}, a file of an added column, is damaged"):
                wiki.verify()
            del wiki
        path.write_bytes(whole)


def test_a_column_that_is_cut_or_newer_is_hidden_with_a_warning_and_never_deleted(index, caplog):
    Index(index).attach(TABLE, columns="x")
    with patch("wikigraph.store.column_files.COLUMN_FORMAT", 2):
        Index(index).attach(TABLE, columns="y")
    _keys, cut, newer = added_files(index)
    whole = cut.read_bytes()
    cut.write_bytes(whole[:-1])
    assert added_names(index) == []
    assert f"{cut.name}, a file of an added column, is damaged" in caplog.text
    assert f"{newer.name} has a column in a newer format" in caplog.text
    Index.build(OTHER, index).measure("cheirank")
    cut.write_bytes(whole)
    assert values_in(Index.build(OTHER, index), "x") == {"a": 1, "b": 2}
    assert newer.exists()


def test_attached_and_computed_columns_do_not_replace_each_other(index):
    wiki = Index(index)
    wiki.attach(TABLE, rename="x=Hub")
    with pytest.raises(UsageError, match="would replace your attached column 'Hub'"):
        wiki.measure("cheirank", "hits")
    assert [wiki.measure("cheirank")["change"][0].as_py() for _ in range(2)] == ["added", "replaced"]
    with pytest.raises(UsageError, match="which `measure cheirank` computed"):
        wiki.attach(TABLE, rename="x=cheirank")


def test_a_directory_that_cannot_be_written(index, monkeypatch):
    def refuse(path, *_, **__):
        raise OSError(errno.EROFS, "Read-only file system", path)

    Index(index).attach(TABLE)
    monkeypatch.setattr(os, "mkdir", refuse)
    assert added_names(index) == ["x", "y"]
    with pytest.raises(OutputError, match=r"cannot change the columns of .*Read-only file system\. Copy the index"):
        Index(index).attach(remove="x")
