"""The form of filters: the fields that an address gives it, and the address that its buttons lead to.

The list of pages and the map each have this form. Every button sends all of it to the view's path plus FORM_ENDING,
which answers with the view's new address. So the form needs no script.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import urlencode

from wikigraph.query.alternatives import literal
from wikigraph.web.filter_kinds import KIND_OF, FilterKind, is_negated, label_of, opposite_of
from wikigraph.web.parameters import Parameter

FORM_ENDING = "/form"
# Each operator of a condition, and its sign in the form.
OPERATORS = {"=": "=", "!=": "≠", "<": "<", "<=": "≤", ">": ">", ">=": "≥"}

# An address without any filter has an empty field for each of these.
_USUAL = "match", "category", "links_to", "links_from"
_BUTTONS = "add", "negate", "remove"
_OPERATOR_AND_VALUE = re.compile(r"\s*(?P<operator><=|>=|!=|=|<|>)(?![<>=])\s*(?P<value>.*)", re.DOTALL)


class ConditionInParts(NamedTuple):
    """A value of the filter `where`, in the three parts that the form has a field for."""

    column: str
    operator: str
    value: str

    def __str__(self) -> str:
        # Without a space, a sign at the start of the value would become a part of the operator.
        gap = " " if self.value.startswith(("<", ">", "=")) else ""
        return _spelled(self.column) + self.operator + gap + self.value


@dataclass(frozen=True)
class Field:
    """One filter in the form. Its `number` counts from 1."""

    number: int
    parameter: str
    text: str

    @property
    def id(self) -> str:
        return _id_of(self.number)

    @property
    def kind(self) -> FilterKind:
        return KIND_OF[self.parameter]

    @property
    def label(self) -> str:
        return label_of(self.parameter)

    @property
    def is_negated(self) -> bool:
        return is_negated(self.parameter)

    def condition(self, columns: Sequence[str], usual_column: str) -> ConditionInParts | None:
        """The text in its parts; None if it does not start with one of the `columns` and an operator."""
        if not self.text:
            return ConditionInParts(usual_column, ">=", "")
        for column in columns:
            spelled = _spelled(column)
            rest = _OPERATOR_AND_VALUE.fullmatch(self.text, len(spelled))
            if self.text.startswith(spelled) and rest:
                return ConditionInParts(column, rest["operator"], rest["value"])
        return None


class FormOutcome(NamedTuple):
    """The parameters of a view, and the id of the element in it that the browser is to show."""

    parameters: list[Parameter]
    target: str

    def address(self, path: str) -> str:
        query = urlencode(self.parameters)
        return f"{path}?{query}#{self.target}" if query else f"{path}#{self.target}"


def fields_of(given: Iterable[Parameter], *, has_categories: bool) -> list[Field]:
    """A field for each filter of an address, in its order. An empty filter is one that has just been added."""
    filters = [each for each in given if each.name in KIND_OF]
    if not filters:
        filters = [Parameter(name, "") for name in _USUAL if has_categories or name != "category"]
    return [Field(number, name, text) for number, (name, text) in enumerate(filters, 1)]


def outcome_of(submitted: Iterable[Parameter]) -> FormOutcome:
    """Where the form leads: to the rows that it asks for, or to the filter that one of its buttons has changed."""
    parameters = _with_whole_conditions(submitted)
    pressed = {name: text for name, text in parameters if name in _BUTTONS}
    filters = [each for each in parameters if each.name in KIND_OF]
    settings = [each for each in parameters if each.name not in (*KIND_OF, *_BUTTONS) and each.text.strip()]
    place_of = {str(place + 1): place for place in range(len(filters))}

    if pressed.get("add") in KIND_OF:
        filters.append(Parameter(pressed["add"], ""))
        target = _id_of(len(filters))
    elif pressed.get("negate") in place_of:
        place = place_of[pressed["negate"]]
        filters[place] = Parameter(opposite_of(filters[place].name), filters[place].text)
        target = _id_of(place + 1)
    elif pressed.get("remove") in place_of:
        place = place_of[pressed["remove"]]
        removed = filters.pop(place)
        if _is_category(removed) and not any(map(_is_category, _filled(filters))):
            settings = [each for each in settings if each.name != "depth"]
        target = "filters"
    else:
        filters = _filled(filters)
        target = "found"
    return FormOutcome(filters + settings, target)


def _with_whole_conditions(submitted: Iterable[Parameter]) -> list[Parameter]:
    """The form sends a condition as `column`, `operator` and then its value. An address has the three as one text."""
    parameters = []
    parts: dict[str, str] = {}
    for name, text in submitted:
        if name in ("column", "operator"):
            parts[name] = text
        elif len(parts) == 2 and text.strip():
            parameters.append(Parameter(name, str(ConditionInParts(parts["column"], parts["operator"], text.strip()))))
            parts = {}
        else:
            parameters.append(Parameter(name, text))
            parts = {}
    return parameters


def _spelled(column: str) -> str:
    """A column's name as a condition has it: in quotes if it holds a sign that has a meaning there."""
    return f'"{literal(column)}"' if re.search("[<>=!|']", column) else column


def _filled(filters: list[Parameter]) -> list[Parameter]:
    return [each for each in filters if each.text.strip()]


def _is_category(parameter: Parameter) -> bool:
    return KIND_OF[parameter.name].holds == "category"


def _id_of(number: int) -> str:
    return f"filter-{number}"
