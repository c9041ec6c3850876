"""The options of `download`."""

import re
from dataclasses import dataclass
from typing import Literal

from wikigraph.options.declaring import Options, option, switch


@dataclass(frozen=True, kw_only=True)
class DownloadOptions(Options):
    kind: Literal["xml", "sql"] = option(
        "xml",
        "xml is the articles' text, and sql the link tables, which also have the links that templates make",
        choices=("xml", "sql"),
    )
    date: str | None = option(
        None,
        "of the run; by default the newest that has all the files",
        metavar="YYYYMMDD",
        valid=(lambda date: bool(re.fullmatch("[0-9]{4}-?[0-9]{2}-?[0-9]{2}", date)), "a day, such as 20261201"),
    )
    mirror: str | None = option(
        None,
        "a base other than https://dumps.wikimedia.org",
        metavar="URL",
        valid=(
            lambda url: bool(re.fullmatch(r"https?://[^\s/]+\S*", url)),
            "a URL that starts with https:// or http://",
        ),
    )
    contact: str | None = option(
        None,
        "your e-mail address or URL for the User-Agent, as Wikimedia asks; by default that in WIKIGRAPH_CONTACT",
        metavar="TEXT",
    )
    connections: int = option(
        2,
        "files at a time",
        int,
        "N",
        valid=(lambda n: n in (1, 2, 3), "1, 2 or 3, which is the most that Wikimedia allows"),
    )
    update: bool = switch("replace an older run in the directory, once the newer run's files are whole")
