"""A generated wiki with as many distinct link texts as the English Wikipedia has."""

import numpy as np

ARTICLES = 1_000_000
# Each article has so many links with a text that no other link has, and then some sentences that name other articles.
OWN_TEXTS = 30
NAMED = 8
_ARTICLES_AT_A_TIME = 10_000


def write_many_anchors(words, path):
    rng = np.random.default_rng(1)
    titles = [_phrase(words, number).capitalize() for number in range(len(words), len(words) + ARTICLES)]
    first_text = 2 * len(words) ** 2
    with open(path, "w", encoding="utf-8") as file:
        file.write("<mediawiki>\n")
        for first in range(0, ARTICLES, _ARTICLES_AT_A_TIME):
            # A few pages get most links, as in a real wiki.
            others = (ARTICLES * rng.random((_ARTICLES_AT_A_TIME, OWN_TEXTS + NAMED)) ** 4).astype(int).tolist()
            for article, targets in enumerate(others, first):
                numbers = range(first_text + OWN_TEXTS * article, first_text + OWN_TEXTS * (article + 1))
                links = (f"[[{titles[to]}|{_phrase(words, n)}]]" for n, to in zip(numbers, targets, strict=False))
                # Three in four of the names are linked.
                names = (f"[[{titles[to]}]]" if (article + to) % 4 else titles[to] for to in targets[OWN_TEXTS:])
                text = ", ".join(links) + ". It is near " + ". It is near ".join(names) + "."
                file.write(f"<page><title>{titles[article]}</title><revision><text>{text}</text></revision></page>\n")
        file.write("</mediawiki>\n")


def _phrase(words, number):
    """The number's digits in the base of the count of words."""
    phrase = []
    while number:
        number, digit = divmod(number, len(words))
        phrase.append(words[digit])
    return " ".join(phrase)
