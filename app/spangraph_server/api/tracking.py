"""Follow figures through documents, and align two whole documents. Nothing is saved."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field, field_validator

from spangraph.matching.search import Query
from spangraph_server.api import points, schemas
from spangraph_server.api.context import Served, Slow
from spangraph_server.api.points import alignment_json, table_json
from spangraph_server.api.replies import Reply
from spangraph_server.api.schemas import DOCUMENT_ID, OTHER_DOCUMENT_ID, SPAN_ID
from spangraph_server.api.search import Words
from spangraph_server.service import Service
from spangraph_server.store import ids
from spangraph_server.store.anchors import Anchor
from spangraph_server.store.records import Record
from spangraph_server.store.trackers import Pick, Review, Verdict, check_pick_count
from spangraph_server.text import one_line
from spangraph_server.tracking.follower import WEAK, lead_of, lead_of_words
from spangraph_server.tracking.order import best_to_pick_from, moment
from spangraph_server.tracking.queries import find
from spangraph_server.tracking.series import Lead

router = APIRouter(tags=["tracking"])

SOURCES = 8  # documents in which words are looked for

Short = Annotated[str, Field(max_length=4000)]
Side = Annotated[float, Field(ge=-1e6, le=1e6)]


class Anchored(schemas.Request):
    document: Annotated[str, Field(pattern=f"^{ids.DOCUMENT_ID.pattern}$")]
    name: Short = Field("", description="Of the file, to say which one is missing")
    page: Annotated[int, Field(ge=1, le=1_000_000)]
    bbox: tuple[Side, Side, Side, Side]
    text: Short = Field(description="A figure must still have these digits")
    is_number: bool = True

    @field_validator("bbox")
    @classmethod
    def _in_order(cls, box: tuple[float, ...]) -> tuple[float, ...]:
        if box[0] > box[2] or box[1] > box[3]:
            raise ValueError("give x0, top, x1, bottom, measured from the top left of the page")
        return box

    @property
    def anchor(self) -> Anchor:
        return Anchor(
            self.document,
            one_line(self.name) or self.document,
            self.page,
            self.bbox,
            one_line(self.text),
            self.is_number,
        )


class Reviewed(schemas.Request):
    verdict: Verdict
    anchor: Anchored | None = None


class Placed(schemas.Request):
    """A pick of an exported tracker."""

    label: Short
    qualifier: Short = ""
    anchor: Anchored
    reviews: dict[str, Reviewed] = Field({}, description="By document")
    doubt: Short | None = Field(None, description="Why the pick may be the wrong one. Then no point is `matched`")

    @property
    def pick(self) -> Pick:
        reviews = {
            key: Review(one.verdict, one.anchor.anchor if one.anchor else None) for key, one in self.reviews.items()
        }
        return Pick(one_line(self.label), one_line(self.qualifier), self.anchor.anchor, reviews)


class Track(schemas.Request):
    """The series are those of `spans`, then `places`, then `texts`."""

    model_config = schemas.example(spans=[SPAN_ID], documents=[OTHER_DOCUMENT_ID])

    spans: list[str] = Field([], description="Picks by their ids")
    places: list[Placed] = Field([], description="Picks by their places on a page")
    texts: list[Words] = Field([], description="Picks in words")
    source: str | None = Field(None, description="The document to look for `texts` in. Without it, recent ones")
    documents: list[str] | None = Field(None, description="In this order. Without it, documents are in time order")
    collection: str | None = Field(None, description="Only the documents in this collection")
    in_time_order: bool = Field(False, description="Sort `documents` too")


class Align(schemas.Request):
    model_config = schemas.example(a=DOCUMENT_ID, b=OTHER_DOCUMENT_ID)

    a: str = Field(description="A document's id")
    b: str


class Match(BaseModel):
    span: schemas.Span = Field(description="In `a`")
    point: points.Point = Field(description="In `b`; matched or uncertain")


class Alignment(BaseModel):
    matches: list[Match]
    new: list[schemas.Span] = Field(description="Figures that only `b` has")
    gone: list[schemas.Span] = Field(description="Figures that only `a` has")
    restated: list[points.Restatement]


def _leads_of_places(service: Service, places: list[Placed]) -> list[Lead]:
    leads = service.trackers.leads([place.pick for place in places]) if places else []
    return [
        replace(lead, id=None, notice=lead.notice or doubt, doubt=doubt and WEAK)
        for lead, doubt in zip(leads, (place.doubt and one_line(place.doubt) for place in places), strict=True)
    ]


def _leads_of_texts(service: Service, texts: list[str], sources: list[Record]) -> list[Lead]:
    if not texts:
        return []
    reports = [service.catalog.open(record) for record in best_to_pick_from(sources)[:SOURCES]]
    vectors = service.pipeline.embedder.embed_texts(texts)
    return [lead_of_words(find(text, Query.of_text(text, v), reports)) for text, v in zip(texts, vectors, strict=True)]


@router.post("/v1/track", response_model=points.Table)
async def track(service: Served, slow: Slow, asked: Track) -> Response:
    """A series for each pick, in the order asked, with a point for each document."""

    def follow() -> Response:
        count = len(asked.spans) + len(asked.places) + len(asked.texts)
        check_pick_count(count, service.settings.max_picks)
        records, pending = service.follower.scope(asked.documents, asked.collection)
        service.follower.check_size(len(records), count)
        leads = [lead_of(place) for place in service.catalog.places(asked.spans)]
        leads += _leads_of_places(service, asked.places)
        leads += _leads_of_texts(
            service, asked.texts, [service.catalog.record(asked.source)] if asked.source else records
        )
        records = sorted(records, key=moment) if asked.in_time_order else records
        return Reply(table_json(service, service.follower.track(leads, records, pending)))

    return await slow.run("tracking", follow)


@router.post("/v1/align", response_model=Alignment)
async def align(service: Served, slow: Slow, asked: Align) -> Response:
    """Every figure of two documents: what matches, what is new, what is gone and what was restated."""
    return await slow.run("alignment", lambda: Reply(alignment_json(service.follower.align(asked.a, asked.b), asked.b)))
