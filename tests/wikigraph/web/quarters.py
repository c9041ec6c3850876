"""An index with a map that is laid out by a rule, so that tests know where each page lies and what is there.

Page n is titled Pn. Each quarter of the map is a topic, and its left and right halves are its subtopics. Every page
but the last links to the next, and to P0. That last one and ODD have no topic.
"""

import numpy as np
import pyarrow as pa

from wikigraph import Index
from wikigraph.store.column_writing import changing_columns
from wikigraph.store.map_files import LEGEND_SCHEMA
from wikigraph.store.store import Store

PAGES = 60_000
TOPICS = ["North-west", "North-east", "South-west", "<b>South & east"]
ODD = '<img src=x onerror="window.hit=1"> & a|b'
# These lie in the empty cross between the quarters, far from any other page. Only ODD is an orphan.
APART = {"P0": (0.5, 0.5), "P1": (0.5, 0.2), "P2": (0.5, 0.8), ODD: (0.2, 0.5), f"P{PAGES - 1}": (1.0, 1.0)}


def build(folder):
    titles = [f"P{n}" for n in range(PAGES)]
    links = {"source": [*titles[:-1], *titles[1:-1], ODD], "target": [*titles[1:], *["P0"] * (PAGES - 2), "P0"]}
    wiki = Index.build(pa.table(links), folder / "quarters")
    in_order = wiki.pages["title"].to_pylist()

    random = np.random.default_rng(1)
    right, down = random.integers(0, 2, (2, len(wiki)))
    x = 0.05 + 0.52 * right + random.uniform(0, 0.38, len(wiki))
    y = 0.05 + 0.52 * down + random.uniform(0, 0.38, len(wiki))
    topic = 1 + right + 2 * down
    subtopic = 2 * topic - (x < 0.24 + 0.52 * right)
    for title, place in APART.items():
        x[in_order.index(title)], y[in_order.index(title)] = place
    is_stray = np.isin(in_order, [ODD, titles[-1]])
    topic[is_stray] = subtopic[is_stray] = 0

    legend = [_legend_row(n, 0, name, topic == n, x, y) for n, name in enumerate(TOPICS, 1)]
    legend += [_legend_row((n + 1) // 2, n, f"Half {n}", subtopic == n, x, y) for n in range(1, 9)]
    with changing_columns(Store(wiki.directory)) as writer:
        writer.add_computed("topic", pa.array(topic, mask=is_stray), "map", pa.Table.from_pylist(legend, LEGEND_SCHEMA))
        writer.add_computed("subtopic", pa.array(subtopic, mask=is_stray), "map")
        writer.add_computed("x", pa.array(x), "map")
        writer.add_computed("y", pa.array(y), "map")

    numbers = np.arange(PAGES)
    added = {
        "title": titles,
        "n": numbers,
        "views": pa.array((1.0002**numbers).astype(int), mask=numbers % 7 == 3),
        "even": numbers % 2 == 0,
        "kind": ["<i>rare" if n == 1 else "common" for n in numbers],
        "ratio": np.where(numbers == 2, np.nan, numbers / PAGES - 0.5),
    }
    wiki = Index(wiki.directory)
    wiki.attach(pa.table(added))
    return wiki


def _legend_row(topic, subtopic, name, is_in, x, y):
    rows = np.flatnonzero(is_in)
    facts = {"topic": topic, "subtopic": subtopic, "name": name, "pages": len(rows), "rank": 1.0, "top_pages": rows[:3]}
    return facts | {"x": x[rows].mean(), "y": y[rows].mean(), "radius": 0.1 if subtopic else 0.19}
