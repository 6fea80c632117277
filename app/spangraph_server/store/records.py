"""A document's row."""

from dataclasses import dataclass
from datetime import date
from pathlib import PureWindowsPath
from typing import Any, Literal, Self

from sqlalchemy import Row

from spangraph_server.problems import Problem
from spangraph_server.text import one_line

Status = Literal["queued", "processing", "ready", "failed"]
Stage = Literal["extract", "embed"]
STAGES: tuple[Stage, ...] = ("extract", "embed")

MAX_NAME = 255
READING_SHARE = 0.7  # of a job's time, for showing progress


@dataclass(frozen=True, slots=True)
class Record:
    """`tables.documents` describes the fields."""

    number: int
    id: str
    name: str
    size: int
    pages: int
    folder: str
    created: float
    status: Status
    stage: Stage
    fingerprint: str
    attempt: int
    held: bool
    failures: int
    due: float
    pages_read: int
    error_code: str | None
    error_detail: str | None
    spans_key: str | None
    vectors_key: str | None
    edition: str | None
    span_count: int | None
    unread_pages: list[int] | None
    period_end: date | None
    period_months: int | None
    period_year: int | None

    @classmethod
    def of(cls, row: Row[Any]) -> Self:
        return cls(**row._mapping)

    @property
    def pdf_key(self) -> str:
        return pdf_key(self.folder)

    @property
    def settled(self) -> bool:
        return self.status in ("ready", "failed")

    @property
    def progress(self) -> float:
        return 1.0 if self.settled else round(READING_SHARE * self.pages_read / max(self.pages, 1), 3)

    @property
    def failure(self) -> Problem:
        return Problem(self.error_code or "unavailable", self.error_detail or "")


def pdf_key(folder: str) -> str:
    return f"{folder}/source.pdf"


def file_name(given: str) -> str:
    """An upload's name without its folders and control characters. It is only ever shown, never used as a path."""
    return one_line(PureWindowsPath(given).name)[:MAX_NAME] or "document.pdf"
