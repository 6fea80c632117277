"""CSV and JSON."""

import csv
import io
import re
from decimal import Decimal
from typing import Any

import orjson

from spangraph_server.exports.grid import Cell, Grid, Link, Row, pending_name, period_name, scale_name, unread_notes
from spangraph_server.text import one_line

# Where a spreadsheet could start a formula: at the start of a field, even if it splits fields at semicolons.
_FORMULA = re.compile(r"""(?:^|(?<=;))(?=[\s"]*[=+\-@＝＋－＠])""")


def write_csv(grid: Grid) -> bytes:
    """A row for each pick. Each document has a column of values and, beside it, one of periods."""
    header = ["figure", "qualifier", "unit", "scale"]
    for document in grid.documents + grid.pending:
        name = _unique(document["name"], header)
        header += [name, f"{name} period"]
    lines: list[list[str | Decimal]] = [[*header, "notes"]]
    for row in grid.rows:
        line: list[str | Decimal] = [row.name, row.series["qualifier"], row.unit or "", scale_name(row.scale)]
        notes = list(row.notices)
        for document, cell in zip(grid.documents, row.cells, strict=True):
            line += [_shown(cell), period_name(match) if (match := cell.point["match"]) else ""]
            notes += [f"{document['name']}: {note}" for note in cell.restated]
            if cell.point["status"] == "absent":
                notes += unread_notes([document])
        for document in grid.pending:
            line += [pending_name(document), ""]
        lines.append([*line, " ".join(notes)])
    out = io.StringIO()
    csv.writer(out).writerows([_field(value) for value in line] for line in lines)
    return out.getvalue().encode("utf-8-sig")  # without the mark, Excel reads it in the system's code page


def _unique(name: str, taken: list[str]) -> str:
    return next(own for n in range(1, len(taken) + 2) if (own := name if n == 1 else f"{name} ({n})") not in taken)


def _shown(cell: Cell) -> str | Decimal:
    if cell.is_uncertain:
        return f"uncertain: {cell.text if cell.number is None else format(cell.number, 'f')}"
    return cell.text if cell.number is None else cell.number


def _field(value: str | Decimal) -> str:
    return _FORMULA.sub("'", one_line(value)) if isinstance(value, str) else format(value, "f")


def write_json(grid: Grid, link: Link) -> bytes:
    """The table as the service gives it, with each point's number in its series' scale."""

    def point(cell: Cell) -> dict[str, Any]:
        value = None if cell.number is None or cell.is_uncertain else float(cell.number)
        match = cell.point["match"]
        return {"value": value, "months": cell.months, "link": match and link(match), **cell.point}

    def series(row: Row) -> dict[str, Any]:
        return {**row.series, "unit": row.unit, "scale": row.scale, "points": list(map(point, row.cells))}

    facts = {"name": grid.title, "scale": grid.scale, "documents": grid.documents, "pending": grid.pending}
    return orjson.dumps(facts | {"series": list(map(series, grid.rows))}, option=orjson.OPT_APPEND_NEWLINE)
