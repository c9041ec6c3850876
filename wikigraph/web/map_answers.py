"""The part of the API that the map is drawn from. The docstrings of the methods that `addresses` names are at /api.

Many dots are sent as bytes, a column after another in the order of `DOT_COLUMNS`, each with a value for each dot.
"""

import re
import threading
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wikigraph.errors import UsageError
from wikigraph.native.arrays import Bytes, Flags, Ints
from wikigraph.query.colour_scales import ColourScale
from wikigraph.query.map_tiles import MapTile
from wikigraph.query.wiki_map import NO_TOPIC, Dots, WikiMap
from wikigraph.web.answers import IN_STORED_ORDER, Answers, Json, finite
from wikigraph.web.map_keys import GROUPINGS, key_of_groups, key_of_scale, shades_of_groups
from wikigraph.web.notes import note
from wikigraph.web.page_filters import filters_in
from wikigraph.web.parameters import Asked, required

# static/map/server.js reads these.
DOT_COLUMNS = {
    "rows": "<u4",
    "x": "<f4",
    "y": "<f4",
    "rank": "<f4",
    "topic": "<u4",
    "subtopic": "<u4",
    "shade": "u1",
    "is_lit": "u1",
}
# So many of the pages that pass the filters show from any distance. The others light up as their tiles are loaded.
MOST_LIT = 50_000
# A tile has about 6,000 pages where they are spread evenly.
_MOST_IN_A_TILE = 1 << 17
_SAMPLED = 1 << 14
_MOST_NAMES_IN_A_TILE = 60
_MOST_TITLES = 100
_MOST_LINKS_DRAWN = 250
_MOST_CHAINS_DRAWN = 10
# A filter that is remembered takes a byte for each page.
_FILTERS_REMEMBERED = 8
_NUMBER = r"-?[0-9]{1,7}(\.[0-9]{1,12})?"

_Filters = tuple[tuple[str, object], ...]


@dataclass(frozen=True)
class LitPages:
    """The pages that pass some filters: a flag for each row, the rows of the highest, and how many there are."""

    passes: Flags
    highest: Ints
    total: int


def check_camera(asked: Asked) -> None:
    if "at" in asked and not re.fullmatch(f"{_NUMBER},{_NUMBER},{_NUMBER}", asked["at"]):
        raise UsageError("at must be x, y and the zoom, as in 0.5,0.5,1")


class MapAnswers:
    """Threads may share this. Each method raises NoMapError if the index has no map."""

    def __init__(self, answers: Answers) -> None:
        self._answers = answers
        self._lit: dict[_Filters, LitPages] = {}
        self._changing_lit = threading.Lock()
        self._scales: dict[str, ColourScale] = {}

    @cached_property
    def _map(self) -> WikiMap:
        return self._answers.wiki.wiki_map()

    def is_heavy(self, name: str, asked: Asked) -> bool:
        """As `Answers.is_heavy`."""
        filters = _filters_in(asked)
        colour = _colour_in(asked)
        needs_scale = colour not in GROUPINGS and colour not in self._scales
        if name in ("map_tile", "map_lit"):
            return needs_scale or (bool(filters) and filters not in self._lit)
        if name == "map_key":
            return needs_scale
        return name == "map_path" or (name == "map" and bool(filters))

    def topics(self, asked: Asked) -> Json:
        """The topics as by the command `topics`, or the subtopics of one topic, and their total."""
        topic = asked.get("topic")
        total = len(self._map.topics if topic is None else self._map.subtopics_of(topic))
        limit = asked.get("limit", IN_STORED_ORDER.step)
        rows = self._map.listed(topic, limit=limit, offset=IN_STORED_ORDER.offset(asked)).to_pylist()
        return {"total": total, "rows": list(map(finite, rows))}

    def topic(self, asked: Asked) -> Json:
        """A topic, or one of its subtopics: its name, size, top pages, and the circle in which most of it lies."""
        subtopic = asked.get("subtopic", NO_TOPIC)
        has_only_subtopic = subtopic != NO_TOPIC and "topic" not in asked
        topic = self._map.topic_of(subtopic) if has_only_subtopic else int(required(asked, "topic"))
        row = self._map.legend_row(topic, subtopic)
        top_pages = self._map.titles(np.array(row["top_pages"], np.int64))
        return finite(row) | {"top_pages": top_pages, "topic_name": self._map.legend_row(topic)["name"]}

    def page(self, asked: Asked) -> Json:
        """Where a page lies, its topics, and its highest 250 links each way."""
        row = self._map.row_of(required(asked, "title"))
        (page,) = self._described(np.array([row]))
        page["place"] = self._answers.wiki.select(columns="place", offset=row, limit=1)["place"][0].as_py()
        page["topics"] = self.topics_of(page["topic"], page["subtopic"])
        for name, rows in zip(("links_in", "links_out"), self._map.links_of(row), strict=True):
            page[name] = {"total": len(rows), "rows": self._described(rows[:_MOST_LINKS_DRAWN])}
        return page

    def path(self, asked: Asked) -> Json:
        """As /api/paths for the first 10 chains, and where each of their pages lies."""
        paths = self._answers.paths(asked | {"limit": _MOST_CHAINS_DRAWN})
        titles = {paths["from"], paths["to"]}.union(*paths["rows"])
        return paths | {"pages": self._described(np.array(sorted(map(self._map.row_of, titles))))}

    def key(self, asked: Asked) -> Json:
        """For each shade of a dot, its colours on a light and a dark ground, and its meaning in the column."""
        column = _colour_in(asked)
        key = key_of_groups(column) if column in GROUPINGS else key_of_scale(self._scale(column))
        shades = [swatch._asdict() | {"label": label} for swatch, label in zip(key.swatches, key.labels, strict=True)]
        return {"column": key.column, "shades": shades}

    def names(self, asked: Asked) -> Json:
        """The 60 largest topics and the 60 largest subtopics whose labels lie in a tile."""
        largest = self._map.largest_in(_tile_in(asked), _MOST_NAMES_IN_A_TILE)
        return {"rows": largest.drop_columns(["rank", "top_pages"]).to_pylist()}

    def titles(self, asked: Asked) -> Json:
        """The titles in at most 100 rows of the page table, such as rows=0,7,12."""
        rows = required(asked, "rows").split(",")
        if len(rows) > _MOST_TITLES or not all(re.fullmatch("[0-9]{1,10}", row) for row in rows):
            raise UsageError(f"rows must be at most {_MOST_TITLES} whole numbers, with commas between them")
        return {"titles": self._map.titles(self._existing(list(map(int, rows))))}

    def tile(self, asked: Asked) -> bytes:
        """The dots that level z adds in column x and row y, as bytes.

        Little-endian columns follow each other: row (uint32); x, y, rank (float32); topic, subtopic (uint32); the
        shade in /api/map_key, and whether the page passes the filters (uint8).
        """
        rows = self._map.rows_in(_tile_in(asked))
        if len(rows) > _MOST_IN_A_TILE:
            note(f"Only the highest {_MOST_IN_A_TILE:,} of the tile's {len(rows):,} pages are here.")
        return self._packed(rows[:_MOST_IN_A_TILE], asked)

    def lit(self, asked: Asked) -> bytes:
        """The dots of the highest 50,000 pages that pass the filters, as in /api/map_tile."""
        if not _filters_in(asked):
            raise UsageError("give at least one filter, such as category=")
        return self._packed(self._remembered_lit(asked).highest, asked)

    def sample(self, asked: Asked) -> bytes:
        """The dots of at most 16,384 pages that are spread evenly over all ranks, as in /api/map_tile."""
        return self._packed(self._map.even_sample(_SAMPLED), asked)

    def columns_with_values(self) -> list[str]:
        """The columns that can colour the dots."""
        return self._map.columns_with_values()

    def topics_of(self, topic: int | None, subtopic: int | None) -> list[Json]:
        """The names of a page's topic and of its subtopic; none if it has no topic."""
        if not topic or not subtopic:
            return []
        rows = self._map.legend_row(topic), self._map.legend_row(topic, subtopic)
        return [{name: row[name] for name in ("topic", "subtopic", "name")} for row in rows]

    def apply_filters(self, asked: Asked) -> LitPages:
        """Applies the filters, and remembers the result for the tiles that will be asked for."""
        passes = self._map.passing(**self._answers.filters.for_index(asked))
        rows = np.flatnonzero(passes)
        lit = LitPages(passes, rows[:MOST_LIT].copy(), len(rows))
        with self._changing_lit:
            self._lit.pop(_filters_in(asked), None)
            self._lit[_filters_in(asked)] = lit
            if len(self._lit) > _FILTERS_REMEMBERED:
                oldest = next(iter(self._lit))
                del self._lit[oldest]
        return lit

    def _remembered_lit(self, asked: Asked) -> LitPages:
        return self._lit.get(_filters_in(asked)) or self.apply_filters(asked)

    def _scale(self, column: str) -> ColourScale:
        if column not in self._scales:
            self._scales[column] = self._map.colour_scale(column)
        return self._scales[column]

    def _packed(self, rows: Ints, asked: Asked) -> bytes:
        dots = self._map.dots(rows)
        is_lit = self._remembered_lit(asked).passes[rows] if _filters_in(asked) else np.zeros(len(rows))
        columns = dots._asdict() | {"shade": self._shades(dots, _colour_in(asked)), "is_lit": is_lit}
        return b"".join(columns[name].astype(dtype).tobytes() for name, dtype in DOT_COLUMNS.items())

    def _shades(self, dots: Dots, column: str) -> Bytes:
        if column in GROUPINGS:
            return shades_of_groups(getattr(dots, column))
        return self._map.steps(self._scale(column), dots.rows)

    def _described(self, rows: Ints) -> list[Json]:
        """A few dots as JSON, with their titles."""
        columns = {name: values.tolist() for name, values in self._map.dots(rows)._asdict().items()}
        columns["row"] = columns.pop("rows")
        columns["title"] = self._map.titles(rows)
        return [finite({name: values[dot] for name, values in columns.items()}) for dot in range(len(rows))]

    def _existing(self, rows: list[int]) -> Ints:
        if max(rows) >= len(self._map):
            raise UsageError(f"there is no row {max(rows):,}. The page table has {len(self._map):,}, numbered from 0")
        return np.array(rows, np.int64)


def _filters_in(asked: Asked) -> _Filters:
    return tuple(filters_in(asked).items())


def _colour_in(asked: Asked) -> str:
    """The column to colour by. Case does not count in a column's name."""
    return str(asked.get("colour", "topic")).casefold()


def _tile_in(asked: Asked) -> MapTile:
    return MapTile(*(int(required(asked, name)) for name in ("z", "x", "y")))
