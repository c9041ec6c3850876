import random
import shutil
from pathlib import Path

import pytest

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
