"""The time that a file of page views covers, as its name says."""

import os
import re
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

_NAME = re.compile(
    r"page(views|counts)-(?P<year>[0-9]{4})(?P<month>[0-9]{2})(?:(?P<day>[0-9]{2})(?:-(?P<hour>[0-9]{2})0000)?)?"
    r"(?![0-9])(?:-(?P<agent>user|automated|spider))?",
    re.IGNORECASE,
)
PEOPLE = "user"


class Period(NamedTuple):
    """The views from `start` until before `end`. The `agent` is PEOPLE, or a kind of program."""

    start: datetime
    end: datetime
    agent: str

    def overlaps(self, other: "Period") -> bool:
        return self.agent == other.agent and self.start < other.end and other.start < self.end


def period_of(path: str) -> Period | None:
    """None unless Wikimedia's name for the file is in its name."""
    named = _NAME.search(os.path.basename(path))
    if not named:
        return None
    agent = (named["agent"] or PEOPLE).lower()
    try:
        first_day = datetime(int(named["year"]), int(named["month"]), int(named["day"] or 1), tzinfo=UTC)
        if named["hour"]:  # An hourly file is named by the end of its hour.
            end = first_day.replace(hour=int(named["hour"]))
            return Period(end - timedelta(hours=1), end, agent)
        if named["day"]:
            return Period(first_day, first_day + timedelta(days=1), agent)
        next_month = (first_day + timedelta(days=31)).replace(day=1)
        return Period(first_day, next_month, agent)
    except (ValueError, OverflowError):  # The digits are no date.
        return None
