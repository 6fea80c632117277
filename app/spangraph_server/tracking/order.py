"""Documents in time order."""

import re
from collections.abc import Sequence
from datetime import date

from spangraph_server.store.records import Record

Moment = tuple[date, list[str | int], int]


def moment(record: Record) -> Moment:
    """By the period that a document reports on. Those that give none come last, by name, with q2 before q10."""
    end = record.period_end or (date(record.period_year, 12, 31) if record.period_year else date.max)
    parts = re.split(r"([0-9]+)", record.name.casefold())
    return end, [int(part) if i % 2 else part for i, part in enumerate(parts)], record.number


def best_to_pick_from(records: Sequence[Record]) -> list[Record]:
    """The latest first, among those of the commoner kind, annual or interim.

    A first quarter's report comes after other interim ones, since there the quarter is the year to date as well.
    """
    mostly_annual = 2 * sum(record.period_months == 12 for record in records) > len(records)

    def merit(record: Record) -> tuple[bool, bool, bool, Moment]:
        is_dated, months = bool(record.period_end or record.period_year), record.period_months
        return is_dated, (months == 12) == mostly_annual, months != 3, moment(record)

    return sorted(records, key=merit, reverse=True)
