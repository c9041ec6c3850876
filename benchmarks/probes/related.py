"""How many "See also" links `related` finds again, in ten suggestions, once they are hidden."""

import random
import re
import tempfile
from urllib.parse import unquote

from lxml import etree

import wikigraph
from wikigraph.titles.spelling import loose

SUGGESTIONS = 10
_LINK = re.compile(r"\[\[([^][|#]+)")
_SECTION = re.compile(r"^=+ *See also *=+ *$(.*?)(?=^=|\Z)", re.IGNORECASE | re.MULTILINE | re.DOTALL)


def see_also(tree, wiki):
    """Each page's links in that section, where they lead to another page."""
    hidden = {}
    page_of = _page_finder(wiki)
    for title, text in _articles(tree, page_of):
        if section := _SECTION.search(text.text):
            named = set(map(page_of, _LINK.findall(section[1])))
            hidden[title] = named.intersection(wiki.links_from(title)["title"].to_pylist())
    return {title: targets for title, targets in hidden.items() if targets}


def without(dump, wiki, hidden, folder):
    """The index of the dump in which no page links to its hidden targets, in that section or elsewhere."""
    tree = etree.parse(dump)
    page_of = _page_finder(wiki)
    for title, text in _articles(tree, page_of):
        if targets := hidden.get(title):
            text.text = _LINK.sub(
                lambda link, targets=targets: "" if page_of(link[1]) in targets else link[0], text.text
            )
    tree.write(f"{folder}/cut.xml", encoding="utf-8")
    return wikigraph.Index.build(f"{folder}/cut.xml", f"{folder}/cut")


def _page_finder(wiki):
    """From a target to its page's title, or None. Most targets are red, and `in` takes milliseconds for those."""
    redirects = [name for names in wiki.pages["redirects"].to_pylist() for name in names]
    known = set(map(loose, wiki.pages["title"].to_pylist() + redirects))
    return lambda target: wiki.title(target) if loose(unquote(target)) in known and target in wiki else None


def _articles(tree, page_of):
    for page in tree.iterfind("{*}page"):
        title, text = page.findtext("{*}title"), page.find("{*}revision/{*}text")
        if text.text and page_of(title) == title:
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
