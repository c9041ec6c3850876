"""Which wikis are taken for Wikimedia's, whose language prefixes always lead to another site."""

import pytest

from wikigraph.wiki.conventions import Conventions
from wikigraph.wiki.site import Site


@pytest.mark.parametrize(
    ("database", "language", "is_wikimedias"),
    [("svwiki", "sv", True), ("zh_yuewiki", "zh-yue", True), ("my_wiki", "", False), ("wikidb", "", False)],
)
def test_a_wiki_that_gives_only_its_database(database, language, is_wikimedias):
    conventions = Conventions.of(Site(database=database))
    assert conventions.language == language
    assert ("de" in conventions.certain_prefixes) is is_wikimedias
