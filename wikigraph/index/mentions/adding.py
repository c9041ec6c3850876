"""Finds an index's suggested links, and adds them to it."""

import numpy as np
import pyarrow as pa

from minispark.fs import Paths
from wikigraph.compute.suggesting.habits import search_for
from wikigraph.engine.protocols import Engine
from wikigraph.index.mentions.counting import gather_anchors, gather_knowledge, make_lexicon, prose_of_sample
from wikigraph.index.mentions.dumps import open_dumps
from wikigraph.index.mentions.passes import sample_of, with_progress
from wikigraph.index.mentions.reading import read_articles
from wikigraph.index.mentions.storing import SuggestionWriter, choose_suggestions, count_anchors
from wikigraph.index.mentions.training import refuse_too_few, train_model
from wikigraph.io.scratch import Allowance
from wikigraph.options import MentionOptions
from wikigraph.options.suggesting import DEFAULT_MIN_SCORE
from wikigraph.store.column_writing import changing_columns
from wikigraph.store.mention_files import MentionFacts
from wikigraph.store.store import Store
from wikigraph.wiki.conventions import MAIN

_COUNTS = "articles", "anchors", "suggestions", "likely", "orphans", "orphans_named", "held_out"
_SUMMARY = pa.schema([*((name, pa.int64()) for name in _COUNTS), ("precision", pa.float64()), ("recall", pa.float64())])


def add_mentions(engine: Engine, store: Store, paths: Paths, options: MentionOptions) -> pa.Table:
    """The tables appear together or not at all, in place of any earlier ones. Returns the one row of the summary."""
    dumps = open_dumps(engine, store, paths, options)
    store.verify()  # Kernels follow the index's numbers, and no result may rest on an altered byte.
    # The other half is for the driver's examples, and for the blocks that it is adding up.
    allocate = Allowance(engine.driver_bytes // 2, engine.scratch_directory).zeros
    with changing_columns(store) as writer:
        articles = read_articles(engine, store, dumps, allocate)
        refuse_too_few(articles.anchor_count)
        anchors = gather_anchors(engine, store, articles)
        sample = sample_of(engine, articles)
        lexicon = make_lexicon(engine, anchors, allocate)
        search = search_for(lexicon, prose_of_sample(sample), dumps.conventions.ending_letters)
        knowledge = gather_knowledge(engine, store, articles, search, allocate)
        shared_knowledge = engine.context.broadcast(knowledge)
        model, trial = train_model(engine, sample, articles.block_count, shared_knowledge)
        sample.unpersist()
        chosen = choose_suggestions(engine, articles, shared_knowledge, model, allocate)

        facts = MentionFacts(
            suggestions=chosen.total,
            anchors=anchors.map(count_anchors).sum(),
            ending_letters=dumps.conventions.ending_letters.runs,
            capitalises=MAIN not in dumps.conventions.case_sensitive,
        )
        tables = SuggestionWriter(writer, facts, len(store.pages), allocate)
        tables.write_suggestions(with_progress(engine, "writing", engine.in_turn(chosen.blocks), chosen.block_count))
        tables.write_anchors(anchors.toLocalIterator(), knowledge)
        engine.check_inputs()

    is_orphan = store.links_in.counts.all() == 0
    summary = {
        "articles": articles.article_count,
        "anchors": facts.anchors,
        "suggestions": facts.suggestions,
        "likely": int(np.count_nonzero(tables.scores >= DEFAULT_MIN_SCORE)),
        "orphans": int(is_orphan.sum()),
        "orphans_named": int(np.count_nonzero(tables.counts_to[is_orphan])),
        "held_out": trial.articles,
        "precision": trial.precision,
        "recall": trial.recall,
    }
    return pa.Table.from_pylist([summary], _SUMMARY)
