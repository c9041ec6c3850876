"""Real wikitext, with a gap wherever it had a link."""

import re
from typing import NamedTuple

import numpy as np

_TEXT = re.compile(r"<text[^>]*>([^#<][^<]*)</text>")
_LINK = re.compile(r"\[\[(?!File:|Image:)[^\[\]{}\n]*\]\]")
# Markup that hides links or makes its own. With it, the generator's count would need a parser.
_HARD_TO_COUNT = re.compile(
    r"(?is)&lt;/?(?:nowiki|pre|math|chem|ce|gallery|imagemap|timeline|syntaxhighlight|source|score|hiero|includeonly)\b"
    r"|&lt;!--(?:(?!--&gt;).)*(?:\[\[|\Z)|\|\s*link\s*=|\[\[Category:"
)


class Passages(NamedTuple):
    """Paragraphs of escaped XML, cut into `texts`. Paragraph p has the texts from `starts[p]` to `starts[p + 1]`.

    There is a gap for a link after each text of a paragraph but its last.
    """

    texts: list[str]
    starts: np.ndarray

    @staticmethod
    def of(dump):
        paragraphs = (paragraph for text in _TEXT.findall(dump) for paragraph in text.split("\n\n"))
        cut = [_LINK.split(paragraph + "\n\n") for paragraph in paragraphs if _stands_alone(paragraph)]
        texts = [text for paragraph in cut for text in paragraph]
        return Passages(texts, np.cumsum([0, *map(len, cut)]))

    def are_before_gaps(self):
        is_before_gap = np.ones(len(self.texts), np.bool_)
        is_before_gap[self.starts[1:] - 1] = False
        return is_before_gap


def _stands_alone(paragraph):
    """Whether it closes all that it opens, and its only other brackets are those of pictures."""
    rest = _LINK.sub("", paragraph)
    pictures = len(re.findall(r"\[\[(?:File|Image):", rest))
    is_closed = rest.count("{{") == rest.count("}}") and rest.count("[[") == rest.count("]]") == pictures
    has_odd_brackets = "[[[" in paragraph or "]]]" in rest
    return is_closed and not has_odd_brackets and not _HARD_TO_COUNT.search(paragraph)
