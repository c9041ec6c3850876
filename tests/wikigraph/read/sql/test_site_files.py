"""Which siteinfo file goes with an XML dump."""

import os

import pytest

from wikigraph.engine.choice import open_engine
from wikigraph.read.finding import find_wiki, find_wiki_or_graph

DUMP, INFO = "xwiki-20261001-pages-articles.xml.bz2", "xwiki-20261001-siteinfo-namespaces.json.gz"
EXPORT, TEAM_DUMP = "xwiki-2026-10-01-p1p9.xml.bz2", "x.example.org-20261001-history.xml.zst"
OLDER, STRANGER = INFO.replace("202610", "202609"), INFO.replace("xwiki", "ywiki")


@pytest.mark.parametrize(
    ("files", "given", "expected"),
    [
        ([DUMP, INFO], ["."], [INFO]),
        ([DUMP, OLDER, INFO, STRANGER], ["."], [INFO, OLDER]),
        ([DUMP, INFO + ".part"], ["."], []),
        (["dump.xml", "siteinfo.json"], ["."], ["siteinfo.json"]),
        (["dump.xml", "my-siteinfo.json"], ["dump.xml", "my-siteinfo.json"], ["my-siteinfo.json"]),
        ([DUMP, OLDER, INFO], [DUMP, OLDER], [OLDER]),
        ([DUMP, OLDER, INFO, STRANGER], [DUMP], [INFO]),
        ([DUMP, OLDER, STRANGER, "siteinfo.json"], [DUMP], []),
        ([EXPORT, INFO], ["*.bz2"], [INFO]),
        ([TEAM_DUMP, "siteinfo.json"], [TEAM_DUMP], ["siteinfo.json"]),
        ([TEAM_DUMP, "x.example.org-20261001-siteinfo.json"], [TEAM_DUMP], ["x.example.org-20261001-siteinfo.json"]),
        ([TEAM_DUMP, "y.example.org-20261001-history.xml", "siteinfo.json"], [TEAM_DUMP], []),
        (["dump.xml", "siteinfo.json", INFO], ["dump.xml"], []),
    ],
)
def test_the_siteinfo_of_a_dump(tmp_path, monkeypatch, files, given, expected):
    monkeypatch.chdir(tmp_path)
    for name in files:
        (tmp_path / name).touch()
    with open_engine() as engine:
        found = find_wiki(engine, given)
    assert [os.path.basename(name) for name in found.site_info] == expected
    assert all(map(os.path.exists, found.site_info))
    assert (len(found.dumps), found.tables) == (1, [])


def test_a_siteinfo_file_does_not_make_a_wiki_of_a_graph(tmp_path):
    (tmp_path / "part-00000").write_text("a\tb\n")
    (tmp_path / "siteinfo.json").write_text("{}")
    with open_engine() as engine:
        assert find_wiki_or_graph(engine, tmp_path) is None
