"""A list that does not fit in memory lies in scratch files, and is the same list."""

import gzip
import random
from unittest.mock import patch

import numpy as np
import pytest

from minispark import ScratchError, SparkContext
from tests.reference import rows_of, small_blocks
from wikigraph import InputError, RankList, TextOptions
from wikigraph.columns.strings import Strings
from wikigraph.engine.choice import open_engine
from wikigraph.live.filtering import BatchFilter
from wikigraph.live.listing import Filtered, Listing


def in_order(ranks):
    return sorted(ranks, key=lambda row: (-row[1], row[0]))


def add(listing, origin, ranks):
    rows = list(ranks.items())
    for start in range(0, len(rows), 70):
        titles, values = zip(*rows[start : start + 70], strict=True)
        listing.add(Filtered.of(0, origin, Strings.of(map(str.encode, titles)).spans(), np.array(values), []))


@pytest.mark.slow
@patch("wikigraph.live.sorted_keys.RUN_ROWS", 50)
def test_files_are_replaced_while_the_list_is_on_disk(tmp_path):
    rng, files = random.Random(1), {}
    with SparkContext(memory="20K", scratch=tmp_path) as context, open_engine(context) as engine:
        listing = Listing(engine)
        for origin in "xyxzy":
            before = files.get(origin, {})
            after = files[origin] = {f"{origin}{k}": rng.randrange(1, 99) / 4 for k in rng.sample(range(1500), 1000)}
            listing.withdraw(origin)
            add(listing, origin, after)
            assert listing.settle()
            assert rows_of(listing.result().table()) == in_order(row for each in files.values() for row in each.items())
            came, went = after.keys() - before.keys(), before.keys() - after.keys()
            assert (listing.change.came_count, listing.change.went_count) == (len(came), len(went))
            assert listing.change.came == in_order((title, after[title]) for title in came)[:200]
            assert listing.change.went == in_order((title, before[title]) for title in went)[:200]
        assert list(tmp_path.glob("*/*/*"))
        for origin in files:
            listing.withdraw(origin)
        listing.settle()
        assert not list(tmp_path.glob("*/*/*"))


@patch("wikigraph.live.sorted_keys.RUN_BYTES", 3000)
def test_one_long_title_many_times(tmp_path, caplog):
    title = "long " * 200
    (tmp_path / "ranks.tsv").write_text(f"{title}x\t2\n" * 100)
    with small_blocks(8000, memory="20K") as context:
        assert rows_of(RankList(tmp_path / "ranks.tsv").to_table(context)) == [(f"{title}x", 2)] * 100
    assert "listed more than once" in caplog.text


def test_a_file_that_breaks_off_late_adds_no_row(tmp_path):
    rows = "".join(f"page {k}\t{k}\n" for k in range(200_000))
    (tmp_path / "ranks.tsv.gz").write_bytes(gzip.compress(rows.encode(), 1)[:-100])
    with small_blocks(400_000) as context, open_engine(context) as engine:
        listing = Listing(engine)
        with pytest.raises(InputError, match="ends early"):
            BatchFilter(engine, listing, 0, TextOptions()).take_table("cut", tmp_path / "ranks.tsv.gz")
        assert not listing.settle()
        assert listing.seen == 0


def test_scratch_space_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "file").touch()
    with (
        SparkContext(memory="1K", scratch=tmp_path / "file") as context,
        open_engine(context) as engine,
        pytest.raises(ScratchError, match="file"),
    ):
        add(Listing(engine), "", {f"page {k}": 1.0 for k in range(100)})
