import gzip
import os
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from minispark.mapreduce import MapReduceError, map_reduce


def texts(*pieces):
    return st.lists(st.sampled_from(pieces), max_size=25).map("".join)


@given(texts("a", "é", "\t", "\n", "\r\n", "\r", "\x0c", "\u2028"), st.integers(1, 12), st.sampled_from(["", "\ufeff"]))
def test_lines_for_any_splits(sc, tmp_path, text, splits, mark):
    (path := tmp_path / "text").write_bytes(data := (mark + "x" + text).encode())
    found = [(m.start(), m[1].decode("utf-8-sig")) for m in re.finditer(rb"([^\r\n]*)(\r\n?|\n|\Z)", data) if m[0]]
    assert sc.textFileWithOffsets(path, splits).collect() == found
    assert sc.textFile(path, splits).collect() == [line for _, line in found]
    assert sc.keyValueTextFile(path, splits).collect() == [(*line.split("\t", 1), "")[:2] for _, line in found]


def test_directories_globs_and_compressed_files(sc, tmp_path):
    (folder := tmp_path / "in").mkdir()
    for name, data in {
        "a.txt": b"1\n",
        "b.txt.gz": gzip.compress(b"2\n3"),
        "c": b"",
        "_SUCCESS": b"x",
        ".a.crc": b"x",
    }.items():
        (folder / name).write_bytes(data)
    assert sc.textFile(folder).collect() == sc.textFile(f"{folder}/a*,{folder}/*.gz").collect() == ["1", "2", "3"]
    assert sc.wholeTextFiles(folder).collect() == [
        (str(folder / n), t) for n, t in [("a.txt", "1\n"), ("b.txt.gz", "2\n3"), ("c", "")]
    ]
    with pytest.raises(FileNotFoundError):
        sc.textFile(folder / "*.csv")


def test_fixed_size_records(sc, tmp_path):
    (tmp_path / "data").write_bytes(bytes(range(70)))
    assert sc.binaryRecords(tmp_path / "data", 7).collect() == [bytes(range(k, k + 7)) for k in range(0, 70, 7)]
    with pytest.raises(ValueError, match="ends with 6 bytes"):
        sc.binaryRecords(tmp_path / "data", 8).count()


@given(st.lists(st.tuples(texts(" ", "<", "<r", "</r>"), texts("é", "\n", "</", "<r")), max_size=6), st.integers(1, 30))
def test_tagged_records_for_any_splits(sc, tmp_path, parts, splits):
    (tmp_path / "data").write_bytes("".join(f"{junk}<r>{body}</r>" for junk, body in parts).encode())
    assert sc.taggedRecords(tmp_path / "data", "<r>", "</r>", splits).collect() == [
        f"<r>{body}</r>" for _, body in parts
    ]


@pytest.mark.parametrize(("text", "message"), [("<r>a</r><r>b", "byte 8 has no end tag"), ("<r>a<r>b</r>", "inside")])
def test_a_tagged_record_that_never_ends(sc, tmp_path, text, message):
    (tmp_path / "data").write_text(text)
    with pytest.raises(ValueError, match=message):
        sc.taggedRecords(tmp_path / "data", "<r>", "</r>").count()


@pytest.mark.spark
def test_sequence_files_that_spark_wrote(sc, spark, tmp_path):
    cases = {
        "text-int": [(f"ключ {k} " * (k % 40), k - 50) for k in range(3000)],
        "long-text": [(2**40 + k, "v" * 70_000 * (k == 1)) for k in range(9)],
    }
    for name, pairs in cases.items():
        spark.parallelize(pairs, 2).saveAsSequenceFile(str(tmp_path / name))
        for splits in (1, 7, 50):
            assert sc.sequenceFile(tmp_path / name, minSplits=splits).collect() == pairs
    spark.parallelize([(1, 1.5)], 1).saveAsSequenceFile(str(tmp_path / "double"))
    spark.parallelize([(1, 1)], 1).saveAsSequenceFile(
        str(tmp_path / "packed"), "org.apache.hadoop.io.compress.DefaultCodec"
    )
    (tmp_path / "cut").write_bytes((tmp_path / "text-int/part-00000").read_bytes()[:-3])
    for name, message in [("double", "DoubleWritable"), ("packed", "compressed"), ("cut", "cut short")]:
        with pytest.raises(ValueError, match=message):
            sc.sequenceFile(tmp_path / name).count()


@pytest.mark.parametrize("method", ["saveAsTextFile", "saveAsPickleFile"])
def test_saving_needs_a_new_directory_and_leaves_none_if_it_fails(sc, tmp_path, method):
    out = tmp_path / "out"
    with pytest.raises(ZeroDivisionError):
        getattr(sc.range(4, numSlices=4).map(lambda x: 1 / (x - 3)), method)(out)
    getattr(sc.range(3, numSlices=3), method)(out)
    with pytest.raises(FileExistsError):
        getattr(sc.range(1, numSlices=1), method)(out)
    assert sorted(os.listdir(out)) == ["_SUCCESS", "part-00000", "part-00001", "part-00002"]


def test_a_pickle_file_of_format_1_opens(sc, tmp_path):
    (tmp_path / "part-00000").write_bytes(b"minispark pickles 1\n\x80\x05]\x94(K\x01\x8c\x01a\x94e.")
    assert sc.pickleFile(tmp_path).collect() == [1, "a"]


def test_pickled_objects_open_though_their_classes_have_moved(sc):
    stats, summary, progress = sc.pickleFile(os.path.join(os.path.dirname(__file__), "stored/pickles-1")).collect()
    assert (stats.mean(), summary.ignored, progress.step) == (3, {"empty": 1}, "reading")


@pytest.mark.parametrize(
    ("mapper", "cause"), [(lambda _: [1 / 0], "ZeroDivisionError"), (lambda _: os._exit(7), "code 7")]
)
def test_a_map_worker_that_fails_or_dies_fails_the_job(tmp_path, mapper, cause):
    (tmp_path / "in").write_text("a\nb\n")
    with pytest.raises(MapReduceError, match=cause):
        map_reduce(tmp_path / "in", 2, mapper, iter, tmp_path)
    assert not (tmp_path / "mr.rst").exists()
