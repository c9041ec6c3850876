"""Reads the value of the filter `where`, such as `bytes<2000` or `quality=FA|GA`."""

import re
from dataclasses import dataclass

from wikigraph.errors import UsageError, quoted
from wikigraph.query.alternatives import alternatives_in, literal

_OPERATOR = r"<=|>=|!=|<>|==|=<|=>|=|<|>"
_OTHER_SPELLINGS = {"==": "=", "<>": "!=", "=<": "<=", "=>": ">="}
_CONDITION = re.compile(
    rf"""\s*(?P<column>"[^"]+"|[^"<>=\s][^<>=]*?)\s*(?P<operator>{_OPERATOR})\s*(?P<value>.*?)\s*""", re.DOTALL
)
# Quotes of either kind, around a text that has none of that kind.
_QUOTED = re.compile(r"""(?P<mark>["'])(?P<text>(?:(?!(?P=mark)).)*)(?P=mark)""", re.DOTALL)
# Such a text where it is a whole value or a column's name, and so stands between operators and bars.
_QUOTED_PART = re.compile(rf"(?<![^=<>|])\s*{_QUOTED.pattern}(?=\s*(?:[=<>!|]|\Z))", re.DOTALL)
# The start of a second condition, in what should be one value.
_SECOND_CONDITION = re.compile(rf"(\s(and|or)\s|[&,;])\s*\w+\s*({_OPERATOR})", re.IGNORECASE)
_FORM = "Write a column, then =, !=, <, <=, > or >=, and then a value, as in 'bytes<2000'"


@dataclass
class Condition:
    """A value of None stands for null. With `!=`, a page must differ from all the `values`, and else fit any one."""

    column: str
    operator: str
    values: list[str | None]


def conditions_in(text: str) -> list[Condition]:
    """The conditions of which a page must meet one. An alternative without an operator is one more value.

    >>> [(each.column, each.values) for each in conditions_in("quality=FA|GA|bytes=null")]
    [('quality', ['FA', 'GA']), ('bytes', [None])]
    """
    conditions: list[Condition] = []
    for alternative in _alternatives_outside_quotes(text):
        parts = _CONDITION.fullmatch(alternative)
        is_a_quoted_value = bool(_QUOTED.fullmatch(alternative))
        if parts and not is_a_quoted_value:
            operator = _OTHER_SPELLINGS.get(parts["operator"], parts["operator"])
            conditions.append(Condition(parts["column"].strip('"'), operator, [_value(parts["value"], text)]))
        elif conditions:
            conditions[-1].values.append(_value(alternative, text))
        else:
            raise UsageError(
                f"`where=` cannot read {quoted(text)}. {_FORM}. In a shell, keep those quotes, since it takes < and > "
                "for its own"
            )
    return conditions


def _alternatives_outside_quotes(text: str) -> list[str]:
    """A bar between quotes is part of the value, whether or not it has a backslash before it."""

    def with_literal_bars(part: re.Match[str]) -> str:
        return literal(part[0].replace(r"\|", "|"))

    if isinstance(text, str):  # `alternatives_in` refuses anything else.
        text = _QUOTED_PART.sub(with_literal_bars, text)
    return alternatives_in(text)


def _value(written: str, whole: str) -> str | None:
    """`whole` is the text that the value stands in, for messages."""
    if in_quotes := _QUOTED.fullmatch(written):
        return in_quotes["text"]
    if not written:
        raise UsageError(f"{quoted(whole)} has no value. {_FORM}. A page without a value has `null`")
    if _SECOND_CONDITION.search(written):
        raise UsageError(
            f'{quoted(whole)} has two conditions. For "and", give `where=` twice; for "or", put a bar between them'
        )
    return None if written in ("null", "NULL") else written
