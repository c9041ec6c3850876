"""One self-contained HTML page about an index."""

import base64
import hashlib
from html import escape
from typing import Any

from wikigraph.api.index import Index
from wikigraph.web import rendering
from wikigraph.web.front_page import front_page
from wikigraph.web.live_wiki import LiveWiki

# With these bounds, the page without its map stays under 2 MB even if every title is all quote marks.
_TABLE_ROWS = 1000
_TITLE_CHARACTERS = 255
_ROW_BYTES = 1500
_TOPICS_LISTED = 20


def render(wiki: Index, threshold: float, given: list[str] | None = None) -> str:
    """`given` has the names of the graph and of its ranks, if the index was made of such files."""
    about = wiki.manifest
    if given:  # The index lists each part of a directory, and the ranks first.
        about["sources"] = [{"name": name} for name in given]
    overview = front_page(wiki, _TABLE_ROWS, threshold)
    live = LiveWiki(about)
    for row in overview.top:
        _add_url_and_shorten(row, live)
    style = rendering.static("style.css")
    script = rendering.static("ring.js") + rendering.static("report.js")
    return rendering.render(
        "report.html",
        about,
        overview=overview,
        threshold=f"{threshold:g}",
        style=style,
        script=script,
        map_picture=_map_picture(wiki),
        topics=wiki.topics(limit=_TOPICS_LISTED).to_pylist() if wiki.has_map else [],
        policy=f"default-src 'none'; img-src data:; style-src {_policy_hash(style)}; script-src {_policy_hash(script)}",
    )


def _map_picture(wiki: Index) -> str | None:
    """The address of a picture of the map, which holds the picture itself."""
    if not wiki.has_map or not len(wiki):
        return None
    # Matplotlib takes a second to import.
    from wikigraph.query.poster_content import poster_content
    from wikigraph.write.poster.drawing import IN_A_PAGE, draw_poster

    picture = draw_poster(poster_content(wiki.wiki_map(), wiki.manifest), "webp", IN_A_PAGE)
    return f"data:image/webp;base64,{base64.b64encode(picture).decode()}"


def _add_url_and_shorten(row: dict[str, Any], live: LiveWiki) -> None:
    url = live.page(row["title"], row["namespace"])
    if len(row["title"]) > _TITLE_CHARACTERS:
        row["title"] = row["title"][: _TITLE_CHARACTERS - 1] + "…"
    row_bytes = len(escape(url + row["title"]).encode())
    row["url"] = url if row_bytes < _ROW_BYTES else ""


def _policy_hash(content: str) -> str:
    """What a Content-Security-Policy needs to allow this one inline style or script."""
    digest = hashlib.sha256(content.encode()).digest()
    return f"'sha256-{base64.b64encode(digest).decode()}'"
