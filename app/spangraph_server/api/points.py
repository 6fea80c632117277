"""Series and points as JSON, and their shapes for the OpenAPI document."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, Field

from spangraph.matching import points
from spangraph.report import Place
from spangraph_server.api import schemas
from spangraph_server.api.documents import described
from spangraph_server.api.replies import Json, span_json
from spangraph_server.service import Service
from spangraph_server.store.trackers import Verdict
from spangraph_server.tracking.naming import label_of
from spangraph_server.tracking.series import Lead, Tracked

UNAVAILABLE = {
    "status": "unavailable",
    "confidence": 0,
    "match": None,
    "evidence": [],
    "alternatives": [],
    "restatement": None,
}


class Alternative(BaseModel):
    span: schemas.Span
    confidence: float


class Restatement(BaseModel):
    original: schemas.Span = Field(description="A figure as it was first printed")
    restated: schemas.Span = Field(description="The same period's figure in a later report")


class Point(BaseModel):
    document: str
    status: Literal["matched", "uncertain", "absent", "unavailable"] = Field(
        description="`unavailable` only in a saved tracker, where the series' `notice` says why"
    )
    confidence: float = Field(description="The chance that `match` is right or, if absent, that there is none")
    match: schemas.Span | None = Field(description="If uncertain, the best guess")
    evidence: list[str]
    alternatives: list[Alternative] = Field(description="Runners-up that show other figures, likeliest first")
    restatement: Restatement | None
    review: Verdict | None


class Asked(BaseModel):
    text: str
    sure: bool = Field(description="If not, the pick is a weak match for the words, and no point is `matched`")
    others: list[str] = Field(description="Labels of other figures that could be meant")


class Series(BaseModel):
    id: str | None = Field(description="Of the pick, in a saved tracker")
    label: str
    qualifier: str = Field(description="What tells it from the other figures of its row")
    span: schemas.Span | None = Field(description="The pick. Null only in a saved tracker")
    notice: str | None = Field(description="What is wrong or doubtful about the pick itself")
    query: Asked | None = Field(description="If the pick was asked for in words")
    points: list[Point] = Field(description="One for each of `documents`")


class Table(BaseModel):
    documents: list[schemas.Document]
    pending: list[schemas.Document] = Field(description="Of the collection too, but queued, processing or failed")
    series: list[Series]


def table_json(service: Service, tracked: Tracked) -> Json:
    return {
        "documents": described(service, list(tracked.documents)),
        "pending": described(service, list(tracked.pending)),
        "series": series_json(tracked),
    }


def series_json(tracked: Tracked) -> list[Json]:
    documents = [record.id for record in tracked.documents]
    return [_series(lead, documents, row) for lead, row in zip(tracked.leads, tracked.points, strict=True)]


def _series(lead: Lead, documents: Sequence[str], row: Sequence[points.Point | None]) -> Json:
    verdicts = {
        key: review.verdict for key, review in lead.reviews.items() if review.place or review.verdict == "rejected"
    }
    return {
        "id": lead.id,
        "label": lead.label,
        "qualifier": lead.qualifier,
        "span": _optional(lead.place),
        "notice": lead.notice,
        "query": (found := lead.found)
        and {"text": found.text, "sure": found.sure, "others": [*map(label_of, found.others)]},
        "points": [point_json(key, point, verdicts.get(key)) for key, point in zip(documents, row, strict=True)],
    }


def point_json(document: str, point: points.Point | None, review: Verdict | None = None) -> Json:
    if point is None:
        return {"document": document, **UNAVAILABLE, "review": None}
    return {
        "document": document,
        "status": point.status,
        "confidence": point.confidence,
        "match": _optional(point.match),
        "evidence": point.evidence,
        "alternatives": [
            {"span": span_json(other.place), "confidence": other.confidence} for other in point.alternatives
        ],
        "restatement": point.restatement and restatement_json(point.restatement),
        "review": review,
    }


def restatement_json(restatement: points.Restatement) -> Json:
    return {"original": span_json(restatement.original), "restated": span_json(restatement.restated)}


def _optional(place: Place | None) -> Json | None:
    return None if place is None else span_json(place)
