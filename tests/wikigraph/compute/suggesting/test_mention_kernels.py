"""Tokens, the lexicon and the search for mentions, against dictionaries and regular expressions."""

import re
from collections import Counter

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wikigraph.columns.strings import Strings
from wikigraph.compute.suggesting.anchors import LINK_TEXT, TITLE, AnchorRows
from wikigraph.compute.suggesting.articles import Articles, CompressedStrings, PageAnchors, keys_of
from wikigraph.compute.suggesting.habits import reference_headings, search_for, usual_endings
from wikigraph.compute.suggesting.lexicon import MOST_SENSES, LexiconPart, assemble, text_numbers
from wikigraph.compute.suggesting.mention_kernels import ending_table, weigh_overlaps
from wikigraph.compute.suggesting.mentions import mentions_in
from wikigraph.compute.suggesting.names import name_rows, rows_of_dates
from wikigraph.wiki.link_texts import EndingLetters

A_TO_Z = EndingLetters("az")
MARKS = str.maketrans("…~⟦⟧ⓘⓔ¦•©§", "\x03\x06\x0e\x0f\x10\x12\x13\x14\x15\x16")


def strings(texts):
    return Strings.of(text.encode() for text in texts)


def rows_of(texts, targets=None, links=None, kinds=None):
    count = len(texts)
    return AnchorRows(
        keys_of(strings(texts).spans()),
        np.array(targets or range(count), np.int32),
        np.array(links or [1] * count, np.int32),
        np.array(kinds or [LINK_TEXT] * count, np.int8),
        strings(texts),
    )


def lexicon_of(rows, ranges=3):
    parts = [LexiconPart.of(part) for _, part in AnchorRows.merged([rows]).in_ranges(ranges)]
    sizes = [sum(part.sizes()[column] for part in parts) for column in range(3)]
    return assemble(parts, sizes, np.zeros)


def search(texts, prose, endings=(), own=(), sample=()):
    """The mentions in some prose, and that prose as bytes. `own` has the texts of its links to articles."""
    sought = search_for(lexicon_of(rows_of(texts)), [each.translate(MARKS) for each in sample], A_TO_Z)
    sought = sought._replace(endings=ending_table(endings))
    anchors = PageAnchors.of(np.zeros(len(own), np.int64), strings(own).spans(), np.zeros(len(own), np.int32), 1)
    prose = f"\n{prose}".translate(MARKS)
    articles = Articles(np.zeros(1, np.int32), CompressedStrings.of(strings([prose])), anchors)
    return mentions_in(articles, sought).mentions, prose.encode()


def found(texts, prose, **more):
    mentions, data = search(texts, prose, **more)
    return [re.sub("[\x0e\x0f]", "", data[each["start"] : each["end"]].decode()) for each in mentions]


WORDS = st.sampled_from(["ash", "Ash", "ashes", "elms", "elm", "Éa", "éa", "7", "ёлка", "x" * 70])
PHRASES = st.lists(WORDS, min_size=1, max_size=3).map(" ".join)


@given(st.lists(PHRASES, max_size=8), st.lists(st.tuples(WORDS, st.sampled_from([" ", " ", ", ", "\n", " ~"]))))
def test_every_run_of_whole_words_is_found(texts, parts):
    prose = "".join(word + gap for word, gap in parts)
    known = {text[0].lower() + text[1:] for text in texts}
    words = list(re.finditer(r"\w+", prose))
    expected = []
    for place, first in enumerate(words):
        for last in words[place : place + 3]:
            run = prose[first.start() : last.end()]
            for ending in ("es", "s", ""):
                stem = run.removesuffix(ending)
                if run.endswith(ending) and stem[0].lower() + stem[1:] in known:
                    expected.append(run)
    assert found(texts, prose, endings=["s", "es"]) == expected


@pytest.mark.parametrize(
    ("texts", "prose", "expected"),
    [
        (["Ash"], "Ashen cash ash_1 Ash2 ⓘCⓘash Ash~en Ashⓔé Ash\u0301", []),
        (["Ash"], "ⓘAshⓘ, (Ash) Ash's l'Ash Ash~. …Ash •Ash¦Ash Ash/Elm", ["Ash"] * 9),
        (["Ash", "500"], "Ash.org www.Ash.org x.org/Ash [Ash] 1,500 1.500 ©Ash", []),
        (["Ash"], "Elm-Ash Ash-Elm Ash-2 Ash-born Ash'arts", ["Ash"]),
        (["Ash", "комп"], "Ash…en El…Ash mailto:Ash x.org/#/Ash Ash·la комп'ютер Ash'Elm", []),
        (["Ash", "京都"], "a.b京都…京都", ["京都"] * 2),
        (["U.S.", "C++"], "U.S.A. U.S. C++ C++x", ["U.S.", "C++"]),
        (["Ash tree"], "Ash ~tree Ash ⓘtree Ashⓔ\xa0tree Ash\ntree Ash ¦tree", []),
        (["京都", "パン", "AI"], "東京都と京都のパンダとパン、AIは", ["京都", "京都", "パン", "AI"]),
        (["서울"], "서울은 동서울", ["서울"]),
        (["ไทย", "ก"], "ประเทศไทยกิน", ["ไทย"]),
    ],
)
def test_where_a_mention_can_start_and_end(texts, prose, expected):
    assert found(texts, prose) == expected


def test_a_link_to_an_article_reads_as_plain_text_and_a_red_link_is_left_alone():
    texts = ["New York", "New York City", "Egyptian", "Ash"]
    linked, _ = search(texts, "A ⟦New York⟧ City ⟦Egypt⟧ian ⟦Ash Park⟧", own=["New York", "Egyptian"])
    plain, _ = search(texts, "A New York City Egyptian Elm Park")
    same = ["entry", "first", "last", "letters", "kind", "before", "after"]
    assert len(plain) == 3
    assert linked[same].tolist() == plain[same].tolist()


def test_sections_of_sources_are_learnt_and_left_out():
    sample = [
        "\nText\n§2Notes\n…\n§2Books\n•A\n©B …\n§2History\nText …\n§2Seealso\n•A\n§2Parts\n§2Once" for _ in range(3)
    ]
    sample += ["\n§2Books\n•A\n§2History\n©A", "\n§2Rare\n©A"]
    assert reference_headings([each.translate(MARKS) for each in sample]) == ["Notes", "Books"]
    assert found(["Ash", "Elm"], "Ash\n§2Books\n•Elm\nElm\n§3Old\nElm\n§2Elm\nAsh", sample=sample) == ["Ash", "Ash"]


def test_the_usual_endings():
    sample = ["⟦a⟧s ⟦b⟧s, ⟦c⟧ian ⟦d⟧Ian ⟦e⟧ ⟦f⟧ists".translate(MARKS)] * 2 + ["⟦g⟧ian".translate(MARKS)]
    assert usual_endings(sample, A_TO_Z) == ["s", "ian"]


@given(st.lists(st.tuples(PHRASES, st.integers(0, 3), st.integers(1, 9)), min_size=1), st.integers(1, 5))
def test_the_lexicon_is_a_dictionary(rows, ranges):
    texts, targets, links = map(list, zip(*rows, strict=True))
    lexicon = lexicon_of(rows_of(texts, targets, links), ranges)
    expected = Counter()
    for text, target, count in rows:
        expected[text, target] += count
    stored = {}
    for text in set(texts):
        (number,) = text_numbers(lexicon, keys_of(strings([text]).spans()))
        for sense in range(*lexicon.sense_offsets[number : number + 2]):
            if count := lexicon.links[2 * sense + text[0].isupper()]:
                stored[text, lexicon.targets[sense]] = count
    assert stored == expected
    assert text_numbers(lexicon, keys_of(strings(["oak", "aSh"]).spans())).tolist() == [-1, -1]


def test_no_two_first_letters_share_a_key():
    letters = [chr(code) for code in range(0x21, 0x20000) if chr(code).isalpha()]
    assert len(set(keys_of(strings(letters).spans()))) == len(letters)


def test_a_very_long_text_is_found():
    text = " ".join(["ёлка" * 9] * 20)
    assert found([text], f"A {text}.") == [text]


def test_a_text_keeps_its_name_and_its_most_linked_senses():
    kinds = [TITLE] + [LINK_TEXT] * 99
    lexicon = lexicon_of(rows_of(["here"] * 100, links=list(range(100)), kinds=kinds))
    assert lexicon.targets.tolist() == [0, *range(99, 100 - MOST_SENSES, -1)]


@given(st.lists(PHRASES, max_size=8), st.lists(WORDS, max_size=12).map(" ".join))
def test_overlaps(texts, prose):
    mentions, _ = search(texts, prose, endings=["s"])
    weights = np.arange(1, len(mentions) + 1, dtype=np.float32) * 7 % 11
    longer, shorter = np.zeros((2, len(mentions)), np.float32)
    weigh_overlaps(mentions, weights, longer, shorter)
    lengths = mentions["letters"] - mentions["ending_bytes"]
    for one, mention in enumerate(mentions):
        overlaps = (mentions["start"] < mention["end"]) & (mentions["end"] > mention["start"])
        overlaps[one] = False
        assert longer[one] == weights[overlaps & (lengths > lengths[one])].max(initial=0)
        assert shorter[one] == weights[overlaps & (lengths <= lengths[one])].max(initial=0)


def test_short_names():
    titles = ["Mercury (planet)", "Ames, Iowa", "水星（神）", "Sun", "(Untitled)"]
    _, short = name_rows(pa.array(titles, pa.large_string()), np.arange(5, dtype=np.int32), TITLE)
    assert (short.texts.texts(), short.targets.tolist()) == (["Mercury", "Ames", "水星"], [0, 1, 2])


def test_dates():
    dates = [form.format(day) for form in ("May {}", "{} de mayo", "5月{}日") for day in range(1, 32)]
    dates += [form.format(year) for form in ("{}", "{} BC", "{}年") for year in range(100, 160)]
    others = [f"Apollo {n}" for n in range(1, 18)] + [f"Psalm {n}" for n in range(1, 151)] + ["2 Unlimited", "Sun"]
    assert rows_of_dates([pa.array(["Sun", "2015"], pa.large_string())]).tolist() == [1]
    titles = pa.array(others + dates, pa.large_string())
    assert rows_of_dates([titles[:200], titles[200:]]).tolist() == list(range(len(others), len(titles)))
