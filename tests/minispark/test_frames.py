import os
import subprocess
import sys

import numpy as np
import pytest

from minispark.errors import BlockLostError
from minispark.storage.frames import FrameWriter

NUMBERS = np.arange(6000)
READ_ONLY = np.frombuffer(NUMBERS.tobytes(), NUMBERS.dtype)
ARRAYS = [
    NUMBERS,
    NUMBERS[:3],
    NUMBERS[:0],
    NUMBERS[::-2],
    NUMBERS > 9,
    NUMBERS.astype(">u4"),
    NUMBERS.astype("M8[s]"),
    NUMBERS.astype(object),
    NUMBERS.reshape(60, 100),
    NUMBERS.reshape(60, 100).T,
    NUMBERS.astype([("id", "u4"), ("rank", "f8")]),
    np.ma.masked_less(NUMBERS, 5),
    np.array(7),
    READ_ONLY,
]


def written(path, lists):
    with open(path, "ab") as file:
        writer = FrameWriter(str(path), file)
        frames = [writer.add(records) for records in lists]
    assert writer.size == path.stat().st_size
    return frames


def test_arrays_of_every_kind_come_back_as_they_were(tmp_path):
    frames = written(tmp_path / "frames", [[(0, array)] for array in ARRAYS[:5]])
    frames += written(tmp_path / "frames", [[(0, array)] for array in ARRAYS[5:]])
    for frame, array in reversed(list(zip(frames, ARRAYS, strict=True))):
        ((_, loaded),) = frame.load()
        assert (type(loaded), loaded.dtype, loaded.tolist()) == (type(array), array.dtype, array.tolist())
        assert loaded.flags.aligned and loaded.flags.writeable == (array is not READ_ONLY)


def test_each_frame_stands_alone_and_may_hold_functions(tmp_path):
    shared = ["shared", NUMBERS]
    _, second = written(tmp_path / "frames", [[shared], [shared, shared, lambda number: number + 1]])
    first_copy, second_copy, add_one = second.load()
    assert first_copy is second_copy and first_copy[0] == "shared" and add_one(first_copy[1][-1]) == 6000


@pytest.mark.parametrize("kept_bytes", [0, 10, 40_000])
def test_a_cut_file_is_a_lost_block(tmp_path, kept_bytes):
    (frame,) = written(tmp_path / "frames", [[NUMBERS]])
    os.truncate(tmp_path / "frames", kept_bytes)
    with pytest.raises(BlockLostError):
        frame.load()


def test_plain_records_spill_without_numpy(tmp_path):
    program = f"""
import sys, minispark
with minispark.SparkContext(memory=1 << 16, scratch={str(tmp_path)!r}) as context:
    assert context.parallelize(range(50_000), 2).map(str).cache().map(len).sum() == 238_890
    assert sum(stage.spilled_bytes for stage in context.stageMetrics()) > 0
assert "numpy" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True)
