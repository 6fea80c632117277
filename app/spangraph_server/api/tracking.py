"""Follow figures through documents, and align two whole documents. Nothing is saved."""

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from spangraph_server.api import points, schemas
from spangraph_server.api.context import Served, Slow
from spangraph_server.api.points import point_json, restatement_json, table_json
from spangraph_server.api.replies import Reply, span_json
from spangraph_server.api.schemas import DOCUMENT_ID, OTHER_DOCUMENT_ID, SPAN_ID
from spangraph_server.store.trackers import check_pick_count
from spangraph_server.tracking.follower import lead_of

router = APIRouter(tags=["tracking"])


class Track(schemas.Request):
    model_config = schemas.example(spans=[SPAN_ID], documents=[OTHER_DOCUMENT_ID])

    spans: list[str] = Field(description="The picks")
    documents: list[str] | None = Field(None, description="In this order. Without it, documents are in time order")
    collection: str | None = Field(None, description="Only the documents in this collection")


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


@router.post("/v1/track", response_model=points.Table)
async def track(service: Served, slow: Slow, asked: Track) -> Response:
    """A series for each pick, in the order asked, with a point for each document."""

    def follow() -> Response:
        check_pick_count(len(asked.spans), service.settings.max_picks)
        records, pending = service.follower.scope(asked.documents, asked.collection)
        leads = [lead_of(place) for place in service.catalog.places(asked.spans)]
        return Reply(table_json(service, service.follower.track(leads, records, pending)))

    return await slow.run("tracking", follow)


@router.post("/v1/align", response_model=Alignment)
async def align(service: Served, slow: Slow, asked: Align) -> Response:
    """Every figure of two documents: what matches, what is new, what is gone and what was restated."""

    def compare() -> Response:
        found = service.follower.align(asked.a, asked.b)
        return Reply(
            {
                "matches": [
                    {"span": span_json(own), "point": point_json(asked.b, point)} for own, point in found.matches
                ],
                "new": list(map(span_json, found.new)),
                "gone": list(map(span_json, found.gone)),
                "restated": list(map(restatement_json, found.restated)),
            }
        )

    return await slow.run("analysis", compare)
