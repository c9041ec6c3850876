"""A small wiki with a tree of categories, missing pages, awkward names and added columns."""

import pyarrow as pa

from tests.reference import dump, page
from wikigraph import Index

ODD_CATEGORY = """"R&D" 'odd' $(id) `id`; &lt"""
ODD_MISSING = "-x \"y\" & 'z' $HOME"
ODD_COLUMN = "<img src=x onerror=window.hit=1> a|b"
LEAVES = [f"Leaf {k}" for k in range(60)]

_ARTICLES = {
    "Hydrogen": "[[Helium]] [[Water]] [[Star]] [[Category:Chemical elements]]",
    "Iron": "[[Hydrogen]] [[Water]] [[Rust]] [[Category:Chemical elements]] [[Category:Metals]]",
    "Gold": "[[Iron]] [[Category:Metals]]",
    "Helium": "[[Hydrogen]] [[Neon]] [[Star]] [[Category:Noble gases]]",
    "Neon": "[[Helium]] [[Category:Noble gases]]",
    "007": f"[[Gold]] [[{ODD_MISSING}]] [[Category:{ODD_CATEGORY}]] [[Category:Elements]]",
    "=1+1": f"[[007]] [[Category:{ODD_CATEGORY}]]",
    **dict.fromkeys(LEAVES, "[[Water]] [[Category:Microelements]]"),
}
_PARENTS = {"Chemical elements": "Chemistry", "Noble gases": "Chemical elements", "Metals": "Chemical elements"}
_ADDED = {
    "title": ["Hydrogen", "Helium", "Neon", "Iron", "Gold"],
    "protons": [1, 2, 10, 26, 79],
    ODD_COLUMN: ["gas", "gas", "gas", "<b>solid", "<b>solid"],
}


def build(folder):
    pages = [page(title, text, namespace=0) for title, text in _ARTICLES.items()]
    pages += [page(f"Category:{name}", f"[[Category:{parent}]]", namespace=14) for name, parent in _PARENTS.items()]
    pages += [page("Ferrum", "#REDIRECT [[Iron]]", namespace=0, redirect="Iron")]
    (folder / "wiki.xml").write_bytes(dump(*pages))
    Index.build(folder / "wiki.xml", folder / "my index").attach(pa.table(_ADDED))
    return folder / "my index"
