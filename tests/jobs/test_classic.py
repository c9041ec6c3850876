import re
from collections import Counter

import pytest


@pytest.fixture
def files(tmp_path):
    def write(*texts):
        for k, text in enumerate(texts):
            (tmp_path / f"{k}.txt").write_bytes(text if isinstance(text, bytes) else text.encode())
        return [f"{k}.txt" for k in range(len(texts))]

    return write


def test_linecount_cat_and_grep(job, files, tmp_path):
    names = files("one\r\ntwo one", "", "One\n\nbone\n")
    assert job("linecount", *names).stdout == "total number of lines: 5\n"
    assert [line.split()[5] for line in (tmp_path / "metrics.log").read_text().splitlines()] == ["4"] * 3
    assert job("cat", *names).stdout == "one\r\ntwo oneOne\n\nbone\n"
    assert job("grep", "one", *names).stdout == "one\r\ntwo one\nbone\n"
    assert job("grep", "--count", "one", *names).stdout == "found 3 matches\n"
    assert "nowhere.txt" in job("cat", *names, "nowhere.txt", status=1).stderr


def test_sumjoin(job, files):
    assert job("sumjoin", 0, 1, *files("x 1\na 5\nb 6\nz 10\n", "a 2\nc 3\nb 4\n")).stdout == "a\t7\nb\t10\n"
    names = files("\ufeff1 z\r\n\r\n0.1 a\r\n", "0.2 a\n".encode("utf-16"), "3 z\n4 a")
    assert job("sumjoin", 1, 0, *names).stdout == "z\t4\na\t0.3\na\t4.1\n"
    assert "1.txt, line 2" in job("sumjoin", 0, 1, *files("a 1\n", "a 1\nb x\n"), status=1).stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_wordcount(job, files, encoding):
    names = files("b a\tb\r\né  B".encode(encoding), "a c")
    assert job("wordcount", *names).stdout == "a\t2\nb\t2\nB\t1\nc\t1\né\t1\n"
    assert job("wordcount", *names, "--top", 1).stdout == "a\t2\n"


def test_wordcount_in_processes(job, shared, files):
    text = (shared / "data/texts/moon.txt").read_bytes() * 10
    expected = sorted(Counter(text.decode("utf-8-sig").split()).items(), key=lambda pair: (-pair[1], pair[0]))
    assert job("wordcount", *files(text)).stdout == "".join(f"{word}\t{count}\n" for word, count in expected)


@pytest.mark.parametrize("splits", [1, 7])
def test_mapreduce_on_real_books(job, shared, tmp_path, splits):
    texts = shared / "data/texts"
    printed = job("mapreduce", "counter", texts / "moon.txt", splits).stdout
    assert (tmp_path / "mr.rst").read_text().split() == (texts / "moon.letters.txt").read_text().split()
    shape = r"\*{5} RESULT \*{5}\nResult file: mr.rst\nMap worker pids: (.*)\n"
    shape += r"Reduce worker pid: (\d+)\nProcessing time \(us\): \d+\n"
    pids, reducer = re.fullmatch(shape, printed).groups()
    assert (len(set(pids.split())), pids.split()[0]) == (splits, reducer)
    assert [len(path.read_text().splitlines()) for path in tmp_path.glob("mr-*.itm")] == [26] * splits
    job("mapreduce", "finder", texts / "alice.txt", splits, "Alice")
    assert len((tmp_path / "mr.rst").read_bytes().splitlines()) == 392


def test_the_finder_takes_whole_words_once_a_line(job, files, tmp_path):
    job("mapreduce", "finder", *files("cat cat\ncats\n_cat\néCat écat\ncat9\n(cat)"), 40, "cat")
    assert (tmp_path / "mr.rst").read_text() == "cat cat\n(cat)\n"
    job("mapreduce", "finder", "0.txt", 2, status=2)
