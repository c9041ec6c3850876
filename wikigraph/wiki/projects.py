"""Wikimedia's projects that have an edition in each language, and the names of the editions' databases."""

import re
from typing import NamedTuple

_SISTERS = "wiktionary", "wikibooks", "wikinews", "wikiquote", "wikisource", "wikiversity", "wikivoyage"
# Each project, as its addresses name it, and how the names of its databases end: `enwiki`, `enwiktionary`.
DATABASE_ENDINGS = {"wikipedia": "wiki"} | {project: project for project in _SISTERS}

_PROJECT_OF_ENDING = {ending: project for project, ending in DATABASE_ENDINGS.items()}
_DATABASE = rf"(?P<language>[a-z]{{2,3}}(?:_[a-z_]+)?|simple)(?P<ending>{'|'.join(_PROJECT_OF_ENDING)})"


class ProjectEdition(NamedTuple):
    """A project in one language, whose address is LANGUAGE.PROJECT.org."""

    language: str
    project: str


def edition_of_database(database: str) -> ProjectEdition | None:
    """None unless the database is named as an edition's is. `zh_yuewiki` gives `zh-yue` and `wikipedia`."""
    named = re.fullmatch(_DATABASE, database)
    if not named:
        return None
    return ProjectEdition(named["language"].replace("_", "-"), _PROJECT_OF_ENDING[named["ending"]])
