"""What an index is of and what built it, as rows of text, with a sentence to cite."""

from collections.abc import Iterator
from typing import NamedTuple, NotRequired, TypedDict

import pyarrow as pa

from minispark.fs import is_part
from wikigraph.columns.arrow import table_of, text_array
from wikigraph.store.column_files import TYPE_NAMES
from wikigraph.store.manifest import Manifest
from wikigraph.store.store import Store
from wikigraph.wiki.partial import looks_partial

_UNKNOWN = "unknown"
_NOT_KEPT = "unknown, as an index of format 1 did not keep it"
_MOST_FILES_CITED = 2
_ALGORITHMS = {"md5": "MD5", "sha1": "SHA-1", "sha256": "SHA-256"}
# By the name that the manifest gives to the rules.
_LINKS = {
    "mediawiki": "written in the pages' text, as MediaWiki reads them; without those that templates make",
    "sql": "of the table pagelinks; with those that templates make",
    "simple": "by the simple rules",
    "graph": "the rows of a graph",
}
# The manifest's totals, in the order in which they are shown.
_TOTALS_OF_A_GRAPH = {"pages": "pages", "links": "links", "orphans": "orphans", "dead_ends": "dead ends"}
_TOTALS_OF_A_WIKI = {
    "red_links": "red links",
    "wanted": "missing pages",
    "categories": "categories",
    "redirects": "redirects",
    "broken_redirects": "broken redirects",
    "disambiguation_pages": "disambiguation pages",
}


class _Fact(NamedTuple):
    name: str
    value: str


class _Published(TypedDict):
    algorithm: str
    checksum: str


class _SourceFile(TypedDict):
    """An entry of the manifest's `sources`."""

    name: str
    bytes: int
    published: NotRequired[_Published]


def about(store: Store) -> pa.Table:
    """`fact, value`. No two rows have the same fact."""
    facts = [
        *_wiki(store),
        *_sources(store),
        *_rules(store),
        *_totals(store),
        *_added_columns(store),
        _Fact("format", str(store.manifest["format"])),
        _Fact("version", store.manifest.get("version", _why_unknown(store))),
        _Fact("citation", _citation(store)),
    ]
    names, values = zip(*facts, strict=True)
    return table_of(fact=text_array(names), value=text_array([_encodable(value) for value in values]))


def source_name(manifest: Manifest) -> str:
    """The name of the first file that has a name of its own. It stands in for that of a graph that names no wiki."""
    names = (file["name"] for file in manifest["sources"])
    return next((name for name in names if not is_part(name)), "A link graph")


def is_probably_partial(manifest: Manifest) -> bool:
    """Whether the links suggest that the dump is partial. The manifest's `partial` says whether that is known."""
    return looks_partial(links=manifest["totals"]["links"], red_links=manifest["totals"]["red_links"])


def _why_unknown(store: Store) -> str:
    return _NOT_KEPT if store.is_of_format_1 else _UNKNOWN


def _encodable(text: str) -> str:
    """A file's name need not be UTF-8."""
    return text.encode(errors="backslashreplace").decode()


def _wiki(store: Store) -> Iterator[_Fact]:
    if store.is_of_a_plain_graph:
        return
    manifest = store.manifest
    for name in ("wiki", "name", "language", "address", "date"):
        yield _Fact(name, manifest[name] or _UNKNOWN)
    yield _Fact("partial", _whether_partial(manifest))


def _whether_partial(manifest: Manifest) -> str:
    if manifest["partial"]:
        return "; ".join(manifest["gaps"])
    return "probably, since most links lead to missing pages" if is_probably_partial(manifest) else "no"


def _sources(store: Store) -> Iterator[_Fact]:
    files: list[_SourceFile] = store.manifest["sources"]
    if not files:
        yield _Fact("source", "a pipe, or a table in memory")
    for number, file in enumerate(files, 1):
        source = f"source {number}" if len(files) > 1 else "source"
        yield _Fact(source, file["name"])
        yield _Fact(f"{source} bytes", str(file["bytes"]))
        yield _Fact(f"{source} published sum", _published_sum(file) or _why_unknown(store))


def _published_sum(file: _SourceFile) -> str | None:
    if "published" not in file:
        return None
    algorithm = file["published"]["algorithm"]
    return f"{_ALGORITHMS.get(algorithm, algorithm)} {file['published']['checksum']}"


def _rules(store: Store) -> Iterator[_Fact]:
    rules = store.manifest["rules"]
    weights = ", with weights" if rules.get("weighted") else ""
    yield _Fact("rules", _LINKS[rules.get("links", "graph")] + weights)
    if namespaces := rules.get("namespaces"):
        yield _Fact("namespaces", namespaces if namespaces == "all" else ",".join(map(str, namespaces)))
    if "as_of" in rules:
        yield _Fact("as of", rules["as_of"])
    if "disambiguation_by" in store.manifest:
        yield _Fact("disambiguation by", " or ".join(store.manifest["disambiguation_by"]))
    for name in ("damping", "tolerance"):
        yield _Fact(name, str(rules.get(name, _UNKNOWN)))


def _totals(store: Store) -> Iterator[_Fact]:
    names = _TOTALS_OF_A_GRAPH if store.is_of_a_plain_graph else _TOTALS_OF_A_GRAPH | _TOTALS_OF_A_WIKI
    for key, name in names.items():
        yield _Fact(name, str(store.manifest["totals"].get(key, _why_unknown(store))))


def _added_columns(store: Store) -> Iterator[_Fact]:
    for column in store.added_columns:
        origin = "attached" if column.is_attached else f"by `{column.command}`"
        yield _Fact(f"column {column.name}", f"{TYPE_NAMES[column.type]}, {origin}")


def _citation(store: Store) -> str:
    manifest = store.manifest
    totals = manifest["totals"]
    ranks = "PageRank"
    if "damping" in manifest["rules"]:
        ranks += f" (damping {manifest['rules']['damping']})"
    program = f"wikigraph {manifest.get('version', '(version unknown)')}"
    source = "a graph" if store.is_of_a_plain_graph else _dump_in_words(manifest)
    return (
        f"{ranks} over {totals['pages']:,} pages and {totals['links']:,} links was computed with {program} "
        f"from {source}{_files_in_words(manifest['sources'])}."
    )


def _dump_in_words(manifest: Manifest) -> str:
    rules = manifest["rules"]
    words = [_how_much_of(manifest), "SQL tables" if rules["links"] == "sql" else "XML dump"]
    if wiki := manifest["wiki"] or manifest["name"] or manifest["address"]:
        words.append(f"of {wiki}")
    if manifest["date"]:
        words.append(f"as of {manifest['date']}" if "as_of" in rules else f"dated {manifest['date']}")
    return " ".join(words)


def _how_much_of(manifest: Manifest) -> str:
    if manifest["partial"]:
        return "part of the"
    return "what is probably a part of the" if is_probably_partial(manifest) else "the"


def _files_in_words(files: list[_SourceFile]) -> str:
    if not files:
        return ""
    if len(files) > _MOST_FILES_CITED:
        # The others may include tables that were given and not needed.
        with_links = next((file for file in files if "pagelinks" in file["name"] or ".xml" in file["name"]), files[0])
        return f" ({with_links['name']} and {len(files) - 1:,} more files)"
    cited = [", ".join(filter(None, [file["name"], _published_sum(file)])) for file in files]
    return f" ({'; '.join(cited)})"
