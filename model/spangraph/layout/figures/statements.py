"""Which statement of scale and currency governs each table and each paragraph of a document."""

import re
from collections import Counter
from collections.abc import Mapping

import numpy as np

from spangraph.layout.document import NONE, Document, Kind
from spangraph.layout.figures.cells import Cell
from spangraph.layout.figures.currencies import DOLLAR, settle
from spangraph.layout.figures.numbers import Amount
from spangraph.layout.figures.prose_units import Figure
from spangraph.layout.figures.scales import SILENT, Stated, first_stated, read_statement, scale_after
from spangraph.layout.figures.texts import Texts
from spangraph.layout.figures.units import PER_SHARE

_SCALE = re.compile(r"in (?:thousands|millions|billions)\b[^.()]{0,90}")
_GENERAL = re.compile(r"(?:amounts|dollars|figures|values|tabular|tables|\$)[^.()]{0,60}$")
_ANY_SCALE = re.compile(r"(?<!\d )\b(?:thousands|mill?(?:ion|on|h|ia)|billions|lakh|crore)|'000|[千万億]")
_SHORT_LINE = 80  # characters
_FOOTNOTE = re.compile(r"\(\w{1,2}\)|[ *]|\d [a-z]")  # a raised mark is folded into a space


class Statements:
    def __init__(
        self,
        document: Document,
        texts: Texts,
        amounts: Mapping[int, Amount],
        tables: list[list[Cell]],
        blocks: Mapping[int, list[Figure]],
    ) -> None:
        self._document, self._texts = document, texts
        own = [_own_statement(cells) for cells in tables]
        pages = [int(document.page[cells[0].span]) for cells in tables]
        stating = {page for page, stated in zip(pages, own, strict=True) if stated[:2] != (None, None)}
        of_pages = {page: self._of_page(page) for page in set(pages) - stating}
        self.of_tables = [
            first_stated([stated, of_pages.get(page, SILENT)]) for page, stated in zip(pages, own, strict=True)
        ]
        self._currencies = Counter(stated.currency for stated in self.of_tables if stated.currency)
        signed = sum(any(amounts[cell.span].mark == DOLLAR for cell in cells) for cells in tables)
        self.general = self._general(DOLLAR if 2 * signed > len(tables) else None)
        self._by_table = {
            int(document.table[cells[0].span]): first_stated([stated, self.general])
            for cells, stated in zip(tables, self.of_tables, strict=True)
        }
        self._of_prose = self.general._replace(only_money=True) if self._omits_scale_words(blocks) else SILENT

    def _of_page(self, page: int) -> Stated:
        """A slide or a statement may give its scale once, on a short line anywhere on the page."""
        document = self._document
        spans = document.on_page(page)
        is_free = (document.table[spans.start : spans.stop] == NONE) & (
            document.kind[spans.start : spans.stop] != Kind.FIGURE
        )
        lines = (self._texts.whole(spans[i]) for i in np.flatnonzero(is_free).tolist())
        found = {read_statement(line) for line in lines if len(line) < _SHORT_LINE} - {SILENT}
        is_agreed = len({other.money for other in found}) == 1 and all(other.money for other in found)
        return min(found, key=str) if is_agreed else SILENT

    def _general(self, sign: str | None) -> Stated:
        """The scale of a table that states none: what the rest of the document keeps to, or declares for all."""
        scales = Counter(stated.money for stated in self.of_tables if stated.money)
        currency = sign or max(self._currencies, key=self._currencies.__getitem__, default=None)
        for scale, count in scales.most_common(1):
            if count >= 0.8 * scales.total():
                return Stated(scale, None, currency)
        if declared := self._declared():
            return Stated(declared.money, None, currency or declared.currency)
        return Stated(None if scales or _ANY_SCALE.search(self._texts.everything) else 0, None, currency)

    def _declared(self) -> Stated | None:
        """A sentence such as "All amounts are in millions of dollars unless otherwise stated"."""
        text = self._texts.everything
        for found in _SCALE.finditer(text):
            subject = _GENERAL.search(text, max(0, found.start() - 70), found.start())
            if subject or "otherwise" in found[0]:
                stated = read_statement(text[(subject or found).start() : found.end()])
                if stated.money:
                    return stated
        return None

    def _omits_scale_words(self, blocks: Mapping[int, list[Figure]]) -> bool:
        """Whether sentences write "$1,234" and leave the "million" to a general statement."""
        worded = Counter(
            scale_after(self._texts.whole(block), figure.stop, True) is not None
            for block, figures in blocks.items()
            if self._document.table[block] == NONE
            for figure in figures
            if figure.amount.mark not in ("", "%") and figure.amount.decimals < 2
        )
        return worded[False] > max(10, worded[True]) and self._declared() is not None

    def around(self, block: int) -> Stated:
        """A label keeps to its table's scale, and so does a footnote on the same page that has no scale words."""
        document, text = self._document, self._texts.whole(block)
        table = int(document.table[block])
        if table == NONE and _FOOTNOTE.match(text) and "illion" not in text:
            above = document.table[document.on_page(int(document.page[block])).start : block]
            table = int(above.max(initial=NONE))
        return self._by_table.get(table, self._of_prose)

    def unit_name(self, unit: str) -> str | None:
        """Turn a sign such as "$" into the currency that this document means by it."""
        name = settle(unit.removesuffix(PER_SHARE), self._currencies, self._texts.everything)
        return name + PER_SHARE if name and unit.endswith(PER_SHARE) else name


def _own_statement(cells: list[Cell]) -> Stated:
    """What a table says of all its figures, wherever it says it."""
    column, row = cells[0].column, cells[0].row
    stated = first_stated(
        [read_statement(text) for text in (column.corner, column.subtitle, column.lead, column.title)]
    )
    if stated.money is not None and stated.currency:
        return stated
    headings = {read_statement(heading) for heading in {cell.column.heading for cell in cells}} - {SILENT}
    farther = (column.caption, column.parent_title, row.parent_section, row.section) if stated.money is None else ()
    return first_stated([stated, *(headings if len(headings) == 1 else ()), *map(read_statement, farther)])
