"""One small wiki, written as XML and as SQL, gives the resolved wiki that was worked out by hand."""

from itertools import pairwise

import pytest

from tests.reference import rows_of
from tests.wikigraph.read.sql.test_sql import table
from wikigraph import Index, LinkGraph
from wikigraph.engine.choice import open_engine
from wikigraph.options import IndexOptions
from wikigraph.read.finding import find_wiki
from wikigraph.read.plan import ReadingPlan
from wikigraph.read.wikis import read_wiki

LINKS = {"A": ["Far", "Gone", "Loop"], "B": ["A", "Broken", "Lost"]}
REDIRECTS = {"Far": "Near", "Near": "B", "Broken": "Gone", "Loop": "Loop"}


def write_xml(path, texts):
    pages = (
        f"<page><title>{title}</title><id>{page_id}</id><revision><text>{text}</text></revision></page>"
        for page_id, (title, text) in enumerate(texts, 1)
    )
    path.write_text(f"<mediawiki>{''.join(pages)}</mediawiki>")
    return path


def as_xml(folder):
    texts = [(title, " ".join(f"[[{target}]]" for target in targets)) for title, targets in LINKS.items()]
    texts += [(title, f"#REDIRECT [[{target}]]") for title, target in REDIRECTS.items()]
    return write_xml(folder / "wiki.xml", texts)


def as_sql(folder):
    ids = {title: page_id for page_id, title in enumerate([*LINKS, *REDIRECTS], 1)}
    pages = [(page_id, 9, 0, title, title in REDIRECTS) for title, page_id in ids.items()]
    redirects = [(ids[title], 0, target) for title, target in REDIRECTS.items()]
    links = [(ids[title], 0, target) for title, targets in LINKS.items() for target in targets]
    (folder / "wiki.sql").write_bytes(
        table("page", "page_id page_len page_namespace page_title page_is_redirect", pages)
        + table("redirect", "rd_from rd_namespace rd_title", redirects)
        + table("pagelinks", "pl_from pl_namespace pl_title", links)
    )
    return folder / "wiki.sql"


def texts(spans):
    return [bytes(spans.data[start:end]).decode() for start, end in zip(spans.starts, spans.ends, strict=True)]


def pairs_in(lists, first_target):
    for place, (start, end) in enumerate(pairwise(lists.offsets)):
        yield from ((source, first_target + place) for source in lists.sources[start:end])


@pytest.mark.parametrize("write", [as_xml, as_sql])
def test_each_format_gives_the_same_wiki(tmp_path, write):
    with open_engine() as engine:
        wiki = read_wiki(engine, find_wiki(engine, write(tmp_path)), ReadingPlan.for_index(IndexOptions()))
        shards = {n: texts(wiki.titles.spell(shard.spans())) for n, shard in wiki.titles.dictionary.shards.collect()}
        pages = {i: title for b in wiki.pages.collect() for i, title in zip(b.ids, texts(b.titles), strict=True)}
        links = [pair for n, lists in wiki.links.collect() for pair in pairs_in(lists, wiki.partitions.span(n).start)]
        red_links = [(s, shards[n][place]) for n, lists in wiki.red_links.collect() for s, place in pairs_in(lists, 0)]
        redirects = {
            title: (target, pages.get(end))
            for block in wiki.redirects.collect()
            for title, target, end in zip(texts(block.titles), texts(block.targets), block.ends.codes, strict=True)
        }
    assert sorted((pages[source], pages[target]) for source, target in links) == [("A", "B"), ("B", "A")]
    assert sorted((pages[s], title) for s, title in red_links) == [("A", "Gone"), ("B", "Gone"), ("B", "Lost")]
    assert redirects == {"Far": ("Near", "B"), "Near": ("B", "B"), "Broken": ("Gone", None), "Loop": ("Loop", None)}
    assert +wiki.tally == {"pages": 6, "links": 2, "red links": 3, "into a redirect loop": 1}


def test_a_page_with_the_title_of_an_earlier_redirect(tmp_path):
    dump = write_xml(tmp_path / "joined.xml", [("A", "[[B]]"), ("B", ""), ("R", "#REDIRECT [[A]]"), ("R", "[[B]]")])
    assert rows_of(LinkGraph(dump, rules="mediawiki").to_table()) == [("A", "B"), ("R", "B")]
    lost = {"from a page with the title of a redirect": 1}
    assert LinkGraph(dump, ids="page").write(tmp_path / "ids.tsv").ignored == lost
    assert Index.build(dump, tmp_path / "index").manifest["ignored"] == lost
