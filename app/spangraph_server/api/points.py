"""Series and points as JSON, and their shapes for the OpenAPI document."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal

from pydantic import BaseModel, Field

from spangraph.matching import points
from spangraph.matching.comparison import Alignment
from spangraph.report import Place
from spangraph_server.api import schemas
from spangraph_server.api.documents import described
from spangraph_server.api.replies import Json, spans_json
from spangraph_server.service import Service
from spangraph_server.store.trackers import Verdict
from spangraph_server.tracking.naming import label_of
from spangraph_server.tracking.series import Lead, Tracked

NO_POINT = points.Point("absent", 0.0, None)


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
    picks = [lead.place for lead in tracked.leads if lead.place]
    spans = spans_json([*picks, *_places_in(point for row in tracked.points for point in row if point)])

    def series(lead: Lead, row: Sequence[points.Point | None]) -> Json:
        found = lead.found
        holding = {key: one.verdict for key, one in lead.reviews.items() if one.place or one.verdict == "rejected"}
        return {
            "id": lead.id,
            "label": lead.label,
            "qualifier": lead.qualifier,
            "span": lead.place and spans[lead.place],
            "notice": lead.notice,
            "query": found and {"text": found.text, "sure": found.sure, "others": [*map(label_of, found.others)]},
            "points": [
                _point(record.id, point, spans, holding.get(record.id))
                for record, point in zip(tracked.documents, row, strict=True)
            ],
        }

    return [series(lead, row) for lead, row in zip(tracked.leads, tracked.points, strict=True)]


def alignment_json(found: Alignment, second: str) -> Json:
    firsts = [place for place, _ in found.matches]
    spans = spans_json([*firsts, *found.new, *found.gone, *_places_in(point for _, point in found.matches)])
    return {
        "matches": [{"span": spans[place], "point": _point(second, point, spans)} for place, point in found.matches],
        "new": [spans[place] for place in found.new],
        "gone": [spans[place] for place in found.gone],
        "restated": [_restatement(change, spans) for change in found.restated],
    }


def _places_in(some: Iterable[points.Point]) -> Iterator[Place]:
    for point in some:
        yield from (other.place for other in point.alternatives)
        if point.match:
            yield point.match
        if point.restatement:
            yield from (point.restatement.original, point.restatement.restated)


def _point(
    document: str, point: points.Point | None, spans: Mapping[Place, Json], review: Verdict | None = None
) -> Json:
    shown = point or NO_POINT
    return {
        "document": document,
        "status": point.status if point else "unavailable",
        "confidence": shown.confidence,
        "match": shown.match and spans[shown.match],
        "evidence": shown.evidence,
        "alternatives": [{"span": spans[other.place], "confidence": other.confidence} for other in shown.alternatives],
        "restatement": shown.restatement and _restatement(shown.restatement, spans),
        "review": review,
    }


def _restatement(change: points.Restatement, spans: Mapping[Place, Json]) -> Json:
    return {"original": spans[change.original], "restated": spans[change.restated]}
