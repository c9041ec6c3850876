"""How many "See also" links `related` finds again, in ten suggestions, once they are hidden."""

import random
import re
import tempfile

import pyarrow as pa
from lxml import etree

import wikigraph

SUGGESTIONS = 10
_SECTION = re.compile(r"^=+ *See also *=+ *$(.*?)(?=^=|\Z)", re.IGNORECASE | re.MULTILINE | re.DOTALL)


def see_also(dump, wiki):
    """Each page's links in that section, where they lead to another page."""
    hidden = {}
    for _, page in etree.iterparse(dump, tag="{*}page"):
        title, section = page.findtext("{*}title"), _SECTION.search(page.findtext("{*}revision/{*}text") or "")
        if section and title in wiki and wiki.title(title) == title:
            linked = set(wiki.links_from(title)["title"].to_pylist())
            named = {wiki.title(target) for target in re.findall(r"\[\[([^]|#]+)", section[1]) if target in wiki}
            hidden[title] = named & linked
        page.clear()
    return {title: targets for title, targets in hidden.items() if targets}


def without(wiki, hidden, path):
    titles, links = wiki.pages["title"].to_pylist(), wiki.to_scipy().tocoo()
    rows = [(titles[a], titles[b]) for a, b in zip(links.row, links.col, strict=True)]
    kept = [(source, target) for source, target in rows if target not in hidden.get(source, ())]
    return wikigraph.Index.build(pa.table(list(zip(*kept, strict=True)), ["source", "target"]), path)


def found(wiki, hidden):
    suggested = {title: wiki.related(title, SUGGESTIONS)["title"].to_pylist() for title in hidden if title in wiki}
    return sum(len(hidden[title].intersection(titles)) for title, titles in suggested.items())


def report_related(dump):
    print("| Hidden on | Links | Found |\n| --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        wiki = wikigraph.Index.build(dump, f"{folder}/whole")
        every = see_also(dump, wiki)
        some = {title: every[title] for title in random.Random(1).sample(sorted(every), 300)}
        for hidden in (some, every):
            links, cut = sum(map(len, hidden.values())), without(wiki, hidden, f"{folder}/cut")
            print(f"| {len(hidden):,} pages | {links:,} | {found(cut, hidden) / links:.0%} |")
