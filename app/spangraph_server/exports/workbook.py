"""The workbook: a sheet of figures, and a sheet that says where each came from."""

import io
from datetime import date
from functools import cache
from textwrap import wrap
from typing import Any

from xlsxwriter import Workbook

from spangraph_server.client.types import Document, Span
from spangraph_server.exports.grid import (
    Cell,
    Grid,
    Link,
    Row,
    length_name,
    pending_name,
    period_name,
    scale_name,
    unread_notes,
)
from spangraph_server.text import one_line

MOST_LINKS = 65_530  # Excel's limit for a sheet
MOST_TIP = 255
LINE_HEIGHT, MOST_LINES = 15, 8

Look = dict[str, Any]  # properties of a cell's format

GREY: Look = {"font_color": "#667085"}
BODY: Look = {"valign": "vcenter", "bottom": 1, "bottom_color": "#E4E7EC"}
HEADER: Look = {"bold": True, "font_color": "#FFFFFF", "bg_color": "#1F2A44", "text_wrap": True, "valign": "vcenter"}
LEFT: Look = {"align": "left", "indent": 1}
RIGHT: Look = {"align": "right"}
WRAP: Look = {"text_wrap": True}
LINK: Look = {"font_color": "#1849A9"}
WARNING: Look = {"font_color": "#B54708", "bold": True}
UNCERTAIN: Look = {"bg_color": "#FEDF89", "font_color": "#7A2E0E", "italic": True}
RESTATED: Look = {"bg_color": "#E3D7FE", "font_color": "#42307D"}
REVIEWED: Look = {"bg_color": "#D1FADF"}
LEGEND = (("? uncertain: a guess to check", UNCERTAIN), ("* restated", RESTATED), ("reviewed", REVIEWED))

FIGURE_COLUMNS = {"Figure": 46, "Which": 26, "Unit": 17, "Period": 23}
NOTES_WIDTH = 70
SOURCE_COLUMNS = {
    **{"Figure": 46, "Which": 26, "Document": 30, "Status": 12, "Confidence": 12, "Value": 14, "Unit": 17},
    **{"Period": 25, "As printed": 14, "Printed in": 15, "Page": 7, "Box": 30, "Printed under": 60, "Evidence": 90},
}


class Sheet:
    """Text is only ever written as text, so nothing from a PDF becomes a formula."""

    def __init__(self, book: Workbook, name: str, link: Link) -> None:
        self.sheet = book.add_worksheet(name)
        self.sheet.hide_gridlines(2)
        self.sheet.set_landscape()
        self.sheet.fit_to_pages(1, 0)
        self._format = cache(lambda look: book.add_format(dict(look)))
        self._link, self._links = link, 0

    def put(self, row: int, column: int, value: str | float, *looks: Look, source: Span | None = None) -> None:
        style = self._format(tuple(pair for look in looks for pair in look.items()))
        if source and self._links < MOST_LINKS and (url := self._link(source)):
            self._links += 1
            tip = one_line(f"Page {source['page']}: {source['text']}, {period_name(source)}")[:MOST_TIP]
            self.sheet.write_url(row, column, url if "://" in url else f"external:{url}", style, "", tip)
        if not isinstance(value, str):
            self.sheet.write_number(row, column, value, style)
        elif value:
            text = "\n".join(map(one_line, value.split("\n")))
            # XlsxWriter would pass text in this tag through as markup.
            self.sheet.write_string(row, column, f"{text} " if text.endswith("</r>") else text, style)
        else:
            self.sheet.write_blank(row, column, None, style)

    def fit(self, row: int, texts: list[tuple[str, int]]) -> None:
        """Make a row as high as some texts need in columns of these widths. Not every spreadsheet does that itself."""
        counts = (sum(len(wrap(line, width - 3)) for line in text.split("\n")) for text, width in texts)
        self.sheet.set_row(row, 3 + LINE_HEIGHT * min(max([1, *counts]), MOST_LINES))

    def head(self, row: int, widths: list[tuple[str, int]], right: range) -> None:
        for column, (name, width) in enumerate(widths):
            self.sheet.set_column(column, column, width)
            self.put(row, column, name, HEADER, RIGHT if column in right else LEFT)
        self.sheet.freeze_panes(row + 1, 1)
        self.sheet.repeat_rows(row)


def write_workbook(grid: Grid, link: Link) -> bytes:
    out = io.BytesIO()
    with Workbook(out, {"constant_memory": True}) as book:
        _write_figures(Sheet(book, "Figures", link), grid)
        _write_sources(Sheet(book, "Sources", link), grid)
    return out.getvalue()


def _write_figures(page: Sheet, grid: Grid) -> None:
    page.sheet.set_row(0, 24)
    page.put(0, 0, grid.title, {"bold": True, "font_size": 15})
    stated = f"Amounts in {scale_name(grid.scale)}. Per-share amounts, percentages and counts are as printed."
    page.put(1, 0, f"{stated} After each figure stands the length of its period. Click it to see its page.", GREY)
    for column, (name, look) in enumerate(LEGEND):
        page.put(2, column, name, look, {"font_size": 9, "align": "center"})
    top, first, documents = 4, len(FIGURE_COLUMNS), grid.documents + grid.pending
    widths = [(_heading(document), min(max(len(document["name"]) + 4, 20), 32)) for document in documents]
    page.fit(top, widths)
    page.head(top, [*FIGURE_COLUMNS.items(), *widths, ("Notes", NOTES_WIDTH)], range(first, first + len(documents)))

    for line, row in enumerate(grid.rows, top + 1):
        texts = row.name, row.series["qualifier"], _unit(row), _lengths(row)
        wrapped = [*zip(texts, FIGURE_COLUMNS.values(), strict=True), (" ".join(row.notices), NOTES_WIDTH)]
        page.fit(line, wrapped + [(cell.text, width - 6) for cell, (_, width) in zip(row.cells, widths, strict=False)])
        doubt = UNCERTAIN if row.series["notice"] else {}
        page.put(line, 0, row.name, BODY, LEFT, WRAP, doubt)
        page.put(line, 1, row.series["qualifier"], BODY, LEFT, WRAP, GREY)
        page.put(line, 2, _unit(row), BODY, LEFT, WRAP, GREY if row.scale else WARNING)
        page.put(line, 3, _lengths(row), BODY, LEFT, WRAP, WARNING if len(row.lengths) > 1 else GREY)
        decimals = _decimals(row)
        for column, cell in enumerate(row.cells, first):
            _write_point(page, line, column, cell, decimals)
        for column, document in enumerate(grid.pending, first + len(row.cells)):
            page.put(line, column, pending_name(document), BODY, RIGHT, WARNING)
        page.put(line, first + len(documents), " ".join(row.notices), BODY, LEFT, WRAP, doubt or GREY)
    for line, note in enumerate(unread_notes(grid.documents), top + len(grid.rows) + 2):
        page.put(line, 0, note, WARNING)


def _write_point(page: Sheet, line: int, column: int, cell: Cell, decimals: int) -> None:
    match, look = cell.point["match"], _look(cell)
    mark = "? " if cell.is_uncertain else "* " if cell.restated else ""
    length = "? mo" if cell.months is None else f"{cell.months} mo" if cell.months else "bal."
    if match is None:
        page.put(line, column, cell.text, BODY, RIGHT, GREY, {"italic": True}, look)
    elif cell.number is None:
        text = f"{mark}{cell.text}" + ("" if match["value"] is None else f"  {length}")
        page.put(line, column, text, BODY, RIGHT, WRAP, LINK, look, source=match)
    else:
        # The length is part of the number's format, so the cell stays a number. Padding lines the digits up.
        padding = "_0_0" if cell.months == 0 else "_0" if len(length) == 4 else ""
        digits = "#,##0" + ("." + "0" * decimals if decimals else "")
        before, after = f'"{mark}"' if mark else "", f'"  "{padding}"{length}"'
        shape = {"num_format": f"{before}{digits}{after};{before}-{digits}{after}"}
        page.put(line, column, float(cell.number), BODY, RIGHT, LINK, look, shape, source=match)
    if cell.is_uncertain or cell.restated:
        page.sheet.write_comment(line, column, _reasons(cell), {"width": 380, "height": 130, "font_size": 10})


def _write_sources(page: Sheet, grid: Grid) -> None:
    page.sheet.set_row(0, 20)
    page.head(0, list(SOURCE_COLUMNS.items()), range(4, 6))
    points = ((row, *pair) for row in grid.rows for pair in zip(grid.documents, row.cells, strict=True))
    for line, (row, document, cell) in enumerate(points, 1):
        point, match = cell.point, cell.point["match"]
        status = point["review"] or point["status"]
        for column, text in enumerate((row.name, row.series["qualifier"], document["name"], status)):
            page.put(line, column, text, LEFT, _look(cell) if column == 3 else {})
        page.put(line, 4, point["confidence"], {"num_format": "0.0%"})
        if match:
            page.put(line, 5, cell.text if cell.number is None else float(cell.number), RIGHT, _look(cell))
            for column, text in enumerate(
                (_unit(row), period_name(match), match["text"], scale_name(match["scale"])), 6
            ):
                page.put(line, column, text, LEFT)
            page.put(line, 10, match["page"], LEFT, LINK, {"underline": 1}, source=match)
            page.put(line, 11, ", ".join(f"{side:g}" for side in match["bbox"]), LEFT, GREY)
            context = match["context"]
            headings = context["title"], context["section"], context["row"], context["column"]
            page.put(line, 12, " › ".join(filter(None, headings)), LEFT)
        page.put(line, 13, _reasons(cell).replace("\n", " "), LEFT)
    page.sheet.autofilter(0, 0, len(grid.rows) * len(grid.documents), len(SOURCE_COLUMNS) - 1)


def _look(cell: Cell) -> Look:
    return UNCERTAIN if cell.is_uncertain else RESTATED if cell.restated else REVIEWED if cell.point["review"] else {}


def _reasons(cell: Cell) -> str:
    lines = list(cell.restated)
    if evidence := "; ".join(cell.point["evidence"]):
        lines.append(f"{evidence[0].upper()}{evidence[1:]}.")
    if cell.is_uncertain:
        others = (other["span"] for other in cell.point["alternatives"])
        lines += [f"Or {span['text']} on page {span['page']} ({span['context']['row'] or 'prose'})." for span in others]
    return "\n".join(one_line(line)[:1000] for line in lines)


def _heading(document: Document) -> str:
    if document["status"] != "ready":
        return one_line(document["name"])
    end = document["period_end"] and date.fromisoformat(document["period_end"])
    when = f"{end.day} {end:%b %Y}" if end else document["period_year"] or "undated"
    return f"{when}\n{one_line(document['name'])}"


def _unit(row: Row) -> str:
    return ", ".join(filter(None, (row.unit, "" if row.scale == 1 else scale_name(row.scale)))) or "as printed"


def _lengths(row: Row) -> str:
    lengths = row.lengths
    if len(lengths) < 2:
        return "".join(map(length_name, lengths))
    if all(lengths):
        return f"mixed: {', '.join(map(str, lengths))} months"
    return f"mixed: {', '.join(map(length_name, lengths))}"


def _decimals(row: Row) -> int:
    """As many as its most precise figure has."""
    exponents = (int(cell.number.as_tuple().exponent) for cell in row.cells if cell.number)
    return min(max(0, -min(exponents, default=0)), 15)
