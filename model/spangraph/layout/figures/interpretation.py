"""Filling a document's value, scale, unit and period columns."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from spangraph.layout.document import NONE, Document, Edge, Kind, Role
from spangraph.layout.figures.balances import Evidence
from spangraph.layout.figures.cells import Cell, gather_tables
from spangraph.layout.figures.cover import read_calendar
from spangraph.layout.figures.currencies import DOLLAR, settle
from spangraph.layout.figures.fiscal import Dated
from spangraph.layout.figures.numbers import Number, read_number, uses_decimal_comma
from spangraph.layout.figures.prose import Figure, ProsePeriods, Quantity, measure_figures
from spangraph.layout.figures.scales import Stated, read_statement, scale_after
from spangraph.layout.figures.table_periods import TablePeriods
from spangraph.layout.figures.table_units import PER_SHARE, Measure, TableUnits, first_stated, table_statement
from spangraph.layout.figures.texts import Texts
from spangraph.layout.figures.words import folded

_GENERAL = re.compile(
    r"(?:amounts|dollars|figures|values|tabular|tables)[^.()]{0,60}? in (?:thousands|millions|billions)[^.()]{0,90}"
    r"|\(in (?:thousands|millions|billions)[^.()]{0,60}otherwise[^.()]{0,20}"
)


class Interpretation:
    """One document's figures, with what is known of the document as a whole."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.texts = Texts(document)
        self.numbers = _read_numbers(document, self.texts.spans)
        spans = np.fromiter(self.numbers, np.intp, len(self.numbers))
        is_inline = document.kind[spans] == Kind.FIGURE
        is_cell = ~is_inline & (document.role[spans] == Role.BODY) & (document.table[spans] != NONE)
        self.tables = gather_tables(document, self.texts, spans[is_cell].tolist())
        self.blocks = self._gather_blocks(spans[is_inline].tolist())
        self.calendar = read_calendar(document, self.texts, self.tables)
        self.table_periods = TablePeriods(self.texts, self.calendar)
        self.prose_periods = ProsePeriods(self.texts, self.calendar)
        self._everything = folded(" ".join(self.texts.spans))
        self._statements = [table_statement(cells) for cells in self.tables]
        self._general = self._general_statement()

    def _gather_blocks(self, spans: list[int]) -> dict[int, list[Figure]]:
        """The inline figures of each block, by its first line."""
        blocks: dict[int, list[Figure]] = {}
        hosts, offsets = self.document.edges[spans, Edge.HOST].tolist(), self.document.offset[spans].tolist()
        for span, host, offset in zip(spans, hosts, offsets, strict=True):
            start = self.texts.start(host) + offset
            figure = Figure(span, start, start + len(self.texts.spans[span]), self.numbers[span])
            blocks.setdefault(self.texts.first_line(host), []).append(figure)
        return {block: sorted(figures, key=lambda figure: figure.start) for block, figures in blocks.items()}

    def _general_statement(self) -> Stated:
        """The scale of a table that states none: what the rest of the document keeps to."""
        scales = Counter(stated.money for stated in self._statements if stated.money)
        currencies = Counter(stated.currency for stated in self._statements if stated.currency)
        signed = sum(any(self.numbers[cell.span].mark == DOLLAR for cell in cells) for cells in self.tables)
        currencies[DOLLAR] += signed if 2 * signed > len(self.tables) else 0
        currencies = +currencies
        currency = currencies.most_common(1)[0][0] if currencies else None
        if scales:
            scale, count = scales.most_common(1)[0]
            if count >= 0.8 * scales.total():
                return Stated(scale, None, currency)
        for found in _GENERAL.finditer(self._everything):
            if (stated := read_statement(found[0])).money:
                return stated
        return Stated(None if scales else 0, None, currency)

    def _unstated_scale(self) -> int:
        """The scale of "$1,234" in a sentence: the document's, if its sentences go without scale words."""
        worded = Counter(
            scale_after(self.texts.whole(block), figure.stop) is not None
            for block, figures in self.blocks.items()
            for figure in figures
            if figure.number.mark not in ("", "%") and figure.number.decimals < 2
        )
        is_general = worded[False] > max(10, worded[True]) and _GENERAL.search(self._everything)
        return self._general.money or 0 if is_general else 0

    def quantities(self) -> dict[int, list[Quantity]]:
        unstated = self._unstated_scale()
        in_tables = {
            int(self.document.table[cells[0].span]): first_stated([stated, self._general]).money
            for cells, stated in zip(self.tables, self._statements, strict=True)
        }
        quantities = {}
        for block, figures in self.blocks.items():
            scale = in_tables.get(int(self.document.table[block]))
            quantities[block] = measure_figures(self.texts.whole(block), figures, unstated if scale is None else scale)
        return quantities

    def balance_evidence(self) -> dict[int, Evidence]:
        """What `balance_odds` is given for each figure that could be a balance or a flow."""
        evidence = {
            placed.span: placed.row_evidence + placed.column_evidence
            for cells in self.tables
            for placed in self.table_periods.place(cells)
        }
        for block, quantities in self.quantities().items():
            for span, _, found in self.prose_periods.place(self.texts.whole(block), quantities):
                evidence[span] = found
        return {span: found for span, found in evidence.items() if found}

    def filled(self) -> Document:
        measures: dict[int, Measure] = {}
        periods: dict[int, Dated] = {}
        for cells, stated in zip(self.tables, self._statements, strict=True):
            measures |= TableUnits(cells, self.numbers, stated, self._general).measures()
            periods.update(self.table_periods.read(cells))
        for block, quantities in self.quantities().items():
            measures.update((quantity.span, quantity.measure) for quantity in quantities)
            periods.update(self.prose_periods.read(self.texts.whole(block), quantities))

        count = len(self.document)
        decimal_comma = uses_decimal_comma(self.numbers.values())
        value = np.full(count, np.nan)
        value[list(self.numbers)] = [number.value(decimal_comma) for number in self.numbers.values()]
        names = self._unit_names({measure.unit for measure in measures.values()})
        units = sorted({name for name in names.values() if name})
        index = {unit: units.index(name) if name else NONE for unit, name in names.items()}
        scale, unit = np.full(count, NONE, np.int8), np.full(count, NONE, np.int16)
        scale[list(measures)] = [measure.scale for measure in measures.values()]
        unit[list(measures)] = [index[measure.unit] for measure in measures.values()]
        dated = np.full((count, 3), NONE, np.int32)
        dated[list(periods)] = np.array(list(periods.values()), np.int32).reshape(-1, 3)
        own = self.calendar.own
        return replace(
            self.document,
            value=value,
            scale=scale,
            unit=unit,
            units=units,
            end=dated[:, 0].copy(),
            months=dated[:, 1].astype(np.int16),
            year=dated[:, 2].astype(np.int16),
            period_end=own.end,
            period_months=own.months,
            period_year=own.year,
        )

    def _unit_names(self, units: set[str | None]) -> dict[str | None, str | None]:
        """Turn signs such as "$" into the currencies that this document means by them."""
        stated = Counter(stated.currency for stated in self._statements if stated.currency)
        names: dict[str | None, str | None] = {None: None}
        for unit in units:
            if unit:
                name = settle(unit.removesuffix(PER_SHARE), stated, self._everything)
                names[unit] = name + PER_SHARE if name and unit.endswith(PER_SHARE) else name
        return names


def _read_numbers(document: Document, texts: list[str]) -> dict[int, Number]:
    """The spans that are amounts. A heading, a page number and a year outside a table's body are not."""
    roles = document.role.tolist()
    numbers = {}
    for span in np.flatnonzero(~np.isin(document.role, (Role.HEADING, Role.MARGIN))).tolist():
        number = read_number(texts[span])
        if number and not (number.is_year and roles[span] != Role.BODY):
            numbers[span] = number
    return numbers


def interpret(document: Document) -> Document:
    """Fill in each figure's value, scale, unit and period, and the document's own period."""
    return Interpretation(document).filled()
