"""A made-up wiki of towns that is large enough to learn from. Its editors link nearly every town that they name."""

import random
from itertools import product

from tests.small_wikis import write_xml
from wikigraph import Index

TOWNS = [f"{start}{end}".capitalize() for start, end in product(
    ["ash", "bel", "cor", "dun", "elm", "fen", "gar", "hol", "ing", "jar", "kel", "lan"],
    ["ford", "wick", "mouth", "bury", "stead", "holm", "dale", "gate", "ton", "by"],
)]  # fmt: skip
DAYS = [f"{day} May" for day in range(1, 32)]
REDIRECTS = {"Old Ashford": "Ashford"}
_SOURCES = "== Sources ==\n* Survey of the coast, ISBN 0123456789\n* Annals of {town}"


def pages():
    """Each town has an article, and so have the days of May, `Ferry`, and the disambiguation page `Harbour`."""
    rng = random.Random(1)
    texts = {}
    for town in TOWNS:
        others = rng.sample([other for other in TOWNS if other != town], 7)
        named = [f"[[{other}]]" if rng.random() < 0.95 else other for other in others[:6]]
        roads = " ".join(f"A road leads to {name} from here." for name in named)
        lead = f"'''{town}''' is a town with a [[harbour]] and two [[Ferry|boat]]s, founded on [[{rng.choice(DAYS)}]]."
        texts[town] = f"{lead}\n\n{roads} It is known to [[{others[0]}]]ers.\n{_SOURCES.format(town=others[6])}"
    texts |= dict.fromkeys(DAYS, "A day.")
    return texts | {"Ferry": "A vessel.", "Harbour": "It may be one of several. {{Disambig}}"}


def build(folder, more=None, **options):
    """The index of the towns and of `more` pages, with its mentions."""
    dump = write_xml(folder, pages() | (more or {}), REDIRECTS)
    wiki = Index.build(dump, folder / "index", disambiguation="Disambig")
    wiki.mentions(dump, **options)
    return wiki
