"""The codes of wikis in page views. The hourly ones here are in the real excerpt, or in the query that writes them."""

import pytest

from wikigraph.read.page_views.projects import ViewedProject
from wikigraph.wiki.origin import Origin

WIKIS = [
    ("enwiki", "en.wikipedia.org", "en.wikipedia en en.m"),
    ("simplewiki", "simple.wikipedia.org", "simple.wikipedia simple simple.m"),
    ("ruwiktionary", "ru.wiktionary.org", "ru.wiktionary ru.d ru.m.d"),
    ("hewikivoyage", "he.wikivoyage.org", "he.wikivoyage he.voy he.m.voy"),
    ("commonswiki", "commons.wikimedia.org", "commons.wikimedia commons.m commons.m.m"),
    ("metawiki", "meta.wikimedia.org", "meta.wikimedia meta.m meta.m.m"),
    ("wikidatawiki", "www.wikidata.org", "wikidata www.wd m.wd"),
    ("mediawikiwiki", "www.mediawiki.org", "mediawiki www.w m.w"),
    ("sourceswiki", "wikisource.org", "wikisource www.s m.s"),
    ("wikifunctionswiki", "www.wikifunctions.org", "wikifunctions"),
    (
        "zh_min_nanwiki",
        "zh-min-nan.wikipedia.org",
        "zh-min-nan.wikipedia zh-min-nan zh-min-nan.m nan.wikipedia nan nan.m",
    ),
    (
        "be_x_oldwiki",
        "be-tarask.wikipedia.org",
        "be-tarask.wikipedia be-tarask be-tarask.m be-x-old.wikipedia be-x-old be-x-old.m",
    ),
]


@pytest.mark.parametrize(("database", "host", "codes"), WIKIS)
def test_codes(database, host, codes):
    expected = set(codes.split())
    by_origin = [Origin(database=database), Origin(address=f"https://{host}/wiki/Main_Page")]
    for project in [*map(ViewedProject.of, by_origin), *map(ViewedProject.named, [database, host, codes.split()[0]])]:
        assert {code for code in project.codes() if ".zero" not in code} == expected


def test_a_chapter_does_not_take_the_mobile_views_of_a_wikipedia():
    assert ViewedProject.named("uk.wikimedia.org").codes() == ["uk.wikimedia"]


@pytest.mark.parametrize("typed", ["de", "DE.wikipedia", "https://de.m.wikipedia.org/wiki/Bern"])
def test_as_users_type_it(typed):
    assert str(ViewedProject.named(typed)) == "de.wikipedia"


def test_other_sites_have_no_code_unless_it_is_given():
    assert ViewedProject.named("en.skywiki").codes() == ["en.skywiki"]
    assert ViewedProject.of(Origin()) is None
    assert ViewedProject.of(Origin(database="wikidb")) is None
    assert ViewedProject.of(Origin(database="enwiki", address="https://en.wikipedia.org.example/wiki/Main")) is None
