"""Writes one small wiki as XML and as SQL. A title's namespace goes by its prefix, and a page's id by its position."""

from xml.sax.saxutils import escape

from tests.reference import dump
from tests.wikigraph.read.sql.test_sql import table

NAMESPACES = {"Special": -1, "Talk": 1, "Template": 10, "Help": 12}
HEADER = "<siteinfo><dbname>enwiki</dbname><base>https://en.wikipedia.org/wiki/Main_Page</base></siteinfo>"


def key_of(title):
    """The namespace and the name, as SQL has them."""
    prefix, _, name = title.partition(":")
    namespace, name = (NAMESPACES[prefix], name) if prefix in NAMESPACES else (0, title)
    return namespace, name.replace(" ", "_")


def ids_of(*titles):
    return {title: page_id for page_id, title in enumerate([title for some in titles for title in some], 1)}


def write_xml(folder, texts, redirects):
    """`redirects` has each one's target, or None if the dump flags it but does not tell its target."""
    elements = []
    for title, page_id in ids_of(texts, redirects).items():
        flag = "<redirect />" if title in redirects else ""
        text = texts.get(title, f"#REDIRECT [[{redirects.get(title)}]]" if redirects.get(title) else "")
        fields = f"<title>{escape(title)}</title><ns>{key_of(title)[0]}</ns><id>{page_id}</id>{flag}"
        elements.append(f"<page>{fields}<revision><text>{escape(text)}</text></revision></page>\n")
    path = folder / "wiki.xml"
    path.write_bytes(dump(*elements, header=HEADER))
    return path


def write_sql(folder, links, redirects, *more_tables):
    """`links` has the targets of each page. A redirect's target that starts with `de:` is on another site."""
    ids = ids_of(links, redirects)
    pages = [(page_id, 9, *key_of(title), title in redirects) for title, page_id in ids.items()]
    redirect_rows = [
        (ids[title], *key_of(target.removeprefix("de:")), "de" if target.startswith("de:") else None)
        for title, target in redirects.items()
        if target
    ]
    link_rows = [(ids[title], *key_of(target)) for title, targets in links.items() for target in targets]
    tables = [
        table("page", "page_id page_len page_namespace page_title page_is_redirect", pages, "enwiki"),
        table("redirect", "rd_from rd_namespace rd_title rd_interwiki", redirect_rows, "enwiki"),
        table("pagelinks", "pl_from pl_namespace pl_title", link_rows, "enwiki"),
    ]
    path = folder / "wiki.sql"
    path.write_bytes(b"".join([*tables, *more_tables]))
    return path
