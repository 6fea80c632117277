"""Saved trackers, their picks, and reviews of their points."""

from datetime import UTC, datetime

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from spangraph_server.api import points, schemas
from spangraph_server.api.context import Served, Slow
from spangraph_server.api.points import series_json, table_json
from spangraph_server.api.replies import Json, Reply, span_json
from spangraph_server.api.schemas import SPAN_ID
from spangraph_server.service import Service
from spangraph_server.store.trackers import Pick, Tracker, Verdict
from spangraph_server.tracking.extents import Reach
from spangraph_server.tracking.naming import typed_name

router = APIRouter(tags=["trackers"], prefix="/v1/trackers")

COLLECTION = "The collection that it follows. Null: every document"


class NewPicks(schemas.Request):
    model_config = schemas.example(spans=[SPAN_ID], extent="row")

    spans: list[str]
    extent: Reach = Field("cell", description="Pick every figure of each span's row, column or table")


class NewTracker(NewPicks):
    model_config = schemas.example(name="Acme quarterly", collection="acme", spans=[SPAN_ID])

    name: str
    collection: str | None = Field(None, description=COLLECTION)
    spans: list[str] = Field([], description="Its first picks")


class Changes(schemas.Request):
    """What is left out stays as it is."""

    model_config = schemas.example(name="Acme segments")

    name: str = ""
    collection: str | None = Field(None, description=COLLECTION)


class Label(schemas.Request):
    label: str = Field(examples=["Revenue"])


class Review(schemas.Request):
    model_config = schemas.example(review="corrected", span=SPAN_ID)

    review: Verdict = Field(description="`rejected` says that the document does not have the figure")
    span: str | None = Field(None, description="The figure meant. A correction needs it; otherwise it is the match")


class SavedReview(BaseModel):
    document: str
    review: Verdict | None = Field(description="Null only for the pick's own point, which needs none")
    match: schemas.Span | None = Field(description="The figure that the point now shows")


class Summary(BaseModel):
    id: str
    name: str
    collection: str | None = Field(description=COLLECTION)
    pick_count: int
    created: datetime


class Summaries(BaseModel):
    trackers: list[Summary]


class Whole(points.Table, Summary):
    pass


class SavedPick(BaseModel):
    id: str
    label: str
    qualifier: str


class Picks(BaseModel):
    picks: list[SavedPick]


class Added(Picks):
    added: int = Field(description="Picks that the tracker had already are left out")


def summary_json(tracker: Tracker) -> Json:
    facts = {name: getattr(tracker, name) for name in Summary.model_fields}
    return facts | {"created": datetime.fromtimestamp(int(tracker.created), UTC)}


def tracker_json(service: Service, tracker: str) -> Json:
    found = service.trackers.store.get(tracker)
    return summary_json(found) | table_json(
        service, service.trackers.read(found, service.trackers.store.picks(found.id))
    )


def _picks_json(picks: list[Pick]) -> Json:
    return {"picks": [{"id": pick.id, "label": pick.label, "qualifier": pick.qualifier} for pick in picks]}


@router.get("", response_model=Summaries)
def list_trackers(service: Served) -> Response:
    return Reply({"trackers": list(map(summary_json, service.trackers.store.listed()))})


@router.post("", status_code=201, response_model=Summary)
def create_tracker(service: Served, asked: NewTracker) -> Response:
    tracker = service.trackers.create(
        asked.name, asked.collection, service.trackers.picks_at(asked.spans, asked.extent)
    )
    return Reply(summary_json(tracker), 201, {"Location": f"/v1/trackers/{tracker.id}"})


@router.get("/{tracker}", response_model=Whole)
async def get_tracker(service: Served, slow: Slow, tracker: str) -> Response:
    """Its series through the documents that its collection holds now, in time order."""
    return await slow.run("tracking", lambda: Reply(tracker_json(service, tracker)))


@router.patch("/{tracker}", response_model=Summary)
def change_tracker(service: Served, tracker: str, asked: Changes) -> Response:
    return Reply(summary_json(service.trackers.change(tracker, **asked.model_dump(exclude_unset=True))))


@router.delete("/{tracker}", status_code=204)
def delete_tracker(service: Served, tracker: str) -> None:
    """With its picks and reviews. Its documents stay."""
    service.trackers.store.delete(tracker)


@router.get("/{tracker}/picks", response_model=Picks)
def list_picks(service: Served, tracker: str) -> Response:
    store = service.trackers.store
    return Reply(_picks_json(store.picks(store.get(tracker).id)))


@router.post("/{tracker}/picks", status_code=201, response_model=Added)
def add_picks(service: Served, tracker: str, asked: NewPicks) -> Response:
    added = service.trackers.store.add_picks(tracker, service.trackers.picks_at(asked.spans, asked.extent))
    return Reply({"added": len(added), **_picks_json(added)}, 201)


@router.get("/{tracker}/picks/{pick}", response_model=points.Series)
async def get_series(service: Served, slow: Slow, tracker: str, pick: str) -> Response:
    """One pick's series."""

    def read() -> Response:
        store = service.trackers.store
        return Reply(series_json(service.trackers.read(store.get(tracker), [store.pick(tracker, pick)]))[0])

    return await slow.run("tracking", read)


@router.patch("/{tracker}/picks/{pick}", status_code=204)
def relabel_pick(service: Served, tracker: str, pick: str, asked: Label) -> None:
    store = service.trackers.store
    store.relabel(store.pick(tracker, pick).id, typed_name(asked.label))


@router.delete("/{tracker}/picks/{pick}", status_code=204)
def remove_picks(service: Served, tracker: str, pick: str, extent: Reach = "cell") -> None:
    """`extent` also removes the other picks of its row, column or table."""
    service.trackers.remove_picks(tracker, pick, extent)


@router.put("/{tracker}/picks/{pick}/points/{document}", response_model=SavedReview)
async def review_point(service: Served, slow: Slow, tracker: str, pick: str, document: str, asked: Review) -> Response:
    """Confirm, correct or reject a point. The review also guides the other points of the pick's series."""

    def review() -> Response:
        trackers, store = service.trackers, service.trackers.store
        trackers.review(store.get(tracker), store.pick(tracker, pick), document, asked.review, asked.span)
        (lead,) = trackers.leads([store.pick(tracker, pick)])
        saved = lead.reviews.get(document)
        place = lead.place if saved is None else None if saved.verdict == "rejected" else saved.place
        return Reply({"document": document, "review": saved and saved.verdict, "match": place and span_json(place)})

    return await slow.run("tracking", review)


@router.delete("/{tracker}/picks/{pick}/points/{document}", status_code=204)
def undo_review(service: Served, tracker: str, pick: str, document: str) -> None:
    if document in service.trackers.store.pick(tracker, pick).reviews:
        service.trackers.store.undo(pick, document)
