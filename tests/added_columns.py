"""Small wikis with page ids, for the tests of added columns."""

from xml.sax.saxutils import escape

from tests.reference import dump


def wiki_of(pages, redirects=None, site="xx"):
    """`pages` has each title's id, or None. Each page links to the one before it, so their order decides the ranks."""
    header = (
        f"<siteinfo><dbname>{site}wiki</dbname><base>https://{site}.wikipedia.org/wiki/Main_Page</base>"
        '<case>first-letter</case><namespaces><namespace key="0" /><namespace key="12">Help</namespace></namespaces>'
        "</siteinfo>\n"
    )
    titles = list(pages)
    texts = ["", *(f"[[{title}]]" for title in titles)]
    elements = [_page(title, pages[title], text) for title, text in zip(titles, texts, strict=False)]
    for number, (title, target) in enumerate((redirects or {}).items()):
        elements.append(_page(title, 9000 + number, f"#REDIRECT [[{target}]]", f'<redirect title="{target}" />'))
    return dump(*elements, header=header)


def _page(title, page_id, text, redirect=""):
    fields = f"<ns>{12 if title.startswith('Help:') else 0}</ns>" + ("" if page_id is None else f"<id>{page_id}</id>")
    revision = f"<revision><text>{escape(text)}</text></revision>"
    return f"<page><title>{escape(title)}</title>{fields}{redirect}{revision}</page>\n"


def write_items(folder, items):
    """A table `page_props` that gives these page ids their Wikidata items."""
    rows = ",".join(f"({page_id},'wikibase_item','{item}',NULL)" for page_id, item in items.items())
    path = folder / "page_props.sql"
    path.write_text(
        "CREATE TABLE `page_props` (\n`pp_page` int,\n`pp_propname` varbinary(60),\n`pp_value` blob,\n"
        f"`pp_sortkey` float\n);\nINSERT INTO `page_props` VALUES {rows};\n-- Dump completed\n"
    )
    return path


def values_in(wiki, column):
    """The values that are not null, by their pages' titles."""
    pairs = zip(wiki.pages["title"].to_pylist(), wiki.pages[column].to_pylist(), strict=True)
    return {title: value for title, value in pairs if value is not None}
