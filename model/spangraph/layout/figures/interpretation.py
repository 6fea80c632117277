"""Filling a document's value, scale, unit and period columns."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from spangraph.layout.document import NONE, Document, Edge, Kind, Role
from spangraph.layout.figures.balances import english_odds, foreign_odds
from spangraph.layout.figures.cells import gather_tables
from spangraph.layout.figures.certainty import Proposal
from spangraph.layout.figures.cover import read_calendar
from spangraph.layout.figures.fiscal import Dated
from spangraph.layout.figures.numbers import Number, read_number, settle_amounts
from spangraph.layout.figures.odds import Evidence
from spangraph.layout.figures.prose_periods import ProsePeriods
from spangraph.layout.figures.prose_units import Figure, measure_figures
from spangraph.layout.figures.shares import WHOLE, Share, deal
from spangraph.layout.figures.statements import Statements
from spangraph.layout.figures.table_periods import TablePeriods
from spangraph.layout.figures.table_units import TableUnits
from spangraph.layout.figures.texts import Texts
from spangraph.layout.figures.units import Measure
from spangraph.layout.figures.words import Language, language_of

_LEAD_REACH = 40  # lines between a list's introduction and an item of it


def interpret(document: Document, share: Share = WHOLE) -> Document:
    """Fill in each figure's value, scale, unit and period, and the document's own period."""
    return Interpretation(document, share).filled()


class Interpretation:
    """One document's figures, with what is known of the document as a whole."""

    def __init__(self, document: Document, share: Share = WHOLE) -> None:
        self._document = document
        self._texts = texts = Texts(document)
        language = language_of(texts.everything)
        self._amounts = settle_amounts(_read_numbers(document, texts.spans), language is Language.EUROPEAN)
        spans = np.fromiter(self._amounts, np.intp, len(self._amounts))
        is_inline = document.kind[spans] == Kind.FIGURE
        is_cell = ~is_inline & (document.role[spans] == Role.BODY) & (document.table[spans] != NONE)
        # A cell such as "5.41% to 5.42%" is no number, but has a period to pass on to the figures in it.
        hosts = np.unique(document.edges[spans[is_inline], Edge.HOST])
        hosts = hosts[(document.role[hosts] == Role.BODY) & (document.table[hosts] != NONE)]
        dated_tables = gather_tables(document, texts, np.union1d(spans[is_cell], hosts))
        tables = list(filter(None, ([cell for cell in cells if cell.span in self._amounts] for cells in dated_tables)))
        blocks = self._gather_blocks(spans[~is_cell].tolist())
        self._calendar = read_calendar(document, texts, tables)
        self._statements = Statements(document, texts, self._amounts, tables, blocks)

        is_mine = deal(document, share.of) == share.number
        self._dated_tables = [cells for cells in dated_tables if is_mine[cells[0].span]]
        stated_tables = zip(tables, self._statements.of_tables, strict=True)
        self._tables = [(cells, stated) for cells, stated in stated_tables if is_mine[cells[0].span]]
        self._strays = spans[~is_inline & ~is_cell & is_mine[spans]].tolist()  # numbers alone, or as a row's label
        self._quantities = {
            block: measure_figures(texts.whole(block), figures, self._statements.around(block))
            for block, figures in blocks.items()
            if is_mine[block]
        }
        odds = english_odds if language is Language.ENGLISH else foreign_odds
        self._table_periods = TablePeriods(texts, self._calendar, odds)
        self._prose_periods = ProsePeriods(texts, self._calendar, odds)

    def filled(self) -> Document:
        count = len(self._document)
        value = np.full(count, np.nan)
        value[list(self._amounts)] = [amount.value for amount in self._amounts.values()]

        measures = self._measures()
        names = {unit: unit and self._statements.unit_name(unit) for unit in {m.unit for m in measures.values()}}
        units = sorted({name for name in names.values() if name})
        index = {unit: units.index(name) if name else NONE for unit, name in names.items()}
        scale, unit = np.full(count, NONE, np.int8), np.full(count, NONE, np.int16)
        scale[list(measures)] = [measure.scale for measure in measures.values()]
        unit[list(measures)] = [index[measure.unit] for measure in measures.values()]

        periods = self._periods()
        end, (months, year) = np.full(count, NONE, np.int32), np.full((2, count), NONE, np.int16)
        if periods:
            dated = list(periods)
            end[dated], months[dated], year[dated] = zip(*periods.values(), strict=True)
        own = self._calendar.own
        return replace(
            self._document,
            value=value,
            scale=scale,
            unit=unit,
            units=units,
            end=end,
            months=months,
            year=year,
            period_end=own.end,
            period_months=own.months,
            period_year=own.year,
        )

    def balance_evidence(self) -> dict[int, Evidence]:
        """What `english_odds` is given for each figure that could be a balance or a flow."""
        evidence = {
            span: of_row + of_column
            for cells in self._dated_tables
            for span, _, _, of_row, of_column in self._table_periods.place(cells)
        }
        for block, quantities in self._quantities.items():
            for placed in self._prose_periods.place(self._texts.whole(block), quantities, self._lead(block)):
                evidence[placed.span] = placed.evidence
        return {span: found for span, found in evidence.items() if found}

    def proposals(self) -> Iterator[Proposal]:
        """The periods that are read for the figures in sentences and labels, before the doubtful ones are dropped."""
        return self._proposals(self._cell_periods())

    def _gather_blocks(self, spans: list[int]) -> dict[int, list[Figure]]:
        """The figures of each block, by its first line."""
        texts, blocks = self._texts, defaultdict(list)
        hosts, offsets = self._document.edges[spans, Edge.HOST].tolist(), self._document.offset[spans].tolist()
        for span, host, offset in zip(spans, hosts, offsets, strict=True):
            host = span if host == NONE else host
            start = texts.start(host) + offset
            blocks[texts.first_line(host)].append(
                Figure(span, start, start + len(texts.spans[span]), self._amounts[span])
            )
        return {block: sorted(figures, key=lambda figure: figure.start) for block, figures in blocks.items()}

    def _measures(self) -> dict[int, Measure]:
        measures = {quantity.span: quantity.measure for block in self._quantities.values() for quantity in block}
        for span in self._strays:
            if measures[span].scale == 0 and not self._amounts[span].mark.endswith("%"):
                measures[span] = measures[span]._replace(scale=NONE)  # its scale may be anywhere on the page
        for cells, stated in self._tables:
            measures |= TableUnits(cells, self._amounts, stated, self._statements.general).measures()
        return measures

    def _periods(self) -> dict[int, Dated]:
        cells = self._cell_periods()
        periods = {span: period for span, period in cells.items() if span in self._amounts}
        return periods | {proposal.span: proposal.established() for proposal in self._proposals(cells)}

    def _cell_periods(self) -> dict[int, Dated]:
        periods: dict[int, Dated] = {}
        for cells in self._dated_tables:
            periods.update(self._table_periods.read(cells))
        return periods

    def _proposals(self, cells: dict[int, Dated]) -> Iterator[Proposal]:
        labels = self._document.edges[:, Edge.ROW].tolist()
        rows: dict[int, list[Dated]] = defaultdict(list)  # of each cell that holds figures, or beside each such label
        for span, period in cells.items():
            if span not in self._amounts:
                rows[self._texts.first_line(span)] = [period]
            elif labels[span] in self._quantities:
                rows[labels[span]].append(period)
        for block, quantities in self._quantities.items():
            yield from self._prose_periods.read(self._texts.whole(block), quantities, self._lead(block), rows[block])

    def _lead(self, block: int) -> str:
        """The sentence that introduces a list, if the block is one of its items."""
        texts = self._texts
        line = block
        while line > max(0, block - _LEAD_REACH) and texts.whole(line).startswith(("•", "◦", "▪", "●", "- ")):
            line = texts.first_line(line - 1)
        return texts.last_sentence(line) if line != block else ""


def _read_numbers(document: Document, texts: list[str]) -> dict[int, Number]:
    """The spans that are amounts. A heading, a page number and a year outside a table's body are not."""
    roles = document.role.tolist()
    numbers = {}
    for span in np.flatnonzero(~np.isin(document.role, (Role.HEADING, Role.MARGIN))).tolist():
        number = read_number(texts[span])
        if number and not (number.is_year and roles[span] != Role.BODY):
            numbers[span] = number
    return numbers
