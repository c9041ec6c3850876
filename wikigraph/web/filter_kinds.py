"""The kinds of filter that an address can hold, and their words on a screen. `not_` before a name negates a filter."""

from typing import Literal, NamedTuple

_NOT = "not_"


class FilterKind(NamedTuple):
    """`holds` says what the filter's value is, and so which field the form has for it."""

    parameter: str
    # The text of the button that adds such a filter.
    name: str
    label: str
    # None if the filter cannot be negated.
    negated_label: str | None
    holds: Literal["text", "category", "title", "condition", "list", "index"]

    @property
    def parameters(self) -> list[str]:
        return [self.parameter, _NOT + self.parameter] if self.negated_label else [self.parameter]


KINDS = [
    FilterKind("match", "Title", "Title holds", "Title does not hold", "text"),
    FilterKind("category", "Category", "In the category", "Not in the category", "category"),
    FilterKind("links_to", "Links to", "Links to", "Does not link to", "title"),
    FilterKind("links_from", "Linked from", "Is linked from", "Is not linked from", "title"),
    FilterKind("where", "Column", "Where the column", "Except where the column", "condition"),
    FilterKind("in", "List of titles", "In the list", "Not in the list", "list"),
    FilterKind("missing_in", "Other wiki", "Missing in the wiki", None, "index"),
]
KIND_OF = {parameter: kind for kind in KINDS for parameter in kind.parameters}


def parameters_holding(*what: str) -> list[str]:
    return [parameter for parameter, kind in KIND_OF.items() if kind.holds in what]


def is_negated(parameter: str) -> bool:
    return parameter.startswith(_NOT)


def opposite_of(parameter: str) -> str:
    """The parameter of the negated filter, or of the plain one. A filter that has no negation stays as it is."""
    names = KIND_OF[parameter].parameters
    return names[0] if is_negated(parameter) else names[-1]


def label_of(parameter: str) -> str:
    kind = KIND_OF[parameter]
    return kind.negated_label if kind.negated_label and is_negated(parameter) else kind.label
