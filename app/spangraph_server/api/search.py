"""Search by span, words or vector, and analogies."""

from typing import Annotated, Self

import numpy as np
from anyio import to_thread
from fastapi import APIRouter, Response
from pydantic import ConfigDict, Field, StringConstraints, model_validator

from spangraph.matching.search import Query
from spangraph_server.api import schemas
from spangraph_server.api.context import Served, Slow
from spangraph_server.api.replies import hits_reply
from spangraph_server.api.schemas import DOCUMENT_ID, OTHER_DOCUMENT_ID, SPAN_ID
from spangraph_server.searcher import Filters

router = APIRouter(tags=["search"])

MAX_TEXT = 2000
Count = Annotated[int, Field(ge=1, lt=2**31)]
Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_TEXT)]


class Filtered(schemas.Request):
    documents: list[str] | None = Field(None, description="Only these. An empty list finds nothing")
    collection: str | None = Field(None, description="Only the documents in this collection")
    pages: list[Count] | None = Field(None, description="Only these pages of each document")
    kinds: list[schemas.KindName] | None = Field(None, description="Only spans of these kinds")
    k: Count = Field(10, description="How many hits")
    per_document: Count | None = Field(None, description="At most this many hits from each document")

    @property
    def filters(self) -> Filters:
        return Filters(**{name: getattr(self, name) for name in Filtered.model_fields})


class Search(Filtered):
    """Give exactly one of `span`, `text` and `vector`."""

    model_config = ConfigDict(
        json_schema_extra={
            "examples": [
                {"text": "capex 2023", "kinds": ["cell"], "per_document": 1},
                {"span": SPAN_ID, "documents": [OTHER_DOCUMENT_ID], "k": 3},
            ]
        }
    )

    span: str | None = Field(None, description="Without `documents`, every other document is searched")
    text: Words | None = Field(None, description="A figure's name, with its period if need be")
    vector: list[float] | None = Field(None, description="An embedding from this server's model")

    @model_validator(mode="after")
    def _one_query(self) -> Self:
        if sum(query is not None for query in (self.span, self.text, self.vector)) != 1:
            raise ValueError("give exactly one of span, text and vector")
        return self


class Analogy(Filtered):
    model_config = schemas.example(a=SPAN_ID, b=f"{SPAN_ID[:-1]}3", c=f"{SPAN_ID[:-1]}7", documents=[DOCUMENT_ID], k=1)

    a: str
    b: str
    c: str


@router.post("/v1/search", response_model=schemas.Hits)
async def search(service: Served, slow: Slow, asked: Search) -> Response:
    """The nearest spans, best first. Never the query's own span, or the line that holds it."""

    def find() -> Response:
        skip = None
        if asked.span is not None:
            place = service.catalog.place(asked.span)
            query, skip = Query.of_span(place), place.report.id
        elif asked.text is not None:
            query = service.text_query(asked.text)
        else:
            query = service.vector_query(np.array(asked.vector))
        return hits_reply(service.searcher.search(query, asked.filters, skip=skip))

    return await (slow.run("queries", find) if asked.text else to_thread.run_sync(find))


@router.post("/v1/analogy", response_model=schemas.Hits)
def analogy(service: Served, asked: Analogy) -> Response:
    """As `a` is to `b`, so `c` is to the hits: the spans nearest to `b - a + c`, without those three."""
    query = Query.of_analogy(*service.catalog.places([asked.a, asked.b, asked.c]))
    return hits_reply(service.searcher.search(query, asked.filters))
