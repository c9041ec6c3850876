"""Tells from the ranges of page ids in the names of a dump's parts that a part is absent."""

import re
from typing import NamedTuple

# As in enwiki-20261001-pages-articles11.xml-p5399367p6899366.bz2. Several parts can have one number.
_CLASSIC = re.compile(r"(?P<series>.*?)(?P<number>[0-9]{1,3})\.xml-p(?P<first>[0-9]+)p(?P<last>[0-9]+)")
# As in enwiki-2026-10-01-p10p1113635.xml.bz2, or -p5r1r9 for some revisions of one page.
_EXPORT = re.compile(r"(?P<series>.*)-p(?P<first>[0-9]+)(p(?P<last>[0-9]+)|r[0-9]+r[0-9]+)\.xml")

# Exports and old runs name a part by the pages that it has, so the ids of deleted pages can lie between two parts.
_FEW_IDS = 9
_MOST_IDS_BETWEEN_CLASSIC_PARTS = 1000
# A small wiki has one part, and may have deleted its first thousands of pages.
_MOST_IDS_BEFORE_A_LONE_EXPORT = 10_000
# Wikimedia cuts the pages of one part number into pieces of so many ids. The last piece has the remainder.
_FULL_PIECE = 1_500_000


class Part(NamedTuple):
    """Its page ids are `first` to `last`. The parts of one dump share a `series`. An export's have no `number`."""

    series: str
    first: int
    last: int
    number: int | None

    @property
    def width(self) -> int:
        return self.last - self.first + 1


def part_named(name: str) -> Part | None:
    """None unless the name has a range of page ids."""
    if named := _CLASSIC.match(name):
        return Part(named["series"], int(named["first"]), int(named["last"]), int(named["number"]))
    if named := _EXPORT.match(name):
        return Part(named["series"], int(named["first"]), int(named["last"] or named["first"]), None)
    return None


def absent_from(parts: list[Part]) -> str | None:
    """A sentence that says what the parts of one dump lack, if they lack anything."""
    return _absent_number(parts) or _absent_ids(parts)


def _absent_number(parts: list[Part]) -> str | None:
    """A dump that is in numbered parts has at least two numbers."""
    numbers = {part.number for part in parts if part.number is not None}
    if not numbers:
        return None
    absent = set(range(1, max(2, *numbers) + 1)) - numbers
    return f"part {min(absent)} of the dump is not among the files" if absent else None


def _absent_ids(parts: list[Part]) -> str | None:
    ordered = sorted(parts, key=lambda part: part.first)
    gaps = []
    reached = ordered[0]  # The part with the highest id so far.
    if reached.first - 1 > _ids_allowed_before(ordered):
        gaps.append(f"1 to {reached.first - 1:,}")
    for part in ordered[1:]:
        if part.first - reached.last - 1 > _ids_allowed_between(reached, part):
            gaps.append(f"{reached.last + 1:,} to {part.first - 1:,}")
        if part.last > reached.last:
            reached = part
    if reached.number is not None and reached.width == _FULL_PIECE:
        gaps.append(f"from {reached.last + 1:,} on")
    if not gaps:
        return None
    more = f", nor those of {len(gaps) - 1:,} more of the ranges" if len(gaps) > 1 else ""
    return f"no part of the dump among the files has the page ids {gaps[0]}{more}"


def _ids_allowed_before(ordered: list[Part]) -> int:
    """A wiki's first pages are its longest, so an absent first part can be several times narrower than the next."""
    if len(ordered) == 1:
        return _MOST_IDS_BEFORE_A_LONE_EXPORT
    return max(_FEW_IDS, ordered[0].width // 10)


def _ids_allowed_between(before: Part, after: Part) -> int:
    """A gap is put down to deleted pages if it is far narrower than the parts around it."""
    allowed = max(_FEW_IDS, max(before.width, after.width) // 100)
    return allowed if after.number is None else min(allowed, _MOST_IDS_BETWEEN_CLASSIC_PARTS)
