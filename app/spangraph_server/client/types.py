"""What the service sends, as plain dictionaries. Dates are ISO strings. /docs on a server describes every field."""

from typing import Literal, NotRequired, TypedDict

Verdict = Literal["confirmed", "corrected", "rejected"]
Extent = Literal["cell", "row", "column", "table"]


class Period(TypedDict):
    end: str | None
    months: int | None


class Context(TypedDict):
    row: str | None
    column: str | None
    section: str | None
    title: str | None


class Span(TypedDict):
    id: str
    document: str
    page: int
    bbox: list[float]
    text: str
    kind: str
    value: float | None
    scale: int | None
    unit: str | None
    period: Period | None
    context: Context
    role: str
    cell: dict[str, int | None] | None
    embedding: NotRequired[list[float]]


class Hit(TypedDict):
    span: Span
    score: float


class Document(TypedDict):
    id: str
    name: str
    status: Literal["queued", "processing", "ready", "failed"]
    progress: float
    pages: int
    span_count: int | None
    size: int
    created: str
    period_end: str | None
    period_months: int | None
    period_year: int | None
    unread_pages: list[int]
    collections: list[str]
    error: dict[str, str] | None


class Embedded(TypedDict):
    model: str
    pages: int
    unread_pages: list[int]
    spans: list[Span]


class Alternative(TypedDict):
    span: Span
    confidence: float


class Restatement(TypedDict):
    original: Span
    restated: Span


class Point(TypedDict):
    document: str
    status: Literal["matched", "uncertain", "absent", "unavailable"]
    confidence: float
    match: Span | None
    evidence: list[str]
    alternatives: list[Alternative]
    restatement: Restatement | None
    review: Verdict | None


class Asked(TypedDict):
    text: str
    sure: bool
    others: list[str]


class Series(TypedDict):
    id: str | None
    label: str
    qualifier: str
    span: Span | None
    notice: str | None
    query: Asked | None
    points: list[Point]


class Table(TypedDict):
    documents: list[Document]
    pending: list[Document]
    series: list[Series]


class Match(TypedDict):
    span: Span
    point: Point


class Alignment(TypedDict):
    matches: list[Match]
    new: list[Span]
    gone: list[Span]
    restated: list[Restatement]


class Tracker(TypedDict):
    id: str
    name: str
    collection: str | None
    pick_count: int
    created: str


class Pick(TypedDict):
    id: str
    label: str
    qualifier: str
