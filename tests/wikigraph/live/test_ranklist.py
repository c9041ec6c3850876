"""The list always settles to what the directory holds."""

import gzip
import os
import shutil
import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from jobs.cli.arguments import as_flags
from tests.reference import read_rows, rows_of
from wikigraph import InputError, RankList
from wikigraph.columns.strings import Strings
from wikigraph.live.listing import Filtered, Listing

NAMES = st.sampled_from(["part-00000.tsv", "b", "c.txt", "d.tmp", "_e", ".f"])
ROW = st.builds(
    "{}\t{}\n".format, st.sampled_from("pqrs"), st.sampled_from(["0.5", "0.9", "2.0", "0.1", "NaN", "oops"])
)
TEXT = st.lists(ROW, max_size=4).map("".join)


def data_files(directory):
    return [path for path in directory.glob("*") if path.name[0] not in "._" and path.suffix != ".tmp"]


def plain_rows(path):
    for line in path.read_text().split("\n"):
        with suppress(ValueError):
            title, rank = line.split("\t")
            yield from [(title, float(rank))] * bool(title)


def has_lines_and_no_row(path):
    return path.read_text().strip() and not list(plain_rows(path))


def plain_list(directory):
    rows = [row for path in data_files(directory) for row in plain_rows(path) if row[1] > 0.5]
    return sorted(rows, key=lambda row: (-row[1], row[0]))


class Watcher:
    def __init__(self, directory, output, **options):
        self.output, self.changes = output, []
        self._changed, self._stop = threading.Condition(), threading.Event()
        options |= {"on_change": self._note, "stop": self._stop}
        self._thread = threading.Thread(target=RankList(directory).watch, args=[output], kwargs=options)
        self._thread.start()

    def _note(self, change):
        with self._changed:
            self.changes.append(change)
            self._changed.notify_all()

    def listed(self):
        return [(title, float(rank)) for title, rank in read_rows(self.output)] if self.changes else None

    def settles_to(self, expected):
        with self._changed:
            self._changed.wait_for(lambda: self.listed() == expected, timeout=60)
        assert self.listed() == expected

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._stop.set()
        self._thread.join()


class Directory(RuleBasedStateMachine):
    @initialize(poll=st.booleans(), small=st.sampled_from([1, 1 << 16]))
    def start(self, poll, small):
        self.root = Path(tempfile.mkdtemp())
        self.path, self.poll = self.root / "ranks", poll
        # With a tiny threshold, these small files take the path of large ones that are appended to.
        self.patches = patch.multiple(
            "minispark.streaming.followed_file", QUIET_SECONDS=0.05, SMALL_BYTES=small, _TAIL_BYTES=3
        )
        self.patches.start()
        self.watcher = Watcher(self.path, self.root / "list.tsv", poll=poll)

    def file(self, name):
        self.path.mkdir(exist_ok=True)
        if not (self.path / name).exists():
            (self.path / name).write_text("p\t0.9\nq\t0.1\n")
        return self.path / name

    @rule(name=NAMES, text=TEXT)
    def write(self, name, text):
        self.file(name).write_text("z\t0.1\n" + text)

    @rule(name=NAMES, text=TEXT, cut=st.integers(0, 3))
    def append(self, name, text, cut):
        with open(self.file(name), "a") as file:
            file.write(text[: len(text) - cut])

    @rule(name=NAMES, size=st.integers(2, 12))
    def truncate(self, name, size):
        os.truncate(path := self.file(name), min(size, path.stat().st_size))

    @rule(name=NAMES, to=NAMES)
    def rename(self, name, to):
        self.file(name).replace(self.path / to)

    @rule(name=NAMES, in_place=st.booleans())
    def replace_with_same_size_and_date(self, name, in_place):
        path = self.file(name)
        before, new = path.stat(), path if in_place else self.root / "new"
        new.write_text(path.read_text().translate(str.maketrans("19", "91")))
        os.utime(new, ns=(before.st_atime_ns, before.st_mtime_ns))
        new.replace(path)

    @rule(name=NAMES)
    def remove(self, name):
        self.file(name).unlink()

    @rule(recreate=st.booleans())
    def remove_the_directory(self, recreate):
        shutil.rmtree(self.path, ignore_errors=True)
        if recreate:
            self.file("b")

    @rule(name=NAMES, text=TEXT)
    def restart(self, name, text):
        self.watcher.__exit__()
        self.write(name, text)
        self.watcher = Watcher(self.path, self.root / "list.tsv", poll=self.poll)

    @invariant()
    def settles(self):
        self.watcher.settles_to(expected := plain_list(self.path))
        if any(has_lines_and_no_row(path) for path in data_files(self.path)):
            with pytest.raises(InputError, match="No row there can be read"):
                RankList(self.path).to_table()
        elif self.path.exists():
            assert rows_of(RankList(self.path).to_table()) == expected

    def teardown(self):
        if hasattr(self, "root"):
            self.watcher.__exit__()
            self.patches.stop()
            shutil.rmtree(self.root)


TestDirectory = Directory.TestCase
TestDirectory.settings = settings(max_examples=settings.default.max_examples // 8, stateful_step_count=14)


def test_half_a_number_is_not_read(tmp_path):
    (ranks := tmp_path / "ranks").mkdir()
    with open(ranks / "a", "wb", buffering=0) as file, Watcher(ranks, tmp_path / "list.tsv") as watcher:
        file.write(b"B\t3\nA\t1")
        watcher.settles_to([("B", 3)])
        file.write(b"e-9\nA\t0.")
        file.write(b"9\n")
        watcher.settles_to([("B", 3), ("A", 0.9)])
    assert [row for change in watcher.changes for row in change.came] == [("B", 3), ("A", 0.9)]


def test_what_came_and_went(tmp_path):
    (tmp_path / "a").write_text("x\t1\ny\t2\n")
    with Watcher(tmp_path, tmp_path / "_list.tsv") as watcher:
        watcher.settles_to([("y", 2), ("x", 1)])
        (tmp_path / ".a").write_text("x\t5\ny\t0.2\nz\t3\n")
        (tmp_path / ".a").replace(tmp_path / "a")
        watcher.settles_to([("x", 5), ("z", 3)])
    last = watcher.changes[-1]
    assert (last.came, last.went, last.listed, last.seen) == ([("z", 3)], [("y", 2)], 2, 3)


def test_odd_rows_and_files(tmp_path, caplog):
    (tmp_path / "a").write_bytes(b"big\t1.0E7\nnan\tNaN\nno tab\nword\thigh\ncaf\xe9\t9\ntwice\t1\nlast\t0.6")
    (tmp_path / "b.gz").write_bytes(gzip.compress(b"twice\t1\n"))
    pq.write_table(pa.table({"title": ["parquet"], "rank": [0.1 + 0.7]}), tmp_path / "c.parquet")
    for ignored in ("x.crc", "x.log", "x._COPYING_", "sub/x"):
        (tmp_path / ignored).parent.mkdir(exist_ok=True)
        (tmp_path / ignored).write_text("ignored\t9\n")
    expected = [("big", 1e7), ("twice", 1), ("twice", 1), ("parquet", 0.1 + 0.7), ("last", 0.6)]
    assert rows_of(RankList(tmp_path).to_table()) == expected
    assert all(f"a, line {number}:" in caplog.text for number in (3, 4, 5))
    assert "'twice' is listed more than once" in caplog.text


def test_normalised_ranks_get_a_hint(caplog):
    assert len(RankList(pa.table({"title": list("abcd"), "rank": [0.25] * 4})).to_table()) == 0
    assert "--normalize" in as_flags(caplog.text) and "--threshold 0.125" in as_flags(caplog.text)


def test_a_missing_directory_or_an_unreadable_part_is_an_error_if_nothing_more_will_come(tmp_path):
    with pytest.raises(InputError, match="missing"):
        RankList(tmp_path / "missing").write(tmp_path / "_list.tsv")
    (tmp_path / "part-00000.gz").write_bytes(gzip.compress(b"a\t1\n")[:-5])
    (tmp_path / "_SUCCESS").touch()
    with pytest.raises(InputError, match="ends early"):
        RankList(tmp_path).watch(tmp_path / "_list.tsv", until_done=True)


@pytest.mark.slow
@given(
    st.lists(
        st.tuples(
            st.sampled_from("xyz"),
            st.dictionaries(st.text("abc", min_size=1, max_size=2), st.sampled_from([1.0, 2.0, 3.0])),
        )
    )
)
def test_a_list_in_many_runs_and_what_came_and_went(versions):
    listing, files = Listing(), {}
    with patch("wikigraph.live.sorted_keys.RUN_ROWS", 2), patch("wikigraph.live.same_titles._RUNS_A_SHARD", 1):
        for origin, ranks in versions:
            before, files[origin] = files.get(origin, {}), {origin + title: rank for title, rank in ranks.items()}
            after = files[origin]
            listing.withdraw(origin)
            listing.add(
                Filtered.of(0, origin, Strings.of(map(str.encode, after)).spans(), np.array([*after.values()]), [])
            )
            assert listing.settle() == (before != after)
            expected = sorted(
                (row for each in files.values() for row in each.items()), key=lambda row: (-row[1], row[0])
            )
            assert rows_of(listing.result().table()) == listing.change.top == expected
            assert dict(listing.change.came) == {title: after[title] for title in after.keys() - before.keys()}
            assert dict(listing.change.went) == {title: before[title] for title in before.keys() - after.keys()}
