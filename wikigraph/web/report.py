"""One self-contained HTML page about an index."""

import base64
import hashlib
from html import escape

from wikigraph.api.index import Index
from wikigraph.web import rendering
from wikigraph.web.overview import Overview

# With these, the page stays under 2 MB though every title is all quote marks.
_TABLE_ROWS, _TITLE_CHARACTERS, _ROW_BYTES = 1000, 255, 1500


def render(wiki: Index, threshold: float, given: list[str] | None = None) -> str:
    """`given` has the names of the graph and of its ranks, if the store was made of such files."""
    store = wiki._store
    manifest = store.manifest
    if given:  # The store lists each part of a directory, and the ranks first.
        manifest = manifest | {"sources": [{"name": name} for name in given]}
    overview = Overview.of(store, _TABLE_ROWS, threshold)
    live = rendering.LiveWiki(manifest)
    for row in overview.top:
        url = live.page(row["title"], row["namespace"])
        row["title"] = _shortened(row["title"])
        row["url"] = url if len(escape(url + row["title"]).encode()) < _ROW_BYTES else ""
    style, script = rendering.static("style.css"), rendering.static("ring.js") + rendering.static("report.js")
    policy = f"default-src 'none'; style-src {_allowing(style)}; script-src {_allowing(script)}"
    values = {"overview": overview, "threshold": f"{threshold:g}", "style": style, "script": script, "policy": policy}
    return rendering.render("report.html", manifest, **values)


def _allowing(content: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(content.encode()).digest()).decode()}'"


def _shortened(title: str) -> str:
    return title if len(title) <= _TITLE_CHARACTERS else title[: _TITLE_CHARACTERS - 1] + "…"
