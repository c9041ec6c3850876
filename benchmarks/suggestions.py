"""`mentions`: its speed beside lxml, and how good its suggestions are."""

import bz2
import shutil
import subprocess
from functools import partial

import wikigraph
from benchmarks import hidden_links
from benchmarks.commands import adding_to_copy, job, peer
from benchmarks.measure import Case, Contender

# For each wiki: its path from the folder of outside data, and the templates that mark its disambiguation pages.
REAL_WIKIS = {
    "Cornish": ("wikis/kwwiki-2022.xml.bz2", ["Klerheans", "Disambig"]),
    "Veps": ("wikis/vepwiki-2022.xml.bz2", ["Z"]),
    "English of 2006": ("dumps/enwiki-2006-100mb.xml.bz2", ["Disambig", "TLAdisambig", "Hndis", "Geodis"]),
}
# The settings were chosen on Cornish with other seeds than these.
_SEEDS = 11, 12, 13
_HISTORY = "wikis/kwwiki-2022-history.xml.7z"
_EARLIER_DAY = "2019-06-30"


def mentions(inputs):
    dump = inputs["1gb.xml"]
    ours = partial(_mentions_of, inputs, inputs["1gb-index"], dump)
    return Case(
        [
            ours("wikigraph mentions"),
            ours("with --memory 256M", "--memory", "256M", most_runs=1),
            Contender("lxml + regex, links alone", peer("links_lxml", dump, "{out}", "regex"), most_runs=1),
        ]
    )


def _mentions_of(inputs, index, dump, name, *flags, **settings):
    return adding_to_copy(inputs, index, name, job("mentions", "{directory}", dump, *flags), **settings)


def suggestion_quality(inputs):
    data = inputs.dumps.parent
    print("| Wiki | Seed | Recall at 75% | plain | at 90% | plain | Right from 0.8 | Orphans | plain |")
    print("| --- " * 9 + "|")
    for name, (path, templates) in REAL_WIKIS.items():
        wiki = hidden_links.Wiki.read(bz2.decompress((data / path).read_bytes()))
        for seed in _SEEDS:
            shares = [*strict_test(wiki, templates, inputs.directory, seed)]
            shares += orphan_test(wiki, templates, inputs.directory, seed)
            print(f"| {name} | {seed} | " + " | ".join(f"{share:.1%}" for share in shares) + " |", flush=True)
    _report_later_edits(data, inputs.directory)


def strict_test(wiki, templates, directory, seed):
    """Our recall and the plain one at 75% precision, the same at 90%, and our precision from a score of 0.8."""
    without, sources, hidden = hidden_links.hide_links_out(wiki, seed=seed)
    ours = _scores(_with_mentions(without, templates, directory).suggest(in_=set(sources), min_score=0))
    plain = hidden_links.plain_suggestions(without, sources)
    recalls = [hidden_links.recall_at(precision, each, hidden) for precision in (0.75, 0.9) for each in (ours, plain)]
    return *recalls, hidden_links.precision_from(0.8, ours, hidden)


def orphan_test(wiki, templates, directory, seed):
    """The share of pages made orphans whose first source is a true one: ours, and by the plain answer."""
    without, hidden = hidden_links.make_orphans(wiki, seed=seed)
    best = _with_mentions(without, templates, directory).suggest(incoming=True, in_=set(hidden), min_score=0, each=1)
    ours = {target: source for source, target in _scores(best)}
    return [hidden_links.share_found(each, hidden) for each in (ours, hidden_links.plain_sources(without, hidden))]


def _with_mentions(wiki, templates, directory):
    dump = directory / "hidden-links.xml"
    wiki.write(dump)
    shutil.rmtree(directory / "hidden-links", ignore_errors=True)
    index = wikigraph.Index.build(dump, directory / "hidden-links", disambiguation=templates)
    index.mentions(dump)
    return index


def _scores(suggestions):
    return {(row["source"], row["target"]): row["score"] for row in suggestions.to_pylist()}


def _report_later_edits(data, directory):
    """How many of the suggestions for Cornish as it was in 2019 are links in 2022. A moved page counts as the same."""
    path, templates = REAL_WIKIS["Cornish"]
    later = hidden_links.Wiki.read(bz2.decompress((data / path).read_bytes()))
    history = directory / "cornish-history.xml"
    with open(history, "wb") as file:
        subprocess.run(["7z", "x", "-so", data / _HISTORY], stdout=file, check=True)
    shutil.rmtree(directory / "cornish-2019", ignore_errors=True)
    index = wikigraph.Index.build(history, directory / "cornish-2019", as_of=_EARLIER_DAY, disambiguation=templates)
    index.mentions(history)
    history.unlink()
    scores = _scores(index.suggest(min_score=0))
    print(f"\n| Score on {_EARLIER_DAY} | Suggestions | Made by 2022 |\n| --- | --- | --- |")
    for least, below in (0.8, 2), (0.5, 0.8), (0, 0.5):
        pairs = [map(later.named.get, pair) for pair, score in scores.items() if least <= score < below]
        made = sum(source is not None and target in later.targets_in(source) for source, target in pairs)
        print(f"| from {least} | {len(pairs):,} | {made:,} ({made / len(pairs):.1%}) |")
