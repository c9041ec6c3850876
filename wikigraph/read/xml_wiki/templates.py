"""Finds the pages whose own text uses some templates. The redirects to those are known only once all is read."""

import re
from collections.abc import Iterator
from functools import partial

import numpy as np

from wikigraph.columns.exchange_kernels import ABSENT
from wikigraph.read.wikitext.mediawiki.kernels.links import PAGE_NAMESPACE
from wikigraph.read.wikitext.mediawiki.templates import included_title
from wikigraph.read.wikitext.mediawiki.titles import DIRECTION_MARKS
from wikigraph.read.xml_wiki.lookup import TitleLookup
from wikigraph.read.xml_wiki.numbering import NumberedDump, NumberedPages
from wikigraph.read.xml_wiki.resolving import page_ids
from wikigraph.wiki.conventions import TEMPLATE, Conventions
from wikigraph.wiki.templates import SoughtTemplates, TemplateUsers


def find_template_users(
    dump: NumberedDump, lookup: TitleLookup, named: list[str], wiki: Conventions
) -> tuple[SoughtTemplates, list[TemplateUsers]]:
    """`named` has the titles of the templates."""
    redirects = dump.blocks.values().flatMap(_template_redirects).collect()
    sought = SoughtTemplates.of(named, dict(reversed(redirects)))  # Of two pages with one title, the first counts.
    return sought, dump.blocks.flatMap(partial(_users_in, lookup, sought.all_titles(), wiki)).collect()


def _template_redirects(block: NumberedPages) -> Iterator[tuple[str, str]]:
    chosen = (block.facts[:, PAGE_NAMESPACE] == TEMPLATE) & (block.redirects != ABSENT)
    return zip(
        block.names().select(chosen).packed().texts(), block.redirect_names(chosen).packed().texts(), strict=True
    )


def _users_in(
    lookup: TitleLookup, titles: set[str], wiki: Conventions, keyed: tuple[int, NumberedPages]
) -> Iterator[TemplateUsers]:
    number, block = keyed
    ids = page_ids(lookup, number, block)
    may_be_sought = _pattern_of_spellings(titles)
    pages_before = 0
    for uses in block.templates:
        use_ends = uses.counts.cumsum()
        for place, name in enumerate(uses.names.texts()):
            title = included_title(name, wiki) if may_be_sought.search(name) else None
            if title is not None and title in titles:
                pages = np.searchsorted(use_ends, np.flatnonzero(uses.places == place), "right")
                users = ids.take(pages_before + pages)
                yield TemplateUsers(title, users.pages(users.reach_a_page()))
        pages_before += len(uses.counts)


def _pattern_of_spellings(titles: set[str]) -> re.Pattern[str]:
    """Is found in every spelling of the titles, and in few other names, which then need not be parsed.

    Only an entity or a direction mark can change a word of a title, apart from its namespace and its first letter.
    """
    words = []
    for title in titles:
        name = title.split(":", 1)[-1]
        words.append(max(name[1:].split(" "), key=len))
    return re.compile("|".join([f"[&{DIRECTION_MARKS}]", *map(re.escape, words)]))
