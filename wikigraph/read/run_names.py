"""The wiki and the date in the name of a dump's file. A *run* is one dump of a wiki, named by the day it began."""

import os
import re
from typing import NamedTuple

# In place of a date, Wikimedia's links to the newest files have this.
LATEST = "latest"

_DATED_NAME = re.compile(rf"(?P<wiki>.+?)-(?P<date>[0-9]{{8}}|[0-9]{{4}}-[0-9]{{2}}-[0-9]{{2}}|{LATEST})(?P<rest>.*)")


class RunName(NamedTuple):
    """`date` is YYYYMMDD, or LATEST."""

    wiki: str
    date: str

    def __str__(self) -> str:
        return f"{self.wiki}-{self.date}"


class DatedName(NamedTuple):
    """A file's name in three parts, as `enwiki`, `20261001` and `-page.sql.gz`.

    The date is as it is written. A Content File Export writes it with hyphens, and a *classic* dump without.
    """

    wiki: str
    date: str
    rest: str

    @property
    def run(self) -> RunName:
        return RunName(self.wiki, self.date.replace("-", ""))

    @property
    def is_classic(self) -> bool:
        """Whether it has the form that Wikimedia gives to the files of a classic dump."""
        return self._starts_with_database and "-" not in self.date and self.rest.startswith("-")

    @property
    def is_export(self) -> bool:
        """Whether it has the form of a part of a Content File Export, which is dated the 1st of a month."""
        return self._starts_with_database and self.date.endswith("-01") and bool(re.match("-p[0-9]", self.rest))

    @property
    def _starts_with_database(self) -> bool:
        return bool(re.fullmatch(r"\w+", self.wiki))


def dated_name(path: str) -> DatedName | None:
    """None unless the file's name starts with a wiki and a date."""
    parts = _DATED_NAME.fullmatch(os.path.basename(path))
    return DatedName(parts["wiki"], parts["date"], parts["rest"]) if parts else None


def run_named(path: str) -> RunName | None:
    """The run of a file that is named WIKI-DATE-SOMETHING."""
    name = dated_name(path)
    return name.run if name and name.rest.startswith("-") else None
