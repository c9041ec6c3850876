"""Picks some of the suggested links that `mentions` has stored."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from wikigraph.columns.arrays import concatenated, offsets_of, places_in_runs
from wikigraph.columns.arrow import number_array, string_array, string_buffers, table_of, text_array
from wikigraph.native.arrays import Array, Ints
from wikigraph.options import SuggestOptions
from wikigraph.query.highest import highest
from wikigraph.query.row_sets import as_array, in_both
from wikigraph.store import mention_files as files
from wikigraph.store.mention_files import MentionTables
from wikigraph.store.store import Store
from wikigraph.store.tables import RowNumbers
from wikigraph.titles.capitals import DOTTED_I_LANGUAGES, capital_of
from wikigraph.wiki.link_texts import EndingLetters

SUGGESTION_COLUMNS = "source", "target", "text", "score", "context"


class _End(NamedTuple):
    """The sources or the targets of the suggestions, and which pages are wanted there."""

    column: str
    pages: RowNumbers


def suggestions(
    store: Store, passing: RowNumbers, options: SuggestOptions, limit: int | None, offset: int
) -> tuple[pa.Table, int]:
    """The best suggestions, and how many there are without the limit. `passing` has the pages that pass the filters."""
    tables = MentionTables(store)
    every_page = range(len(store.pages))
    sources = _End("source", _narrowed(store, every_page if options.incoming else passing, options.from_))
    targets = _End("target", _narrowed(store, passing if options.incoming else every_page, options.to))
    rows = _rows_between(tables, sources, targets, len(every_page), options.min_score)
    scores = tables.suggestions.numbers("score")
    if options.each is not None:
        owners = tables.suggestions.numbers("target" if options.incoming else "source")[rows]
        rows = rows[_best_of_each(owners, scores[rows], options.each)]
    stop = None if limit is None else offset + limit
    best = rows[highest(scores[rows], stop)][offset:]
    return _as_table(store, tables, best, details=options.details), len(rows)


def _narrowed(store: Store, pages: RowNumbers, title: str | None) -> RowNumbers:
    return pages if title is None else in_both(pages, np.array([store.find(title)]))


def _rows_between(tables: MentionTables, sources: _End, targets: _End, page_count: int, min_score: float) -> Ints:
    """The ascending rows that score enough. The lists of the end with fewer pages are read, or else the whole table."""
    scores = tables.suggestions.numbers("score")
    fewer, more = sorted([sources, targets], key=lambda end: len(end.pages))
    if len(fewer.pages) == page_count:
        return np.flatnonzero(concatenated((piece >= min_score for piece in scores.pieces()), np.bool_))
    rows = _rows_of(tables, fewer)
    rows = rows[scores[rows] >= min_score]
    if len(more.pages) < page_count:
        rows = rows[np.isin(tables.suggestions.numbers(more.column)[rows], as_array(more.pages))]
    return np.sort(rows)


def _rows_of(tables: MentionTables, end: _End) -> Ints:
    pages = as_array(end.pages).astype(np.int64)
    side = "from" if end.column == "source" else "to"
    starts = tables.lists.numbers(f"{side}_start")[pages]
    counts = tables.lists.numbers(f"{side}_end")[pages] - starts
    if counts.min(initial=0) < 0 or counts.sum() > len(tables.suggestions):
        raise ValueError("a list of suggestions has an impossible length")
    places: Ints = np.repeat(starts - offsets_of(counts)[:-1], counts) + np.arange(counts.sum())
    return places if end.column == "source" else tables.suggestions.numbers("by_target")[places]


def _best_of_each(owners: Array, scores: Array, count: int) -> Ints:
    """The ascending places of each owner's `count` highest scores."""
    order = np.lexsort((-scores, owners))
    return np.sort(order[places_in_runs(owners[order]) < count])


def _as_table(store: Store, tables: MentionTables, rows: Ints, *, details: bool) -> pa.Table:
    sentences = sentences_of(tables, rows)
    numbers = tables.suggestions.numbers
    table = table_of(
        source=store.own_pages.take(numbers("source")[rows], ["title"])["title"],
        target=store.own_pages.take(numbers("target")[rows], ["title"])["title"],
        text=sentences["text"],
        score=number_array(numbers("score")[rows]),
        context=contexts_of(sentences),
    )
    if not details:
        return table
    writer = _LinkWriter(tables.facts, store.manifest["language"])
    pairs = zip(table["target"].to_pylist(), table["text"].to_pylist(), strict=True)
    starts = np.array([len(before) for before in sentences["before"].to_pylist()], np.int64)
    table = table.append_column("wikitext", text_array([writer.link(target, text) for target, text in pairs]))
    return table.append_column("start", number_array(starts))


def sentences_of(tables: MentionTables, rows: Ints) -> pa.RecordBatch:
    """The three parts of each row's sentence. Each batch that has any of the rows is unpacked once."""
    if not len(rows):
        return pa.RecordBatch.from_arrays([text_array([])] * 3, schema=files.SCHEMAS[files.SENTENCES])
    order = np.argsort(rows)
    batch_numbers, places = np.divmod(rows[order], files.BATCH_ROWS[files.SENTENCES])
    needed, firsts = np.unique(batch_numbers, return_index=True)
    batches = tables.batches(files.SENTENCES, needed.tolist())
    taken = [batch.take(number_array(some)) for batch, some in zip(batches, np.split(places, firsts[1:]), strict=True)]
    return pa.concat_batches(taken).take(number_array(np.argsort(order)))


def contexts_of(sentences: pa.RecordBatch) -> pa.Array:
    """Each sentence in one piece."""
    parts = pa.concat_arrays(sentences.columns)
    in_turn = parts.take(number_array(np.arange(len(parts)).reshape(3, -1).T.ravel()))
    data, offsets = string_buffers(in_turn)
    return string_array(data, offsets[::3].copy())


class _LinkWriter:
    """Writes a link as editors do: without a pipe wherever the wiki allows that."""

    def __init__(self, facts: files.MentionFacts, language: str | None) -> None:
        self._ending_letters = EndingLetters(facts.ending_letters)
        self._capitalises = facts.capitalises
        self._has_dotted_i = language in DOTTED_I_LANGUAGES

    def link(self, target: str, text: str) -> str:
        """The wikitext that shows `text` as a link to `target`."""
        if ":" in target or target.startswith("/"):
            # Without the first colon, such a title could mean a category, a picture, another site or a subpage.
            return f"[[:{target}|{text}]]"
        stem, ending = text[: len(target)], text[len(target) :]
        as_title = capital_of(stem[0], has_dotted_i=self._has_dotted_i) + stem[1:] if self._capitalises else stem
        if as_title == target and self._ending_letters.ending_at(ending, 0) == ending:
            return f"[[{stem}]]{ending}"
        return f"[[{target}|{text}]]"
