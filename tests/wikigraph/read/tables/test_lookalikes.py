"""Files that look like those of another layout, and are read as what they are or refused."""

import pytest

from wikigraph import InputError, PageRank, TextOptions


@pytest.fixture
def pages_in(tmp_path):
    def read(text, **options):
        (tmp_path / "graph.txt").write_text(text)
        return sorted(PageRank(tmp_path / "graph.txt", text=TextOptions(**options)).to_table()["title"].to_pylist())

    return read


@pytest.mark.parametrize(
    "header",
    [
        "u,v,start,end",
        "node1,node2,start,end",
        "user,friend,start,end",
        "from_id,to_id,from_label,to_label",
        "source_id,target_id,source_name,target_name",
        "page,linked_page,link,note",
    ],
)
def test_later_columns_do_not_displace_the_ends(pages_in, header):
    assert pages_in(f"{header}\n1,2,2001,2002\n2,3,2003,2004\n") == ["1", "2", "3"]


@pytest.mark.parametrize(
    "header",
    ["page_title,pl_title", "page_title,lt_title", "pl_from,pl_title", "_c0,_c1", "X1,X2", "title,linked_title"],
)
def test_headers_of_queries_and_of_other_tools(pages_in, header):
    assert pages_in(f"{header}\nAa,Bb\nBb,Cc\n") == ["Aa", "Bb", "Cc"]


def test_a_word_for_no_value_makes_no_header(pages_in):
    assert pages_in("Aa\tBb\tunknown\nCc\tDd\t1\nDd\tCc\t2\n") == ["Aa", "Bb", "Cc", "Dd"]


@pytest.mark.parametrize(
    "lines",
    ["A: B C\nB: C\nC: A\n# end", "A:B,C\nB:C\nC:A", "A:B C\nB:C\nC:A", "A B,C\nB C\nC A,B", "A|B,C\nB|C\nC|A,B"],
)
def test_marks_of_an_adjacency_list_are_no_part_of_titles(pages_in, lines):
    assert pages_in(f"{lines}\n", adjacency=True) == ["A", "B", "C"]


@pytest.mark.parametrize(
    "lines",
    [
        "1: {2, 3}\n2: {3}",
        "1 {2,3}\n2 {3}\n3 {}",
        "1: (2, 3)\n2: (3)",
        "(1, [2, 3])\n(2, [3])\n(3, [])",
        "(1,CompactBuffer(2, 3))\n(2,CompactBuffer(3))",
        "1 - 2 3\n2 - 3\n3 -",
        "1 -- 2, 3\r\n2 -- 3\r",
    ],
)
def test_brackets_and_dashes_of_an_adjacency_list(pages_in, lines):
    assert pages_in(f"{lines}\n", adjacency=True) == ["1", "2", "3"]


def test_brackets_and_dashes_of_titles(pages_in):
    assert pages_in("A - B,Pop\nC - D,Pop\n", adjacency=True) == ["A - B", "C - D", "Pop"]
    assert pages_in("A\tB (b)\nC\tB (b)\n", adjacency=True, sep="\t") == ["A", "B (b)", "C"]


@pytest.mark.parametrize(
    ("lines", "cause"),
    [("1\t1.0\t2,3\n2\t0.5\t3", "a rank after each page"), ("1 2:0.5 3:1\n2 3:1", "a weight after each target")],
)
def test_an_adjacency_list_with_other_numbers_is_refused(pages_in, lines, cause):
    with pytest.raises(InputError, match=cause):
        pages_in(f"{lines}\n", adjacency=True)


def test_such_numbers_are_titles_if_the_separator_is_given(pages_in, caplog):
    assert pages_in("Python\t2.7,3.0\nPerl\t5.8\n", adjacency=True, sep=",") == ["2.7", "3.0", "5.8", "Perl", "Python"]
    assert "such as 2.7. Those numbers are read as titles" in caplog.text


def test_numbered_columns_are_a_header(pages_in):
    assert pages_in("col1\tcol2\nAa\tBb\n") == ["Aa", "Bb"]


def test_a_namespace_is_no_page_before_a_mark(pages_in):
    assert pages_in("Help:A,B\nHelp:C,B\n", adjacency=True) == ["B", "Help:A", "Help:C"]


def test_a_list_with_one_line_of_another_form_is_refused(pages_in):
    with pytest.raises(InputError, match="but not in '3 1'"):
        pages_in("1: 2 3\n2: 3\n3 1\n", adjacency=True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("column", "values", "status"),
    [
        ("rank", [3.0, 1.0, 2.0, 5.0, 4.0], 1),
        ("page_rank", [1, 2, 3, 4, 5], 1),
        ("rank_2020", [1, 2, 3], 1),
        ("rank", range(1000, 280, -37), 0),
    ],
)
def test_places_are_told_from_whole_scores(job, tmp_path, column, values, status):
    rows = "".join(f"P{k},{value}\n" for k, value in enumerate(values))
    (tmp_path / "ranks.csv").write_text(f"title,{column}\n{rows}")
    assert ("hold places" in job("compare", "ranks.csv", "ranks.csv", status=status).stderr) == bool(status)
