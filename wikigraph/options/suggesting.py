"""The options of `mentions` and `suggest`, and the scores that the two must agree on."""

from dataclasses import dataclass

from wikigraph.options.declaring import Options, count, like, option, switch
from wikigraph.options.recipe import LinkOptions

DEFAULT_MIN_SCORE = 0.5
# An index keeps the suggestions from this score on, and so many of the best for each target whatever they score.
LOWEST_KEPT_SCORE = 0.1
BEST_KEPT = 3


def _is_a_score(value: object) -> bool:
    return isinstance(value, int | float) and 0 <= value <= 1


@dataclass(frozen=True, kw_only=True)
class MentionOptions(Options):
    """How the dump is read again. What the index was built with holds without being said."""

    allow_truncated: bool = like(LinkOptions, "allow_truncated")
    skip_damaged: bool = like(LinkOptions, "skip_damaged")


@dataclass(frozen=True, kw_only=True)
class SuggestOptions(Options):
    """Which suggestions are given. The *source* of one is the page to edit, and its *target* the page to link to."""

    from_: str | None = option(None, "only links to add to this page's text", metavar="TITLE")
    to: str | None = option(None, "only links that would lead to this page", metavar="TITLE")
    incoming: bool = switch("apply the filters to the targets instead of the sources")
    min_score: float = option(
        DEFAULT_MIN_SCORE,
        f"the lowest score to list. Below {LOWEST_KEPT_SCORE}, the index keeps only the best {BEST_KEPT} "
        "suggestions for each target",
        float,
        "P",
        valid=(_is_a_score, "a number from 0 to 1"),
    )
    each: int | None = count(
        None, "list only the best N for each source, or with `incoming=True` for each target", least=1
    )
    details: bool = switch(
        "add the columns `wikitext`, to paste in place of the text, and `start`, the text's position in the context"
    )
