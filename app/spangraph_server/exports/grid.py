"""What each point shows in an export: a number in a stated scale, or words that say why it is not one."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal

from spangraph_server.client.types import Document, Point, Series, Span, Table
from spangraph_server.text import counted, one_line

SCALES = {"units": 1, "thousands": 10**3, "millions": 10**6, "billions": 10**9, "trillions": 10**12}

Link = Callable[[Span], str | None]


@dataclass(frozen=True, slots=True)
class Cell:
    point: Point
    number: Decimal | None  # in its row's scale
    text: str  # what stands in place of a number
    restated: list[str]

    @property
    def is_uncertain(self) -> bool:
        return self.point["status"] == "uncertain"

    @property
    def months(self) -> int | None:
        match = self.point["match"]
        return match["period"]["months"] if match and match["period"] else None


@dataclass(frozen=True, slots=True)
class Row:
    series: Series
    unit: str | None
    scale: int | None  # what to multiply its numbers by, or None if no document says
    cells: list[Cell]

    @property
    def name(self) -> str:
        return one_line(self.series["label"])

    @property
    def lengths(self) -> list[int | None]:
        """The period lengths that occur in it."""
        return sorted({cell.months for cell in self.cells if cell.point["match"]}, key=lambda n: (n is None, n))

    @property
    def notices(self) -> list[str]:
        query, notice = self.series["query"], self.series["notice"]
        return [notice] if notice else [f"Found by “{query['text']}”."] if query else []


@dataclass(frozen=True)
class Grid:
    title: str
    scale: int  # of amounts
    documents: list[Document]
    pending: list[Document]
    rows: list[Row]

    @classmethod
    def of(cls, table: Table, title: str, scale: int | None = None) -> Grid:
        """The scale, unless given, is the one that most amounts are printed in."""
        amounts = [span for series in table["series"] for span in _trusted(series) if _is_amount(span)]
        scale = scale or _commonest(span["scale"] for span in amounts) or 1
        names = {document["id"]: document["name"] for document in table["documents"]}
        rows = [_row(series, scale, names) for series in table["series"]]
        return cls(one_line(title), scale, table["documents"], table["pending"], rows)


def scale_name(scale: int | None) -> str:
    names = {size: name for name, size in SCALES.items()}
    return "scale unknown" if scale is None else names.get(scale, f"{scale:,}s")


def length_name(months: int | None) -> str:
    return "length unknown" if months is None else counted(months, "month") if months else "balance"


def period_name(span: Span) -> str:
    end, months = (span["period"]["end"], span["period"]["months"]) if span["period"] else (None, None)
    return length_name(months) + (f" {'at' if months == 0 else 'to'} {end}" if end else "")


def pending_name(document: Document) -> str:
    return "could not be read" if document["status"] == "failed" else "not read yet"


def unread_notes(documents: Iterable[Document]) -> list[str]:
    """An absent figure may stand on a page that could not be read."""
    return [
        f"{counted(len(unread), 'page')} of {document['name']} could not be read, the first being page {unread[0]}."
        for document in documents
        if (unread := document["unread_pages"])
    ]


def _trusted(series: Series) -> list[Span]:
    """The figures that decide a row's unit and scale. A guess does not."""
    spans = [series["span"], *(point["match"] for point in series["points"] if point["status"] == "matched")]
    return [span for span in spans if span and span["value"] is not None]


def _commonest[T](values: Iterable[T | None]) -> T | None:
    return next((value for value, _ in Counter(values).most_common() if value is not None), None)


def _is_ratio(span: Span) -> bool:
    """Per-share amounts, percentages, years and the like, which no scale applies to."""
    unit = span["unit"] or ""
    return unit.endswith("/share") or (unit.islower() and unit != "shares")


def _is_amount(span: Span) -> bool:
    return not _is_ratio(span) and (span["unit"] is not None or (span["scale"] or 1) > 1)


def _row(series: Series, scale: int, names: Mapping[str, str]) -> Row:
    spans = _trusted(series)
    ratios = [span for span in spans if _is_ratio(span)]
    amounts = [span for span in spans if _is_amount(span)]
    is_ratio = bool(ratios) and len(ratios) >= sum((span["scale"] or 1) > 1 for span in amounts)
    own: int | None
    if is_ratio:
        own, spans = 1, ratios
    elif any(span["scale"] for span in spans):
        own, spans = scale if amounts else 1, amounts
    else:
        own = None
    unit = _commonest(span["unit"] for span in spans)
    restatements = [point["restatement"] for point in series["points"] if point["restatement"]]

    def cell(point: Point) -> Cell:
        match = point["match"]
        if match is None:
            return Cell(point, None, point["status"], [])
        notes = []
        for change in restatements:
            old, new = change["original"], change["restated"]
            if old["id"] == match["id"]:
                notes.append(f"Restated to {_printed(new, old)} in {names.get(new['document'], 'a later report')}.")
            elif new["document"] == match["document"]:
                notes.append(f"Restates the {period_name(old)} from {_printed(old, new)} to {_printed(new, old)}.")
        return Cell(point, *_convert(match, unit, own, is_ratio), list(dict.fromkeys(map(one_line, notes))))

    return Row(series, unit, own, list(map(cell, series["points"])))


def _printed(span: Span, other: Span) -> str:
    return span["text"] if span["scale"] == other["scale"] else f"{span['text']} ({scale_name(span['scale'])})"


def _convert(span: Span, unit: str | None, scale: int | None, is_ratio: bool) -> tuple[Decimal | None, str]:
    """A figure as a number of a row with this unit and scale, or as text if it cannot be one."""
    text, own = one_line(span["text"]), span["scale"]
    if span["value"] is None:
        return None, text
    if unit and span["unit"] and unit.removesuffix("/share") != span["unit"].removesuffix("/share"):
        return None, f"{text} ({span['unit']}{'' if own == 1 else f', {scale_name(own)}'})"
    if _is_ratio(span) and not is_ratio:
        return None, f"{text} ({span['unit']})"
    if own == scale or (is_ratio and own is None):
        return _as_printed(span), ""
    if own is None or scale is None or is_ratio:
        return None, f"{text} ({scale_name(own)})"
    return _as_printed(span).scaleb(len(str(own)) - len(str(scale))), ""


def _as_printed(span: Span) -> Decimal:
    """With its trailing zeros, so that 2.50 keeps two decimals."""
    number = Decimal(repr(span["value"])).normalize() + 0
    digits = "".join(filter(str.isdecimal, span["text"])).lstrip("0")
    own = number.as_tuple()
    padding = len(digits) - len(own.digits)
    if number and 0 < padding < 6 and digits.endswith("0" * padding):
        return Decimal((own.sign, own.digits + (0,) * padding, int(own.exponent) - padding))
    return number
