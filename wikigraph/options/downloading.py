"""The options of `download`."""

import re
from dataclasses import dataclass
from typing import Literal

from wikigraph.errors import UsageError
from wikigraph.options.declaring import Options, option, switch

_DAY = "[0-9]{4}-?[0-9]{2}-?[0-9]{2}"
_MONTH = "[0-9]{4}-?(0[1-9]|1[0-2])"


@dataclass(frozen=True, kw_only=True)
class DownloadOptions(Options):
    kind: Literal["xml", "sql", "views"] = option(
        "xml",
        "xml is the articles' text. sql is the link tables, which include links made by templates. views is a "
        "month of page views for all wikis",
        choices=("xml", "sql", "views"),
    )
    date: str | None = option(
        None,
        "the dump's date, or YYYYMM for page views; by default the newest that has all its files",
        metavar="YYYYMMDD",
    )
    mirror: str | None = option(
        None,
        "download from this site instead of https://dumps.wikimedia.org",
        metavar="URL",
        valid=(
            lambda url: bool(re.fullmatch(r"https?://[^\s/]+\S*", url)),
            "a URL that starts with https:// or http://",
        ),
    )
    contact: str | None = option(
        None,
        "your e-mail address or URL, which Wikimedia asks for in the User-Agent; by default the environment "
        "variable WIKIGRAPH_CONTACT",
        metavar="TEXT",
    )
    connections: int = option(
        2,
        "how many files to fetch at a time, at most 3",
        int,
        "N",
        valid=(lambda n: n in (1, 2, 3), "1, 2 or 3, which is the most that Wikimedia allows"),
    )
    update: bool = switch("replace an older dump in the directory, once the newer one is complete")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.date is None:
            return
        if self.kind == "views" and not re.fullmatch(_MONTH, self.date):
            raise UsageError(f"`date=` must be a month for page views, such as 202611, not {self.date!r}")
        if self.kind != "views" and not re.fullmatch(_DAY, self.date):
            raise UsageError(f"`date=` must be a day, such as 20261201, not {self.date!r}")
