"""The README's commands on the generated English Wikipedia, within the memory of a laptop.

The cases leave their indexes in `out-xml` and `out-sql`, for `rehearse-questions` and for the probes.
"""

import gc
import os
import shutil
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa

import wikigraph
from benchmarks.commands import job
from benchmarks.english.xml_dump import planted_topics
from benchmarks.measure import Case, Contender
from benchmarks.questions import question_contenders

MEMORY = "--memory", "8G"
_ID_BYTES = 4


def rehearse_xml(inputs):
    dump, true_counts = inputs.english("xml")
    index = _emptied(inputs.directory / "out-xml")
    steps = [
        _indexing(dump, index, true_counts),
        Contender("map", job("map", index, *MEMORY), {"topics": lambda _: _print_agreement(inputs, index)}),
        Contender("mentions", job("mentions", index, dump, *MEMORY), {"suggestions": lambda _: _print_tables(index)}),
    ]
    return Case([replace(step, most_runs=1) for step in steps], {"counts": lambda: true_counts})


def rehearse_sql(inputs):
    tables, true_counts = inputs.english("sql")
    index = _emptied(inputs.directory / "out-sql")
    return Case([replace(_indexing(tables, index, true_counts), most_runs=1)], {"counts": lambda: true_counts})


def rehearse_questions(inputs):
    """Before a cold run, the system is told to forget the index's files, which only Linux can be told."""
    index = inputs.directory / "out-sql"
    imports, *asked = question_contenders(index)
    contenders = [imports]
    for each in asked:
        contenders += [replace(each, name=f"{each.name}, cold", before=partial(_forget, index)), each]
    contenders += _suggesting(inputs.directory / "out-xml")
    gc.collect()  # Pages that are mapped would stay.
    return Case(contenders)


def _emptied(index):
    shutil.rmtree(index, ignore_errors=True)
    return index


def _indexing(source, index, true_counts):
    print(f"{_gigabytes(source):.1f} GB of files. The generator counts {true_counts}", flush=True)
    answers = {
        "size": lambda _: print(f"The index has {_gigabytes(index):.1f} GB", flush=True),
        "counts": lambda _: counts_of(index, true_counts),
    }
    return Contender("index", job("index", source, "-o", index, *MEMORY), answers)


def counts_of(index, names):
    wiki = wikigraph.Index(index)
    counts = wiki.manifest["totals"] | {
        "items": len(wiki) - wiki.pages["wikidata"].null_count,
        "members": (index / "members.uint32").stat().st_size // _ID_BYTES,
        "subcategories": (index / "subcategories.uint32").stat().st_size // _ID_BYTES,
    }
    return {name: counts[name] for name in names}


def _gigabytes(directory):
    return sum(path.stat().st_size for path in directory.iterdir()) / 1e9


def _print_agreement(inputs, index):
    from sklearn.metrics import normalized_mutual_info_score

    titles, topics = planted_topics(inputs.modern_words(), inputs.share)
    found = wikigraph.Index(index).pages.select(["title", "topic"]).drop_null()
    both = found.join(pa.table({"title": titles, "planted": topics}), "title", join_type="inner")
    nmi = normalized_mutual_info_score(np.asarray(both["planted"]), np.asarray(both["topic"]))
    print(f"NMI with the planted topics, of {len(both):,} pages: {nmi:.4f}", flush=True)


def _print_tables(index):
    query = "select (select count(*) from anchors) as anchors, (select count(*) from suggestions) as suggestions"
    print(wikigraph.Index(index).sql(query).to_pylist()[0], flush=True)


def _forget(index):
    for path in index.iterdir():
        with open(path, "rb") as file:
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def _suggesting(index):
    wiki = wikigraph.Index(index)
    page = wiki.suggest(limit=1, offset=1000)["source"][0].as_py()
    hub = wiki.select(limit=1)["title"][0].as_py()
    commands = {
        "suggest --from": job("suggest", index, "--from", page),
        "suggest --to the largest hub": job("suggest", index, "--to", hub, "--limit", 20),
        "suggest --limit 20": job("suggest", index, "--limit", 20),
    }
    return [Contender(name, command) for name, command in commands.items()]
