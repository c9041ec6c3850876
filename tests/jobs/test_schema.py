import pytest

VALUES = [
    "TRUE",
    "-3",
    "+3",
    "007",
    "1.5",
    "1e3",
    "1" * 20,
    "2020-01-02",
    "2020-01",
    "12:30:00",
    "2020-01-02T03:04:05Z",
]
VALUES += ["2020-13-45", "NaN", "1f", "1,000", " 7 ", "", "2020-01-02 03:04:05.5", "2020-1-2"]
ROWS = [
    "".join(f"<v{k:02}>{value}</v{k:02}>" for k, value in enumerate(VALUES)),
    "<B2>1</B2><at Z='1' a='x'>2</at><only a='1'/><mixed>a<b>1</b>c</mixed><many>1</many><many>2.5</many>",
    "<n>1</n><d>2020-01-02</d><e/><s>1</s><f>true</f><t>text</t><at>x</at><p xml:space='preserve'>1</p><r><k>1</k></r>",
    "<n>1.5</n><d>2020-01-02T03:04:05</d><e>1</e><s>x</s><f>1</f><t><u>1</u></t><r><k>1</k></r><r><j>x</j></r>",
]
XML = "<all>" + "".join(f"<row id='{k}'>{row}</row>\n" for k, row in enumerate(ROWS)) + "</all>"


def test_a_real_dump_matches_what_spark_printed(job, shared):
    dumps = shared / "data/dumps"
    expected = (dumps / "enwiki-2016-head.schema.txt").read_text()
    assert job("schema", dumps / "enwiki-2016-head.xml.bz2").stdout.rstrip() == expected.rstrip()


@pytest.mark.spark
def test_every_rule_of_inference_against_spark(job, spark, tmp_path):
    from pyspark.sql import SparkSession

    (tmp_path / "rows.xml").write_text(XML)
    frame = SparkSession(spark).read.format("xml").option("rowTag", "row").load(str(tmp_path / "rows.xml"))
    assert job("schema", "rows.xml", "--row-tag", "row").stdout == frame.schema.treeString()


def test_bare_pages_in_utf16(job):
    result = job("schema", "-", stdin="<page><a>1</a></page><page><a>1</a><a>2</a></page>".encode("utf-16"))
    assert result.stdout == "root\n |-- a: array (nullable = true)\n |    |-- element: long (containsNull = true)\n"


def test_no_rows_and_bad_files(job):
    assert "no <page>" in job("schema", "-", stdin=XML.encode()).stderr
    assert "ends early" in job("schema", "-", stdin=XML.encode()[:-20], status=1).stderr
    assert "line 2" in job("schema", "-", stdin=b"<a>\n<b></c></a>", status=1).stderr
