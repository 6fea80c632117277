"""The shapes of replies, for the OpenAPI document. Tests hold the real replies to them."""

from datetime import date, datetime
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from spangraph_server.store.records import Status

KindName = Literal["cell", "text", "figure"]

DOCUMENT_ID = "5f0c1b7e9a2d4c6f8e3b1a70"
OTHER_DOCUMENT_ID = "c41d9e02b7a85f3e6d10c2b9"
SPAN_ID = f"{DOCUMENT_ID}-3e8a51c07d-412"


def example(**content: Any) -> ConfigDict:
    return ConfigDict(json_schema_extra={"examples": [content]})


class Request(BaseModel):
    """A misspelt field is refused, since ignoring a filter would give wrong results."""

    model_config = ConfigDict(extra="forbid")


class Problem(BaseModel):
    model_config = example(
        title="Unprocessable Entity",
        status=422,
        code="password_required",
        detail="The PDF is encrypted. Give its password.",
    )

    title: str
    status: int
    code: str = Field(description="Stable, for programs")
    detail: str = Field(description="The cause and the remedy")


class Period(BaseModel):
    end: date | None
    months: int | None = Field(description="0 for a balance at a date")


class Context(BaseModel):
    row: str | None
    column: str | None
    section: str | None
    title: str | None


class Cell(BaseModel):
    table: int = Field(description="Counts through the document")
    row: int | None = Field(description="From 0; null for a heading")
    column: int | None = Field(description="From 0; null for a label")


class Span(BaseModel):
    model_config = example(
        id=SPAN_ID,
        document=DOCUMENT_ID,
        page=4,
        bbox=[341.2, 229.0, 372.9, 240.1],
        text="$ (1,247)",
        kind="cell",
        value=-1247,
        scale=1000000,
        unit="USD",
        period={"end": "2023-04-01", "months": 3},
        context={
            "row": "Operating income (loss)",
            "column": "Three Months Ended April 1, 2023",
            "section": "International",
            "title": "Segment Information",
        },
        role="body",
        cell={"table": 2, "row": 7, "column": 0},
    )

    id: str
    document: str
    page: int = Field(description="From 1")
    bbox: list[float] = Field(description="x0, top, x1, bottom, in points from the top left of the page as shown")
    text: str
    kind: KindName
    value: float | None = Field(description="The number as printed, signed")
    scale: int | None = Field(description="What to multiply the value by")
    unit: str | None
    period: Period | None
    context: Context
    role: Literal["prose", "title", "heading", "section", "label", "body", "inline", "margin"]
    cell: Cell | None = Field(description="Its place in a table")
    embedding: list[float] | None = Field(None, description="Only where asked for; of unit length")


class Spans(BaseModel):
    spans: list[Span]


class Hit(BaseModel):
    span: Span
    score: float = Field(description="Higher is nearer")


class Hits(BaseModel):
    hits: list[Hit]


class Failure(BaseModel):
    code: str
    detail: str


class Document(BaseModel):
    model_config = example(
        id=DOCUMENT_ID,
        name="acme-2023-q1.pdf",
        status="ready",
        progress=1,
        pages=42,
        span_count=4310,
        size=812345,
        created="2024-05-02T09:30:00Z",
        period_end="2023-04-01",
        period_months=3,
        period_year=2023,
        unread_pages=[],
        collections=["acme"],
        error=None,
    )

    id: str
    name: str = Field(description="The file's name when it was first uploaded")
    status: Status
    progress: float = Field(description="From 0 to 1")
    pages: int
    span_count: int | None
    size: int = Field(description="Bytes")
    created: datetime
    period_end: date | None = Field(description="The last day of the period that the document reports on")
    period_months: int | None = Field(description="Since the fiscal year began: 12 in an annual report")
    period_year: int | None = Field(description="The year by which the document names that period")
    unread_pages: list[int] = Field(description="Pages that show something which could not be read, such as scans")
    collections: list[str]
    error: Failure | None = Field(description="Why it failed")


def binary(media_type: str, description: str) -> dict[int | str, dict[str, Any]]:
    """A route's `responses`, where it sends a file."""
    return {200: {"description": description, "content": {media_type: {"schema": {"format": "binary"}}}}}
