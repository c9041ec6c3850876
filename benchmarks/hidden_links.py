"""The tests of suggested links: hide links that editors made, and see which come back.

Nothing here uses wikigraph's own reading of wikitext. It reads the dump with lxml and regular expressions.
"""

import html
import random
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import groupby
from xml.sax.saxutils import escape

from lxml import etree

LINK = re.compile(r"\[\[([^\[\]|]+)(?:\|([^\[\]]+))?\]\]([^\W\d_]*)")
_REDIRECT = re.compile(r"\s*#\w+\s*:?\s*\[\[([^\[\]|]+)")
_NOT_PROSE = re.compile(
    r"<!--.*?-->|<(ref|math|nowiki|pre|gallery|code)\b[^>]*?(?:/>|>.*?</\1>)|^=[^\n]*|</?\w[^<>]*>|\[?https?://[^\s\]]+",
    re.DOTALL | re.MULTILINE,
)
_INNERMOST = re.compile(r"\{\{(?:(?!\{\{|\}\}).)*\}\}|\[\[(?:(?!\[\[|\]\]).)*\]\]", re.DOTALL)
_WORD = re.compile(r"\w+|\S")
_MOST_WORDS = 6
# Days and years, as Cornish and English write them.
_DATE = re.compile(r"\d{1,4}(s| BC| KOK)?|\d{1,2} (mis )?\w+|(January|February|March|April|May|June|July|August|September|October|November|December) \d{1,2}")  # fmt: skip  # noqa: E501


@dataclass
class Wiki:
    """`header` is the XML before the first page. `pages` has the text of each title, redirects too."""

    header: str
    pages: dict[str, str]
    articles: list[str]
    # The article that each title or redirect names.
    named: dict[str, str]

    @staticmethod
    def read(xml):
        root = etree.fromstring(xml, etree.XMLParser(huge_tree=True))
        prefixes = tuple(f"{namespace.text}:" for namespace in root.iterfind(".//{*}namespace") if namespace.text)
        pages = {page.findtext("{*}title"): page.findtext("{*}revision/{*}text") or "" for page in root.iter("{*}page")}
        pages = {title: text for title, text in pages.items() if not title.startswith(prefixes)}
        redirects = {title: _as_title(match[1]) for title, text in pages.items() if (match := _REDIRECT.match(text))}
        articles = [title for title in pages if title not in redirects]
        named = {title: title for title in articles}
        for _ in range(3):
            named |= {title: named[target] for title, target in redirects.items() if target in named}
        return Wiki(xml[: xml.index(b"<page>")].decode(), pages, articles, named)

    def write(self, path):
        with open(path, "w", encoding="utf-8") as file:
            file.write(self.header)
            for title, text in self.pages.items():
                file.write(
                    f"<page><title>{escape(title)}</title><revision><text>{escape(text)}</text></revision></page>\n"
                )
            file.write("</mediawiki>\n")

    def target_of(self, link):
        return self.named.get(_as_title(link[1]))

    def targets_in(self, title):
        text = re.sub(r"(?s)<!--.*?-->|<nowiki>.*?</nowiki>", "", self.pages[title])
        return set(map(self.target_of, LINK.finditer(text))) - {None, title}

    def unlinked(self, sources, targets):
        """The same wiki with plain text for each link from one of the `sources` to one of the `targets`."""

        def as_text(link):
            return _shown(link) if self.target_of(link) in targets else link[0]

        pages = self.pages | {title: LINK.sub(as_text, self.pages[title]) for title in sources}
        return Wiki(self.header, pages, self.articles, self.named)

    def prose_of(self, title):
        """The text outside links, templates, references and so on."""
        text = _NOT_PROSE.sub(" | ", self.pages[title])
        count = 1
        while count:
            text, count = _INNERMOST.subn(" | ", text)
        return text


def _as_title(written):
    title = " ".join(html.unescape(written).partition("#")[0].replace("_", " ").split()).removeprefix(":")
    return title[:1].upper() + title[1:]


def _shown(link):
    return (link[2] or link[1]) + link[3]


def is_date(title):
    return bool(_DATE.fullmatch(title))


def hide_links_out(wiki, count=300, seed=0):
    """The wiki with no link in some articles, and the `(source, target)` pairs that they had, dates aside."""
    chosen = random.Random(seed).sample([title for title in wiki.articles if wiki.targets_in(title)], count)
    hidden = {(source, target) for source in chosen for target in wiki.targets_in(source) if not is_date(target)}
    return wiki.unlinked(chosen, set(wiki.articles)), chosen, hidden


def make_orphans(wiki, count=300, seed=0, aside=()):
    """The wiki with no link to some articles that had one to three, and the sources that each of them had."""
    sources = defaultdict(set)
    for source in wiki.articles:
        for target in wiki.targets_in(source):
            sources[target].add(source)
    eligible = [title for title in wiki.articles if 1 <= len(sources[title]) <= 3]
    eligible = [title for title in eligible if title not in aside and not is_date(title)]
    hidden = {title: sources[title] for title in random.Random(seed).sample(eligible, count)}
    return wiki.unlinked(set().union(*hidden.values()), hidden), hidden


def _runs_of_words(text, starts):
    """Every run of a few words in a text whose first word is one of the `starts`."""
    words = list(_WORD.finditer(text))
    return {
        text[first.start() : last.end()]
        for place, first in enumerate(words)
        if first[0] in starts
        for last in words[place : place + _MOST_WORDS]
    }


def _first_words(texts):
    return {match[0] for text in texts if (match := _WORD.match(text))}


def plain_suggestions(wiki, sources):
    """A score for each `(source, target)`: the share of the pages with a text that link it to that target."""
    linking = defaultdict(Counter)
    shown_in = {}
    for title in wiki.articles:
        anchors = {(_shown(link).strip(), wiki.target_of(link)) for link in LINK.finditer(wiki.pages[title])}
        shown_in[title] = {text for text, _ in anchors}
        for text, target in anchors:
            if target:
                linking[text][target] += 1
    starts = _first_words(linking)
    found = {source: _runs_of_words(wiki.prose_of(source), starts) & linking.keys() for source in sources}
    sought = set().union(*found.values())
    starts = _first_words(sought)
    having = Counter()
    for title in wiki.articles:
        having.update((_runs_of_words(wiki.prose_of(title), starts) | shown_in[title]) & sought)

    scores = defaultdict(float)
    for source, texts in found.items():
        for text in texts:
            ((target, links),) = linking[text].most_common(1)
            if target != source:
                scores[source, target] = max(scores[source, target], links / having[text])
    return scores


def plain_sources(wiki, orphans):
    """For each orphan, a page that has its title or a redirect's in its prose, preferably one that it links to."""
    names = defaultdict(set)
    for name, title in wiki.named.items():
        if title in orphans:
            names[name].add(title)
            names[name[0].lower() + name[1:]].add(title)
    starts = _first_words(names)
    mentioning = defaultdict(list)
    for source in wiki.articles:
        for orphan in set().union(*map(names.get, _runs_of_words(wiki.prose_of(source), starts) & names.keys())):
            if orphan != source:
                mentioning[orphan].append(source)
    return {orphan: max(sources, key=wiki.targets_in(orphan).__contains__) for orphan, sources in mentioning.items()}


def recall_at(precision, scores, hidden):
    """The highest recall of any threshold at which the suggestions have that precision."""
    ranked = sorted(((score, pair in hidden) for pair, score in scores.items() if not is_date(pair[1])), reverse=True)
    best = right = given = 0
    for _, tied in groupby(ranked, key=lambda row: row[0]):
        outcomes = [is_right for _, is_right in tied]
        right += sum(outcomes)
        given += len(outcomes)
        if right >= precision * given:
            best = right
    return best / len(hidden)


def precision_from(score, scores, hidden):
    outcomes = [pair in hidden for pair, own in scores.items() if own >= score and not is_date(pair[1])]
    return sum(outcomes) / len(outcomes)


def share_found(first_sources, hidden):
    """The share of the orphans whose first suggested source is one that they had."""
    return sum(first_sources.get(orphan) in sources for orphan, sources in hidden.items()) / len(hidden)
