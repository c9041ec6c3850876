"""Reads the URLs in a column of keys. Each function takes large strings, none of them null."""

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikigraph.columns.arrow import as_numpy, number_array, text_scalar
from wikigraph.native.arrays import Flags
from wikigraph.titles.matching import BEFORE_TITLE
from wikigraph.wiki.origin import Origin
from wikigraph.wiki.projects import edition_of_database

URL_START = r"^((?i:https?:)?//[^/?]+[/?]|([\w.-]+\.\w+)?/(wiki/|(w/)?index\.php|\?curid=))"
_URL_PARTS = r"^(?i:https?:)?(?://)?(?P<host>[^/?]*)(?P<path>[^?#]*)\??(?P<query>[^#]*)"
# What the same site's host may have or lack: www, the m of its mobile version, and a port.
_OPTIONAL_IN_HOST = r"^www\.|\bm\.|:\d+$"
# One host may have several wikis, as in example.org/wiki/ and example.org/de/wiki/. This is the start of such a path.
_FOLDER = r"^(?P<folder>(?:/[^/]+)??)/wiki/"


@dataclass(frozen=True)
class WikiSite:
    """Where a wiki's pages are. What is not known is None, and then fits every URL."""

    host: str | None
    folder: str | None = None

    @staticmethod
    def of(origin: Origin) -> "WikiSite":
        if origin.address:
            address = urlsplit(origin.address)
            start = re.match(_FOLDER, address.path)
            return WikiSite(_plain_host(address.netloc), start["folder"] if start else None)
        # Many other wikis have a database such as `mywiki`, so its name counts only if it has the wiki's language.
        edition = edition_of_database(origin.database or "")
        if edition and edition.language == origin.language:
            return WikiSite(f"{edition.language}.{edition.project}.org")
        return WikiSite(None)

    def has(self, urls: pa.Array) -> Flags:
        """Which of some URLs may be of this wiki."""
        return self._has(pc.extract_regex(urls, _URL_PARTS))

    def titles_in(self, urls: pa.Array) -> pa.Array:
        """The title in each URL, still encoded. It is empty for a URL of another wiki, or one that has a page id."""
        parts = pc.extract_regex(urls, _URL_PARTS)
        in_path = pc.replace_substring_regex(parts.field("path"), BEFORE_TITLE, "", max_replacements=1)
        in_query = pc.replace_substring(_parameter(parts, "title"), "+", " ")
        has_no_id = as_numpy(_parameter(parts, "curid").is_null(), np.bool_)
        return pc.if_else(number_array(self._has(parts) & has_no_id), pc.coalesce(in_query, in_path), text_scalar(""))

    def ids_in(self, urls: pa.Array) -> pa.Array:
        """The page id that each URL gives as `curid`, as text. It is empty for a URL of another wiki."""
        parts = pc.extract_regex(urls, _URL_PARTS)
        return pc.if_else(number_array(self._has(parts)), _parameter(parts, "curid"), text_scalar(""))

    def _has(self, parts: pa.StructArray) -> Flags:
        hosts = pc.dictionary_encode(parts.field("host"))
        is_own_host = [
            self.host is None or _plain_host(host) in ("", self.host) for host in hosts.dictionary.to_pylist()
        ]
        is_own: Flags = np.array(is_own_host, np.bool_)[as_numpy(hosts.indices, np.int32)]
        if self.folder is not None:
            own_folder = text_scalar(self.folder)
            folders = pc.struct_field(pc.extract_regex(parts.field("path"), _FOLDER), "folder")
            is_own &= as_numpy(pc.equal(folders.fill_null(own_folder), own_folder), np.bool_)
        return is_own


def _parameter(parts: pa.StructArray, name: str) -> pa.Array:
    """The value of a parameter in each URL's query, or null."""
    return pc.struct_field(pc.extract_regex(parts.field("query"), rf"(?:^|[&;]){name}=(?P<value>[^&]*)"), "value")


def _plain_host(host: str) -> str:
    return re.sub(_OPTIONAL_IN_HOST, "", host.lower())
