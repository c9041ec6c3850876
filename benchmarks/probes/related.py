"""How many "See also" links `related` finds again, in ten suggestions, once they are hidden."""

import random
import re
import tempfile

from lxml import etree

import wikigraph

SUGGESTIONS = 10
_LINK = re.compile(r"\[\[([^][|#]+)")
_SECTION = re.compile(r"^=+ *See also *=+ *$(.*?)(?=^=|\Z)", re.IGNORECASE | re.MULTILINE | re.DOTALL)


def see_also(tree, wiki):
    """Each page's links in that section, where they lead to another page."""
    hidden = {}
    for title, text in _articles(tree, wiki):
        if section := _SECTION.search(text.text):
            named = {wiki.title(target) for target in _LINK.findall(section[1]) if target in wiki}
            hidden[title] = named.intersection(wiki.links_from(title)["title"].to_pylist())
    return {title: targets for title, targets in hidden.items() if targets}


def without(dump, wiki, hidden, folder):
    """The index of the dump in which no page links to its hidden targets, in that section or elsewhere."""
    tree = etree.parse(dump)
    for title, text in _articles(tree, wiki):
        if targets := hidden.get(title):
            text.text = _LINK.sub(
                lambda link, targets=targets: "" if link[1] in wiki and wiki.title(link[1]) in targets else link[0],
                text.text,
            )
    tree.write(f"{folder}/cut.xml", encoding="utf-8")
    return wikigraph.Index.build(f"{folder}/cut.xml", f"{folder}/cut")


def _articles(tree, wiki):
    for page in tree.iterfind("{*}page"):
        title, text = page.findtext("{*}title"), page.find("{*}revision/{*}text")
        if text.text and title in wiki and wiki.title(title) == title:
            yield title, text


def found(wiki, hidden):
    suggested = {title: wiki.related(title, SUGGESTIONS)["title"].to_pylist() for title in hidden if title in wiki}
    return sum(len(hidden[title].intersection(titles)) for title, titles in suggested.items())


def report_related(dump):
    print("| Hidden on | Links | Found |\n| --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        wiki = wikigraph.Index.build(dump, f"{folder}/whole")
        every = see_also(etree.parse(dump), wiki)
        some = {title: every[title] for title in random.Random(1).sample(sorted(every), 300)}
        for hidden in (some, every):
            links, cut = sum(map(len, hidden.values())), without(dump, wiki, hidden, folder)
            print(f"| {len(hidden):,} pages | {links:,} | {found(cut, hidden) / links:.0%} |")
