"""Documents in time order."""

import re
from datetime import date

from spangraph_server.store.records import Record

Moment = tuple[date, list[str | int], int]


def moment(record: Record) -> Moment:
    """By the period that a document reports on. Those that give none come last, by name, with q2 before q10."""
    end = record.period_end or (date(record.period_year, 12, 31) if record.period_year else date.max)
    parts = re.split(r"([0-9]+)", record.name.casefold())
    return end, [int(part) if i % 2 else part for i, part in enumerate(parts)], record.number
