"""Describes each candidate by the numbers that the model learns from. Machine learning calls those features."""

from dataclasses import dataclass

import numpy as np

from wikigraph.compute.suggesting import nearness_kernels as near
from wikigraph.compute.suggesting import token_kernels as tokenising
from wikigraph.compute.suggesting.articles import Articles
from wikigraph.compute.suggesting.candidates import Candidates, find_candidates
from wikigraph.compute.suggesting.knowledge import Knowledge
from wikigraph.compute.suggesting.list_kernels import are_listed, offsets_of_owners
from wikigraph.compute.suggesting.readings import blurred
from wikigraph.native.arrays import Array, Flags, Float32s, Int32s, Records


@dataclass(frozen=True)
class DescribedCandidates:
    """`clues` has a row for each candidate. `mention` is the one that would become the link."""

    article: Int32s
    target: Int32s
    is_linked: Flags
    mention: Records
    clues: Float32s


def describe_candidates(articles: Articles, knowledge: Knowledge, *, as_if_unlinked: bool) -> DescribedCandidates:
    """The candidates that may be suggested. If the articles are taken `as_if_unlinked`, their links are among those."""
    candidates = find_candidates(articles, knowledge, as_if_unlinked=as_if_unlinked)
    best = candidates.best
    source = articles.pages[best.article]
    is_itself = best.target == source
    is_wanted = knowledge.facts.may_be_target[best.target] & ~is_itself
    if not as_if_unlinked:
        is_wanted &= ~best.is_linked & (candidates.mention_to_link["flags"] & tokenising.LINKED == 0)
    wanted = np.flatnonzero(is_wanted)

    # Candidates count by their weights, and not by whether they are linked, which would give the answer away.
    weights = np.where(is_itself, np.float32(0), np.minimum(candidates.weight, 1))
    expected_links = np.bincount(best.article, weights)[best.article]
    columns = {
        **_clues_of_text(candidates),
        **_clues_of_place(candidates),
        **_clues_of_pages(candidates, articles, knowledge, expected_links),
        **_clues_of_links_in(candidates, articles, knowledge, as_if_unlinked=as_if_unlinked),
        **_clues_of_nearness(candidates, articles, knowledge, weights, expected_links),
    }
    clues = np.empty((len(columns), len(wanted)), np.float32)
    for row, column in enumerate(columns.values()):
        clues[row] = column[wanted]
    return DescribedCandidates(
        article=best.article[wanted].astype(np.int32),
        target=best.target[wanted],
        is_linked=best.is_linked[wanted],
        mention=candidates.mention_to_link[wanted],
        clues=clues.T,
    )


def _clues_of_text(candidates: Candidates) -> dict[str, Array]:
    """How the wiki's other pages treat the text."""
    best = candidates.best
    return {
        "merit": best.merit,
        "weight": candidates.weight,
        "merit beside the text's best sense": best.merit / candidates.merit_of_text,
        "kind of name": best.kind,
        "form": best.form,
        "pages with the text": best.pages,
        "of them, linking it to the target": best.links,
        "linking it in its other case": best.other_case_links,
        "share that link to the target at all": (best.linking + 0.5) / (best.pages + 1),
        "share of those that use the text": (best.links + 0.5) / (best.linking + 1),
        "pages with the text and no link to the target": best.pages - best.linking,
        "texts for the target in the article": candidates.reading_count,
        "mentions in the article": candidates.mention_count,
    }


def _clues_of_place(candidates: Candidates) -> dict[str, Array]:
    """What the mention looks like, and what stands around it."""
    mention = candidates.mention
    return {
        "tokens": mention["last"] - mention["first"],
        "letters": mention["letters"],
        "length of the ending": mention["ending_bytes"],
        "kind of first letter": mention["kind"],
        "what stands before": mention["before"],
        "what stands after": mention["after"],
        "bold or italic": mention["flags"] & (tokenising.BOLD | tokenising.ITALIC),
        "in a list or a table": mention["flags"] & (tokenising.IN_LIST | tokenising.IN_TABLE),
        "section": mention["section"],
        "tokens before": mention["first"],
        "share of the article before": mention["first"] / candidates.token_counts[candidates.best.article],
        "merit of a longer mention": candidates.longer_rival,
        "merit of a shorter mention": candidates.shorter_rival,
    }


def _clues_of_pages(
    candidates: Candidates, articles: Articles, knowledge: Knowledge, expected_links: Array
) -> dict[str, Array]:
    """What the article and the target are like. `expected_links` is the weight of all of the article's candidates."""
    best = candidates.best
    source = articles.pages[best.article]
    links_in, links_out, facts = knowledge.graph.links_in, knowledge.graph.links_out, knowledge.facts
    token_counts = candidates.token_counts[best.article]
    return {
        "length of the article": token_counts,
        "density of likely links": expected_links / token_counts,
        "density of red links": facts.red_links[source] / token_counts,
        "article is a disambiguation page": facts.is_disambiguation[source],
        "links to the article": links_in.counts_of(source),
        "target links back": are_listed(links_in.offsets, links_in.neighbours, source, best.target),
        "links from the target": links_out.counts_of(best.target),
        "length of the target": facts.text_bytes[best.target],
    }


def _clues_of_links_in(
    candidates: Candidates, articles: Articles, knowledge: Knowledge, *, as_if_unlinked: bool
) -> dict[str, Array]:
    """How much the target is linked. Its rank would tell of the article's own link, and so is no clue."""
    best = candidates.best
    source = articles.pages[best.article]
    links_out = knowledge.graph.links_out
    has_own_link = are_listed(links_out.offsets, links_out.neighbours, source, best.target)
    links_in: Array = knowledge.graph.links_in.counts_of(best.target) - has_own_link
    if as_if_unlinked:
        links_in = blurred(links_in, source, best.target)
    return {"links to the target": links_in, "share of them with the text": (best.links + 0.5) / (links_in + 1)}


def _clues_of_nearness(
    candidates: Candidates, articles: Articles, knowledge: Knowledge, weights: Float32s, expected_links: Array
) -> dict[str, Array]:
    best = candidates.best
    graph = knowledge.graph
    offsets = offsets_of_owners(best.article, len(articles.pages))
    lists = near.CandidateLists(articles.pages, offsets, best.target, weights)
    nearness = np.zeros((len(near.NEARNESS), len(weights)), np.float32)
    pages = graph.links_out.pages
    near.measure_nearness(lists, graph, np.zeros(pages, np.int32), np.zeros(pages, np.bool_), nearness)
    weight_of_others = expected_links - weights + 1
    to_others = nearness[near.TO_OTHERS]
    return {
        **{f"nearness {row}": nearness[row] for row in near.NEARNESS},
        "share of the other candidates that it links to": to_others / weight_of_others,
        "share of its links that lead to those": to_others / (graph.links_out.counts_of(best.target) + 1),
        "share of the other candidates that link to it": nearness[near.FROM_OTHERS] / weight_of_others,
    }
