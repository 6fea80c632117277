"""A document's tables, as a list to find one's way by."""

import numpy as np
from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from spangraph.layout.document import NONE, Document, Role
from spangraph_server.api.context import Served
from spangraph_server.api.replies import Json, Reply

router = APIRouter(tags=["spans"])


class Table(BaseModel):
    table: int = Field(description="As in a span's `cell`")
    page: int = Field(description="Where its first figure is")
    bbox: list[float] = Field(description="Of its first figure")
    title: str | None
    first_row: str | None = Field(description="The label of its first figure")
    figures: int


class Tables(BaseModel):
    tables: list[Table]


def outline(document: Document) -> list[Json]:
    cells = np.flatnonzero((document.role == Role.BODY) & (document.table != NONE) & document.is_number)
    numbers, starts, counts = np.unique(document.table[cells], return_index=True, return_counts=True)
    return [
        {
            "table": number,
            "page": first.page,
            "bbox": first.bbox,
            "title": first.context.title,
            "first_row": first.context.row,
            "figures": count,
        }
        for number, first, count in zip(numbers, map(document.span, cells[starts].tolist()), counts, strict=True)
    ]


@router.get("/v1/documents/{document}/tables", response_model=Tables)
def get_tables(service: Served, document: str) -> Response:
    """The tables that hold figures, in reading order."""
    return Reply({"tables": outline(service.catalog.report(document).document)})
