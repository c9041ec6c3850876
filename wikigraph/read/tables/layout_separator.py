"""The signs and readings of `forms.SEPARATOR_FORMS`: which character stands between a file's fields."""

import csv
import logging
import re
from itertools import islice

from wikigraph.errors import InputError
from wikigraph.read.tables.layout_columns import NETWORKX_ROW
from wikigraph.read.tables.layout_header import separator_of_header
from wikigraph.read.tables.sampling import CSV_MARKS, FEW_LINES, QUOTED_CSV_FIELD, FileTop, has_separator

log = logging.getLogger(__name__)

_EXCELS_HINT = re.compile(r"sep=([,;|])\s*")
_QUOTED_TEXT_OR_QUOTE = re.compile(r""""[^"]*"|["']""")
_NUMBER_AFTER_SEMICOLON = re.compile(r";\d+(,\d+)?$")


def split_as_given(top: FileTop) -> FileTop:
    return top.with_dialect(separator=top.options.sep)


def excels_hint(top: FileTop) -> str | None:
    """The separator that a first line such as `sep=;` names."""
    hint = _EXCELS_HINT.fullmatch(top.lines[0]) if top.first_row else None
    return hint[1] if hint else None


def split_as_hinted(top: FileTop) -> FileTop:
    return top.with_dialect(separator=excels_hint(top))


def split_as_header(top: FileTop) -> FileTop:
    return top.with_dialect(separator=separator_of_header(top))


def has_unquoted_tab(top: FileTop) -> bool:
    return "\t" in QUOTED_CSV_FIELD.sub("", "".join(top.rows))


def has_no_rows(top: FileTop) -> bool:
    return not _sample(top)


def has_networkx_rows(top: FileTop) -> bool:
    """NetworkX's attributes hold commas, so its rows must be told before a comma is tried."""
    return all(NETWORKX_ROW.fullmatch(line) for line in _sample(top))


def has_word_pairs(top: FileTop) -> bool:
    """Whether each row is two words, and no mark of CSV could split them all."""
    sample = _sample(top)
    return _are_word_pairs(sample) and not _mark_in_all(sample)


def split_at_spaces(top: FileTop) -> FileTop:
    log.warning("%s has no tabs, so a space is taken for its separator (see `sep=`)", top.name)
    return top.with_dialect(separator=" ")


def split_as_sniffed(top: FileTop) -> FileTop:
    """Asks Python's `csv.Sniffer`. If nothing fits, it is a tab, so that the file's rows are reported one by one."""
    sample = _sample(top)
    mark = _mark_in_all(sample)
    if mark and _are_word_pairs(sample) and not any(f"{mark} " in line for line in sample):
        log.warning("%s: its rows fit a space and %r alike, and are split at that (see `sep=`)", top.name, mark)

    # A caption may spoil the first rows, and a bad row the later ones.
    parts = (sample, sample[len(sample) // 2 :], sample[:1])
    for part in parts:
        if separator := _fitting_mark(top.name, part):
            return top.with_dialect(separator=separator)
    if any(_fits(" ", part) for part in parts):
        return split_at_spaces(top)
    return top.with_dialect(separator="\t")


def _sample(top: FileTop) -> list[str]:
    """The first few rows, with quoted text blanked, as the separators and apostrophes in titles mislead the Sniffer."""
    filled = (line for line in top.rows if line.strip(" \r\n,;"))
    return [_QUOTED_TEXT_OR_QUOTE.sub("x", line[:1000].strip()) for line in islice(filled, FEW_LINES)]


def _are_word_pairs(lines: list[str]) -> bool:
    return all(len(line.split()) == 2 for line in lines)


def _mark_in_all(lines: list[str]) -> str | None:
    """The first mark of CSV that could split each of the lines."""
    for mark in CSV_MARKS:
        if all(has_separator(mark, line) for line in lines):
            return mark
    return None


def _fitting_mark(name: str, lines: list[str]) -> str | None:
    """The one mark of CSV that fits the lines. Raises if two do."""
    fitting = [mark for mark in CSV_MARKS if _fits(mark, lines)]
    if ";" in fitting and all(_NUMBER_AFTER_SEMICOLON.search(line) for line in lines):
        return ";"  # Any commas are decimal ones.
    if len(fitting) > 1:
        raise InputError(f"{name} has no tabs, and its rows fit {fitting[0]!r} and {fitting[1]!r} alike. Give `sep=`.")
    return fitting[0] if fitting else None


def _fits(separator: str, lines: list[str]) -> bool:
    try:
        csv.Sniffer().sniff("\n".join(lines), separator)
    except csv.Error:
        return False
    return True
