"""A dump that lacks one of its parts is noticed, and a whole one is not doubted."""

import json
import re

import pytest

from wikigraph.engine.choice import open_engine
from wikigraph.read.finding import find_wiki
from wikigraph.read.xml.parts import gaps_between


def classic(*parts):
    return [f"xwiki-20160501-pages-articles{number}.xml-p{first:09}p{last:09}.bz2" for number, first, last in parts]


def export(*ranges):
    return [f"xwiki-2026-10-01-{each}.xml.bz2" for each in ranges]


def parts_of(shared, run, job):
    files = json.loads((shared / f"data/downloads/{run}-dumpstatus.json").read_text())["jobs"][job]["files"]
    parts = [name for name in files if ".xml-p" in name]
    return sorted(parts, key=lambda name: int(re.search(r"xml-p(\d+)", name)[1]))


@pytest.mark.parametrize("job", ["articlesdump", "articlesmultistreamdump", "metacurrentdump"])
@pytest.mark.parametrize(("run", "count"), [("enwiki-20240801", 67), ("wikidatawiki-20220401", 83)])
def test_each_part_of_a_real_run_is_missed(shared, run, count, job):
    parts = parts_of(shared, run, job)
    assert (len(parts), gaps_between(parts), gaps_between(parts[::-1])) == (count, [], [])
    assert [part for part in parts if not gaps_between([other for other in parts if other != part])] == []


@pytest.mark.slow
@pytest.mark.parametrize("run", ["enwiki-20240801", "wikidatawiki-20220401"])
def test_the_narrow_parts_of_a_real_history_are_missed(shared, run):
    parts = parts_of(shared, run, "metahistory7zdump")
    assert gaps_between(parts) == []
    assert [part for part in parts[:100] if not gaps_between([other for other in parts if other != part])] == []


@pytest.mark.parametrize(
    "parts",
    [
        classic((1, 10, 30302), (2, 30304, 88444), (3, 88445, 200507), (4, 200511, 352689)),
        classic((1, 220, 95098), (2, 95140, 442463), (2, 442463, 500000)),
        export("p10p1113635", "p1113636p3871530", "p3874000p7000000"),
        export("p1269p8000"),
        export("p1p4", "p5r1r5", "p5r6r9", "p7p20"),
        ["xwiki-20261001-pages-articles.xml.bz2", "dump.xml", "-"],
    ],
)
def test_a_whole_dump_is_not_doubted(parts):
    assert gaps_between(parts) == []


@pytest.mark.parametrize(
    ("parts", "ids"),
    [
        (export("p1113636p3871530"), "1 to 1,113,635"),
        (export("p1113636p3871530", "p3871531p7000000"), "1 to 1,113,635"),
        (export("p1p9", "p21p30"), "10 to 20"),
        (export("p1p9", "p21p30", "p51p60"), "10 to 20, nor those of 1 more of the ranges"),
        (classic((1, 1, 1500000), (2, 1502001, 1600000)), "1,500,001 to 1,502,000"),
        (classic((1, 1, 1000), (2, 1001, 1501000)), "from 1,501,001 on"),
    ],
)
def test_the_absent_ids_are_named(parts, ids):
    assert gaps_between(parts) == [f"no part of the dump among the files has the page ids {ids}"]


def test_every_job_warns_of_a_gap(tmp_path, caplog):
    for name in export("p1p9", "p21p30"):
        (tmp_path / name).touch()
    with open_engine() as engine:
        find_wiki(engine, tmp_path)
    assert caplog.messages == ["the dump is partial: no part of the dump among the files has the page ids 10 to 20"]
