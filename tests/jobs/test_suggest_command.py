"""The commands `mentions` and `suggest`."""

import csv
import io
import re

import pytest

from tests import towns
from tests.small_wikis import write_xml
from wikigraph import Index


@pytest.mark.slow
def test_mentions_then_suggest(job, tmp_path):
    more = {"Islet": "Off [[Keeper]].", "Keeper": '=1+1 is not "Islet".', "Formula": "+Islet, a road leads to Ashford."}
    Index.build(write_xml(tmp_path, towns.pages() | more, {}), tmp_path / "index", disambiguation="Disambig")
    assert "`wikigraph mentions index DUMP` finds them" in job("suggest", "index", status=1).stderr
    assert "does not exist" in job("mentions", "index", "absent.xml", status=1).stderr

    summary = job("mentions", "index", "wiki.xml", "--workers", 2).stderr
    assert "read 156 articles" in summary
    assert re.search(r"held out.* a precision of \d+% and a recall of \d+%", summary)
    work_list = job("suggest", "index", "--incoming", "--orphans", "--min-score", 0, "--format", "csv").stdout
    (row,) = csv.DictReader(io.StringIO(work_list))
    assert (row["source"], row["target"], row["text"]) == ("Formula", "Islet", "Islet")
    assert row["context"].startswith("'+Islet")  # A spreadsheet would run it.
    rows = job("suggest", "index", "--from", "formula", "--to", "Ashford", "--min-score", 0, "--details").stdout
    assert [line.split("\t")[5] for line in rows.splitlines()] == ["wikitext", "[[Ashford]]"]
    assert "--min-score must be a number from 0 to 1" in job("suggest", "index", "--min-score", 50, status=2).stderr
    assert "index is the index, so give it first" in job("mentions", "wiki.xml", "index", status=2).stderr
    assert "With --incoming, they are links to orphans" in job("suggest", "index", "--orphans").stderr
    assert "--min-score 0 gives 1" in job("suggest", "index", "--to", "Islet", "--min-score", 1).stderr
