"""Spans as the layout rules handle them while one page is being read."""

import re
from collections.abc import Iterable
from enum import IntEnum
from functools import lru_cache
from operator import attrgetter

from spangraph.layout.document import NONE, Role
from spangraph.layout.figures import is_figure, is_year, names_date
from spangraph.layout.spans import PageSpans


class Sort(IntEnum):
    """What a span's text is, before its place on the page is known."""

    WORDS = 0
    NUMBER = 1
    YEAR = 2  # four digits that could be either a heading or an amount
    BLANK = 3  # stands in a figure's place: "N/A", "*", ">100", "1.5 to 2.5"
    MARK = 4  # a detached sign, a bullet or a footnote mark


WORDS, NUMBER, YEAR, BLANK, MARK = Sort

_BLANK = re.compile(r"\(?(?:n[./]?[ams]\.?|n/m|\*+|[-–—]+)\)? ?%?", re.I)
_MARK = re.compile(r"[\W_]{1,3}|(?:⁽\w+⁾)+|(?:\([a-z]\),? ?)+|[A-Z]{1,2}\$|Rs\.?")
_RAISED = re.compile(r"(?: ?(?:⁽[^⁾]{1,9}⁾|[⁰¹²³⁴-⁹]),?)+$")
_YEAR_MARK = re.compile(r"(?: ?(?:\*+|\(\w\)))*")
_DATE = re.compile(r"\b\d\d?([./-])\d\d?\1\d\d(?:\d\d)?\b|\b(?:19|20)\d\d ?[-–/] ?\d\d|\d/(?:19|20)\d\d\b")
_THOUSANDS = re.compile(r"\(?\D{0,4}000\)?")
_FIGURES = re.compile(r"[^\w'’‘]*\d(?:[\W\d]|to|\([a-z]\)|[MmBb](?:illion|n)?|K|bps|(?<=\.\d )years)*(?<!,)")


@lru_cache(maxsize=1 << 12)
def _sort_of(text: str) -> Sort:
    if is_year(text[:4]) and _YEAR_MARK.fullmatch(text, 4):
        return YEAR
    if _DATE.search(text):
        return WORDS
    if is_figure(text):
        return WORDS if _THOUSANDS.fullmatch(text) else NUMBER
    if _BLANK.fullmatch(text) or (_FIGURES.fullmatch(text) and not names_date(text)):
        return BLANK
    return MARK if _MARK.fullmatch(text) else WORDS


class Piece:
    """One span, with the verdicts that the rules have reached about it so far."""

    __slots__ = (
        "block", "bold", "bottom", "column", "index", "role", "row", "size", "sort", "source", "table", "text", "top",
        "x0", "x1", "y",
    )  # fmt: skip

    def __init__(self, source: int, text: str, box: list[float], size: float, bold: bool) -> None:
        self.source = source  # its number in the `PageSpans`
        if text[-1] in "⁾⁰¹²³⁴⁵⁶⁷⁸⁹":
            text = _RAISED.sub("", text) or text
        self.text = text  # without its footnote mark
        self.x0, self.top, self.x1, self.bottom = box
        self.y = (self.top + self.bottom) / 2
        self.size = size or 1.0
        self.bold = bold
        self.sort = WORDS if len(text) > 31 or (len(text) > 3 and text[:4].isalpha()) else _sort_of(text)
        self.index = self.block = NONE  # numbers in reading order
        self.role = Role.PROSE
        self.table = self.row = self.column = NONE

    def __repr__(self) -> str:
        return f"Piece({self.text!r})"

    @property
    def x(self) -> float:
        return (self.x0 + self.x1) / 2

    def overlaps(self, other: Piece) -> bool:
        """Whether one stands at least partly over the other."""
        return self.x0 < other.x1 and other.x0 < self.x1


Line = list[Piece]  # from the left


def pieces_of(spans: PageSpans) -> list[Piece]:
    columns = spans.text, spans.box.tolist(), spans.size.tolist(), spans.bold.tolist()
    return list(map(Piece, range(len(spans)), *columns, strict=True))


def lines_of(pieces: Iterable[Piece]) -> list[Line]:
    """Pieces that stand side by side, from the top. A figure set a little off its row still joins it."""
    lines: list[Line] = []
    reach = float("-inf")
    for piece in sorted(pieces, key=attrgetter("y")):
        if piece.y < reach:
            lines[-1].append(piece)
        else:
            lines.append([piece])
            reach = piece.y + 0.42 * piece.size
    for line in lines:
        if len(line) > 1:
            line.sort(key=attrgetter("x0"))
    return lines


def step(upper: Piece, lower: Piece) -> float:
    """How far one piece lies below another, in font sizes. The lines of a paragraph are about 1.2 apart."""
    return (lower.y - upper.y) / max(upper.size, lower.size)


def join(pieces: Iterable[Piece], role: Role) -> int:
    """Make the pieces one block, and give its number."""
    members = list(pieces)
    block = min((piece.index for piece in members), default=NONE)
    for piece in members:
        piece.block, piece.role = block, role
    return block
