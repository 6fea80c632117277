"""The period of each figure in a table."""

import re
from collections.abc import Iterator
from functools import cache

from spangraph.layout.document import NONE
from spangraph.layout.figures.balances import DOUBT, OVERRULE
from spangraph.layout.figures.captions import Captions, Header, Reading
from spangraph.layout.figures.cells import Cell, Column, Row
from spangraph.layout.figures.dates import Named
from spangraph.layout.figures.fiscal import Calendar, Dated
from spangraph.layout.figures.odds import Evidence, Odds
from spangraph.layout.figures.roll_forwards import SCHEDULE, Line, Mark, Step, read_line, roll_forward, rolls_across
from spangraph.layout.figures.texts import Texts

_LAST_BAND = re.compile(r"thereafter|and beyond|later years")
_EVENTS = re.compile(r"(?<!to )(?<!to-)\bdate\b")  # over dates of issue or record, which date no balance
_NOTHING = Named()

# A cell's span, its period as the table gives it, whether several lengths are open to it, and the evidence of its row
# and of its column. Where there is evidence, it may yet be a balance or a flow.
Placed = tuple[int, Dated, bool, Evidence, Evidence]


class TablePeriods:
    def __init__(self, texts: Texts, calendar: Calendar, odds: Odds) -> None:
        self._texts, self._calendar, self._odds = texts, calendar, odds
        self._captions = Captions(texts, calendar)
        self._lines: dict[str, Line] = {}

    def read(self, cells: list[Cell]) -> dict[int, Dated]:
        """The period of each cell of one table, by span."""
        periods = {}
        odds_of = cache(self._odds)
        for span, dated, is_open, row_evidence, column_evidence in self.place(cells):
            if row_evidence:
                odds = odds_of(row_evidence) + odds_of(column_evidence)
                dated = dated if dated.months > 0 and odds < DOUBT else self._settle(dated, odds, is_open)
            periods[span] = dated
        return periods

    def _settle(self, dated: Dated, odds: float, is_open: bool) -> Dated:
        """A balance, a flow, or no length at all where the words and the headings pull equally."""
        if odds > (OVERRULE if dated.months > 0 else 0 if dated.months == 0 else DOUBT):
            return Dated(dated.end, 0, dated.year)
        return Dated(dated.end, NONE, dated.year) if is_open or odds > -DOUBT else self._calendar.as_flow(dated)

    def place(self, cells: list[Cell]) -> Iterator[Placed]:
        rows = {cell.row_number: cell.row for cell in cells}
        lines = {number: self._line(row.label) for number, row in rows.items()}
        if _EVENTS.search(cells[0].column.corner):
            lines = {number: Line() if line.mark is Mark.BALANCE else line for number, line in lines.items()}
        elif any(period.months and not period.is_placed for period in self._texts.periods(cells[0].column.corner)):
            # Under "Quarter ended", a row that is only a date is that quarter.
            lines |= {n: line._replace(mark=Mark.PERIOD) for n, line in lines.items() if self._is_date(rows[n].label)}
        readings = self._readings(cells, rows, lines)
        rolled = self._roll(cells, lines, readings)
        own = self._calendar.own
        labels = " ".join(row.label for row in rows.values())
        is_schedule = bool(_LAST_BAND.search(labels + " ".join({cell.column.heading for cell in cells})))
        row_evidence = _row_evidence(rows, lines, labels)
        for cell, reading in zip(cells, readings, strict=True):
            span, dated = cell.span, reading.dated
            if span in rolled:
                dated = rolled[span]
            elif (dated.year > own.year > 0 or dated.end > own.end > 0) and (is_schedule or _falls_due(cell)):
                dated = Dated(own.end, 0, dated.year)  # owed at the document's date, due in that year
            elif dated.end != NONE:
                yield span, dated, reading.is_open, row_evidence[cell.row_number], reading.evidence
                continue
            elif is_schedule and dated.year == NONE:
                dated = Dated(own.end, 0, own.year)
            yield span, dated, False, (), ()

    def _is_date(self, label: str) -> bool:
        return [(p.start, p.stop, p.periods[0].months) for p in self._texts.phrases(label)] == [(0, len(label), None)]

    def _line(self, label: str) -> Line:
        line = self._lines.get(label)
        if line is None:
            line = self._lines[label] = read_line(label, self._texts.phrases(label), self._calendar.own.end)
        return line

    def _readings(self, cells: list[Cell], rows: dict[int, Row], lines: dict[int, Line]) -> list[Reading]:
        # An opening balance is often taken for the section of the rows below it, but does not date them.
        balances = {rows[number].label for number, line in lines.items() if line.is_balance}
        keys = {
            number: (
                lines[number].named if lines[number].mark is Mark.PERIOD else _NOTHING,
                *(section if self._texts.periods(section) and section not in balances else "" for section in row[1:]),
            )
            for number, row in rows.items()
        }
        headers = self._headers(cells)
        read = cache(self._captions.read)
        return [read(headers[cell.column], cell.column, *keys[cell.row_number]) for cell in cells]

    def _headers(self, cells: list[Cell]) -> dict[Column, Header]:
        """A table's headings may be printed again further down, with another date."""
        tiers: list[dict[int, Column]] = [{}]
        for column, number in {cell.column: cell.column_number for cell in cells}.items():
            if number in tiers[-1]:
                tiers.append({})
            tiers[-1][number] = column
        headers: dict[Column, Header] = {}
        for tier in tiers:
            headers |= self._captions.headers([tier[number] for number in sorted(tier)])
        return headers

    def _roll(self, cells: list[Cell], lines: dict[int, Line], readings: list[Reading]) -> dict[int, Dated]:
        pairs = zip(cells, readings, strict=True)
        if any(line.is_balance for line in lines.values()):
            steps = [Step(c.span, c.row_number, c.column_number, lines[c.row_number], r) for c, r in pairs]
            return roll_forward(steps, self._calendar)
        headings = {c.column_number: c.column.headings[-1] for c in cells if c.column.headings}
        across = {number: self._line(headings[number]) for number in sorted(headings)}
        if rolls_across([headings[number] for number in across], list(across.values())):
            steps = [
                Step(c.span, c.column_number, c.row_number, across.get(c.column_number, Line()), r) for c, r in pairs
            ]
            return roll_forward(steps, self._calendar)
        return {}


def _falls_due(cell: Cell) -> bool:
    column = cell.column
    return bool(SCHEDULE.search(f"{column.lead} {column.corner} {column.heading} {cell.row.section} {cell.row.label}"))


def _row_evidence(rows: dict[int, Row], lines: dict[int, Line], labels: str) -> dict[int, Evidence]:
    evidence: dict[int, Evidence] = {}
    above, after = "", Mark.PLAIN
    for number, row in rows.items():
        evidence[number] = (
            ("label", row.label),
            ("section", row.section),
            ("above", above),
            ("table", labels[:400]),
            ("fact", f"after={after.name.lower()}"),
        )
        above, after = row.label, lines[number].mark if lines[number].is_balance else after
    return evidence
