import json
import random
import shutil
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest

from minispark.fs import LocalFileSystem
from tests import reference
from tests.reference import rows_of, small_blocks
from wikigraph import InputError, PageRank

STORED = Path(__file__).parent / "stored"
ROWS = [("a", "b"), ("a", "c"), ("b", "c"), ("c", "a"), ("c", "d"), ("é", "a")]


@pytest.fixture
def graph(tmp_path):
    (tmp_path / "graph.tsv").write_bytes("".join(f"{a}\t{b}\n" for a, b in ROWS).encode())
    return tmp_path / "graph.tsv"


def test_a_checkpoint_of_format_1_resumes(graph, tmp_path, caplog):
    caplog.set_level("INFO")
    shutil.copytree(STORED / "checkpoint-1", tmp_path / "saved")
    with small_blocks(8) as context:
        ranks = PageRank(graph, dangling="spread", checkpoint=tmp_path / "saved").to_table(context)
    assert "resuming after round 3" in caplog.text
    assert dict(rows_of(ranks)) == pytest.approx(reference.pagerank(ROWS, dangling="spread"), rel=1e-14)


def meta_of(path):
    with np.load(path) as arrays:
        return json.loads(str(arrays["meta"]))


def test_a_run_that_resumes_format_1_saves_the_current_format(graph, tmp_path):
    saved = shutil.copytree(STORED / "checkpoint-1", tmp_path / "saved")
    assert meta_of(saved / "pagerank.npz")["format"] == 1
    PageRank(graph, dangling="spread", checkpoint=saved).to_table()
    assert meta_of(saved / "pagerank.npz")["format"] == 2


@pytest.mark.parametrize(
    ("meta", "message"), [({"format": 3}, "format 3, from a newer wikigraph"), ({"format": 2}, "is damaged")]
)
def test_a_newer_format_and_a_missing_key_are_refused(graph, tmp_path, meta, message):
    np.savez(tmp_path / "pagerank.npz", meta=np.array(json.dumps(meta)))
    with pytest.raises(InputError, match=message):
        PageRank(graph, checkpoint=tmp_path).to_table()


@pytest.mark.parametrize("dynamic", [False, True])
def test_a_run_that_resumes_reads_its_checkpoint_once(graph, tmp_path, dynamic):
    run = PageRank(graph, tolerance=1e-3, dynamic=dynamic, checkpoint=tmp_path / "saved")
    run.to_table()
    with patch.object(LocalFileSystem, "open", autospec=True, side_effect=LocalFileSystem.open) as opened:
        run.to_table()
    assert sum(str(call.args[1]).endswith(".npz") for call in opened.call_args_list) == 1


def test_a_finished_run_gives_the_same_again(graph, tmp_path):
    run = PageRank(graph, tolerance=1e-3, unlinked="drop", dangling="spread", checkpoint=tmp_path / "saved")
    assert run.write(tmp_path / "first.tsv") == run.write(tmp_path / "second.tsv")
    assert (tmp_path / "first.tsv").read_bytes() == (tmp_path / "second.tsv").read_bytes()


def test_another_graph_other_flags_and_damage_are_noticed(graph, tmp_path):
    def run(**options):
        return PageRank(graph, checkpoint=tmp_path / "saved", **options).to_table()

    run()
    for options, message in [
        ({"damping": 0.5}, "damping 0.85"),
        ({"iterations": 4}, "past"),
        ({"tolerance": 0.5}, "past"),
    ]:
        with pytest.raises(InputError, match=message):
            run(**options)
    graph.write_bytes(graph.read_bytes().replace(b"b\tc", b"b\td"))
    with pytest.raises(InputError, match="another graph"):
        run()
    (tmp_path / "saved/pagerank.npz").write_bytes(b"PK\x03\x04 half")
    with pytest.raises(InputError, match="damaged"):
        run()


@pytest.mark.slow
def test_killed_again_and_again_it_writes_the_same_bytes(job, start_job, tmp_path):
    import watchfiles

    rng = random.Random(1)
    (tmp_path / "g.tsv").write_text("".join(f"{rng.randrange(500)}\t{rng.randrange(900)}\n" for _ in range(5000)))
    command = "pagerank", "g.tsv", "--iterations", 300, "--dangling", "spread", "--damping", 0.99, "--quiet"
    job(*command, "-o", "undisturbed.tsv")
    (tmp_path / "saved").mkdir()
    for changes_seen in (1, 3, 6):
        process = start_job(*command, "-o", "resumed.tsv", "--checkpoint", "saved")
        for changes in watchfiles.watch(
            tmp_path / "saved", debounce=5, step=1, rust_timeout=200, yield_on_timeout=True
        ):
            changes_seen -= bool(changes)
            if not changes_seen or process.poll() is not None:
                break
        process.kill()
        process.wait()
    assert "resuming" in job(*command[:-1], "-o", "resumed.tsv", "--checkpoint", "saved").stderr
    assert (tmp_path / "resumed.tsv").read_bytes() == (tmp_path / "undisturbed.tsv").read_bytes()
    assert [path.name for path in (tmp_path / "saved").iterdir()] == ["pagerank.npz"]


@pytest.fixture
def frequent(tmp_path):
    """A graph in which one link has 70,000 rows. Their weights add up to 7000.0 exactly, and to less in order."""
    rows = "a\tb\t0.1\n" * 70_000 + "a\tc\t3000\nb\tc\t1\nc\ta\t1\nc\tb\t2\n"
    (tmp_path / "frequent.tsv").write_bytes(rows.encode())
    return tmp_path / "frequent.tsv"


def test_a_stored_checkpoint_of_a_frequent_link_resumes_twice(frequent, tmp_path, caplog):
    caplog.set_level("INFO")
    saved = shutil.copytree(STORED / "sums-in-order", tmp_path / "saved")
    options = {"weights": 3, "undirected": True, "checkpoint": saved}
    PageRank(frequent, iterations=6, **options).to_table()
    assert "resuming after round 3" in caplog.text
    ranks = PageRank(frequent, iterations=10, **options).to_table()
    assert "resuming after round 6" in caplog.text
    # From an unbroken run of the release that stored it.
    expected = {"a": 1.3692283268075676, "b": 1.0813313291276307, "c": 0.5494403440648004}
    assert dict(rows_of(ranks)) == pytest.approx(expected, rel=1e-14)


def test_a_stored_program_on_a_frequent_link_resumes(frequent, tmp_path):
    saved = shutil.copytree(STORED / "sums-in-order", tmp_path / "saved")
    options = {"weights": 3, "dynamic": True, "tolerance": 1e-9}
    resumed = PageRank(frequent, checkpoint=saved, **options).write(tmp_path / "resumed.tsv")
    assert resumed.visits < PageRank(frequent, **options).write(tmp_path / "fresh.tsv").visits
    expected = {"a": 0.5164513065315922, "b": 1.1901911404494818, "c": 1.2933575524644434}
    assert dict(resumed.top) == pytest.approx(expected, rel=1e-14)


def test_a_new_checkpoint_of_a_frequent_link_resumes_to_the_same_bits(frequent, tmp_path):
    PageRank(frequent, weights=3, iterations=3, checkpoint=tmp_path / "saved").to_table()
    resumed = PageRank(frequent, weights=3, checkpoint=tmp_path / "saved").to_table()
    assert resumed == PageRank(frequent, weights=3).to_table()
