"""Splits lines of tab-separated text into their two fields."""

from wikigraph.columns.strings import Spans
from wikigraph.native.arrays import Bytes, Ints
from wikigraph.native.jit import helper, kernel
from wikigraph.native.simd import ONE, WIDTH, count_set, first_set, is_any, mask_any, mask_first, unsigned
from wikigraph.native.spans import trimmed


@kernel
def count_lines(data: Bytes, size: int) -> int:
    count = 0
    for base in range(0, size, WIDTH):
        count += count_set(mask_any(data, base, "\n") & mask_first(size - base))
    return count


@helper
def _is_blank(data: Bytes, start: int, end: int) -> bool:
    start, end = trimmed(data, start, end)
    return start == end


@kernel
def split_rows(size: int, left: Spans, right: Spans, bad_lines: Ints) -> tuple[int, int]:
    """Write the spans of each good row's two fields, which lie in the same text, and where each bad line starts.

    A good row has two fields that are not empty, and after them only tabs and its line end. Blank lines
    are neither good nor bad. Returns the two counts; bad lines past the end of `bad_lines` are only
    counted. The text must end with a newline, and the spans must have a place for each.
    """
    data = left.data
    rows = bad = line = 0
    tab = second_tab = -1
    for base in range(0, size, WIDTH):
        newlines = mask_any(data, base, "\n")
        marks = (newlines | mask_any(data, base, "\t")) & mask_first(size - base)
        while marks:
            k = first_set(marks)
            marks &= marks - ONE
            at = base + k
            if not newlines >> unsigned(k) & ONE:
                if tab < 0:
                    tab = at
                elif second_tab < 0:
                    second_tab = at
                continue
            end = at if second_tab < 0 else second_tab
            while end > line and is_any(data[unsigned(end - 1)], "\r"):
                end -= 1
            if data[unsigned(line)] > 0x20 or not _is_blank(data, line, at):
                if line < tab < end - 1 and (second_tab < 0 or _is_blank(data, second_tab, at)):
                    left.starts[unsigned(rows)], left.ends[unsigned(rows)] = line, tab
                    right.starts[unsigned(rows)], right.ends[unsigned(rows)] = tab + 1, end
                    rows += 1
                else:
                    if bad < len(bad_lines):
                        bad_lines[bad] = line
                    bad += 1
            line = at + 1
            tab = second_tab = -1
    return rows, bad
