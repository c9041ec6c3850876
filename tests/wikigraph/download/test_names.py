"""The databases are those in Wikimedia's all.dblist, and the hosts those in its configuration."""

import pytest

from wikigraph import UsageError
from wikigraph.download.runs import database_name

NAMES = {
    "enwiki": ["enwiki", " EN ", "https://en.m.wikipedia.org/wiki/Moon", "en.wikipedia", "en.wikipedia.org:443?x=1"],
    "simplewiki": ["simple", "simple.wikipedia.org"],
    "dewiktionary": ["de.wiktionary.org", "dewiktionary"],
    "ukwikimedia": ["uk.wikimedia.org", "ukwikimedia"],
    "dkwikimedia": ["dk.wikimedia.org", "dkwikimedia"],
    "etwikimedia": ["ee.wikimedia.org"],
    "nycwikimedia": ["nyc.wikimedia.org"],
    "pa_uswikimedia": ["pa-us.wikimedia.org"],
    "commonswiki": ["commons", "commons.m.wikimedia.org"],
    "metawiki": ["meta", "meta.wikimedia.org"],
    "specieswiki": ["species.wikimedia.org", "wikispecies"],
    "labswiki": ["wikitech", "wikitech.wikimedia.org"],
    "foundationwiki": ["foundation.wikimedia.org", "wikimediafoundation.org"],
    "wikimania2018wiki": ["wikimania2018.wikimedia.org"],
    "sourceswiki": ["wikisource.org", "https://m.wikisource.org/", "wikisource", "sourceswiki"],
    "mediawikiwiki": ["mediawiki", "www.mediawiki.org", "mediawikiwiki"],
    "wikidatawiki": ["wikidata", "www.wikidata.org", "m.wikidata.org", "wikidatawiki"],
    "testwikidatawiki": ["test.wikidata.org", "testwikidatawiki"],
    "wikifunctionswiki": ["www.wikifunctions.org"],
    "betawikiversity": ["beta.wikiversity.org"],
    "zh_min_nanwiktionary": ["nan.wiktionary.org", "zh-min-nan.wiktionary.org", "nanwiktionary"],
    "zh_yuewiki": ["yue", "zh-yue.wikipedia.org", "yue.wikipedia.org"],
    "yuewiktionary": ["yue.wiktionary.org", "zh-yue.wiktionary.org", "yuewiktionary"],
    "be_x_oldwiki": ["be-tarask", "be-tarask.wikipedia.org", "be-x-old"],
    "nowikisource": ["nb.wikisource.org"],
    "alswiki": ["gsw", "als"],
    "roa_rupwiktionary": ["rup.wiktionary.org"],
    "bat_smgwiki": ["sgs"],
    "fiu_vrowiki": ["vro"],
}


@pytest.mark.parametrize("name", NAMES)
def test_names_of_wikis(name):
    assert {database_name(typed) for typed in NAMES[name]} == {name}


@pytest.mark.parametrize(
    "typed",
    ["", "../x", "uk.org", "en.example.org", "de.fandom.com", "www.wiktionary.org", "dumps.wikimedia.org/enwiki"],
)
def test_what_is_no_wiki_of_wikimedias_is_not_taken_for_one(typed):
    with pytest.raises(UsageError, match="names no wiki"):
        database_name(typed)
