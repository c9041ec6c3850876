"""Chooses what the poster of a map shows."""

import numpy as np
import pyarrow as pa

from wikigraph.errors import counted
from wikigraph.query.about import is_probably_partial, source_name
from wikigraph.query.wiki_map import Dots, WikiMap
from wikigraph.store.manifest import Manifest, is_of_a_plain_graph
from wikigraph.titles.encoded import as_read
from wikigraph.write.poster.content import LabelKind, PosterContent, PosterLabel, dot_diameters

# A poster has room for only some of these.
_MOST_GROUPS = 300
_MOST_PAGES = 900
# The name of a smaller group would only repeat the titles of its pages.
_LEAST_PAGES = {LabelKind.TOPIC: 3, LabelKind.SUBTOPIC: 10}
# So many of the highest pages get their room before the topics do, and so many before the subtopics.
_FIRST_PAGES = 10
_LEADING_PAGES = 30


def poster_content(wiki_map: WikiMap, manifest: Manifest) -> PosterContent:
    dots = wiki_map.dots(np.arange(len(wiki_map)))
    titles = wiki_map.titles(dots.rows[:_MOST_PAGES])
    if is_of_a_plain_graph(manifest):
        titles = list(map(as_read, titles))
    pages = _labels_of_pages(dots, titles)
    topics = _labels_of_groups(LabelKind.TOPIC, wiki_map.topics)
    # A subtopic that has its topic's name would tell nothing new.
    names_of_topics = {label.text for label in topics}
    subtopics = _labels_of_groups(LabelKind.SUBTOPIC, wiki_map.subtopics)
    subtopics = [label for label in subtopics if label.text not in names_of_topics]
    first_pages = pages[:_FIRST_PAGES]
    leading_pages = pages[_FIRST_PAGES:_LEADING_PAGES]
    return PosterContent(
        title=_title(manifest),
        caption=_caption(manifest, len(wiki_map.topics)),
        x=dots.x,
        y=dots.y,
        rank=dots.rank,
        topic=dots.topic,
        labels=[*first_pages, *topics, *leading_pages, *subtopics, *pages[_LEADING_PAGES:]],
        language=manifest["language"],
    )


def _labels_of_groups(kind: LabelKind, legend: pa.Table) -> list[PosterLabel]:
    rows = [row for row in legend[:_MOST_GROUPS].to_pylist() if row["pages"] >= _LEAST_PAGES[kind]]
    return [PosterLabel(kind, row["name"], row["topic"], row["x"], row["y"], row["radius"]) for row in rows]


def _labels_of_pages(dots: Dots, titles: list[str]) -> list[PosterLabel]:
    radii = dot_diameters(dots.rank[: len(titles)], len(dots.rows)) / 2
    return [
        PosterLabel(LabelKind.PAGE, title, int(dots.topic[row]), dots.x[row], dots.y[row], radii[row])
        for row, title in enumerate(titles)
    ]


def _title(manifest: Manifest) -> str:
    name, database = manifest["name"], manifest["wiki"]
    if name and database:
        return f"{name} ({database})"
    return str(name or database or source_name(manifest))


def _caption(manifest: Manifest, topics: int) -> str:
    totals = manifest["totals"]
    sentences = [f"{counted(totals['pages'], 'page')}, {counted(totals['links'], 'link')}, {counted(topics, 'topic')}."]
    if day := manifest["rules"].get("as_of"):
        sentences.append(f"The wiki as it was on {day}.")
    elif manifest["date"]:
        sentences.append(f"The dump of {manifest['date']}.")
    if manifest["partial"]:
        sentences.append("The dump is partial.")
    elif is_probably_partial(manifest):
        sentences.append("The dump looks partial.")
    sentences.append("Each dot is a page, sized by its PageRank. Made by wikigraph.")
    return " ".join(sentences)
