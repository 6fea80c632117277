"""What is in a stored document: spans, vectors, pages and edges."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from spangraph.layout.document import NONE, Edge
from spangraph_server.api import schemas
from spangraph_server.api.context import Served, Slow
from spangraph_server.api.replies import Reply, npy_reply, span_json, spans_reply
from spangraph_server.pictures import page_spans, picture
from spangraph_server.store.ids import span_prefix

router = APIRouter(tags=["spans"])

NUMBER = r" ?-?[0-9]{1,7}(\.[0-9]{0,20})?"
EDGES = [edge.name.lower() for edge in Edge]
PICTURE_HEADERS = {"Cache-Control": "private, max-age=86400, immutable"}  # a document's id follows from its bytes


class Page(BaseModel):
    page: int
    width: float = Field(description="Points")
    height: float


class Pages(BaseModel):
    pages: list[Page]


class PageEdge(BaseModel):
    source: str = Field(description="A span on this page")
    target: str = Field(description="The span that it reads, which may be on another page")
    kind: str = Field(description=", ".join(EDGES), examples=["row"])


class Edges(BaseModel):
    edges: list[PageEdge]


class Weight(BaseModel):
    span: schemas.Span
    weight: float


class Weights(BaseModel):
    weights: list[Weight]


@router.get("/v1/documents/{document}/spans", response_model=schemas.Spans)
def get_spans(service: Served, document: str, page: int | None = None, embeddings: bool = False) -> Response:
    """All the spans of a document, or of one page."""
    report = service.catalog.report(document)
    spans = range(len(report)) if page is None else page_spans(report.document, page)
    return spans_reply(report, report.record.edition, spans, embeddings=embeddings)


@router.get(
    "/v1/documents/{document}/embeddings.npy",
    response_class=Response,
    responses=schemas.binary("application/octet-stream", "float32, a row for each span in the order of the spans"),
)
def get_embeddings(service: Served, document: str) -> Response:
    """A document's embeddings, for `numpy.load`."""
    report = service.catalog.report(document)
    return npy_reply(report.vectors, {"X-Model": report.record.fingerprint})


@router.get("/v1/documents/{document}/pages", response_model=Pages)
def get_pages(service: Served, document: str) -> Response:
    """The size of every page, as a viewer shows it."""
    sizes = service.catalog.report(document).document.page_size.astype("f8").round(2).tolist()
    return Reply(
        {"pages": [{"page": n, "width": width, "height": height} for n, (width, height) in enumerate(sizes, 1)]}
    )


@router.get(
    "/v1/documents/{document}/pages/{page}.png",
    response_class=Response,
    responses=schemas.binary("image/png", "The page, or a part of it"),
)
async def get_picture(
    service: Served,
    slow: Slow,
    document: str,
    page: int,
    scale: Annotated[float | None, Query(gt=0, le=100, description="Pixels a point; 2 unless given")] = None,
    bbox: Annotated[
        str | None,
        Query(pattern=f"^({NUMBER},){{3}}{NUMBER}$", description="x0,top,x1,bottom", examples=["72,200,540,320"]),
    ] = None,
) -> Response:
    clip = None
    if bbox:
        x0, top, x1, bottom = map(float, bbox.split(","))
        clip = x0, top, x1, bottom
    png = await slow.run("pictures", picture, service, document, page, scale, clip)
    return Response(png, headers=PICTURE_HEADERS, media_type="image/png")


@router.get("/v1/documents/{document}/pages/{page}/edges", response_model=Edges)
def get_edges(service: Served, document: str, page: int) -> Response:
    """The page's graph: the four neighbours of each span, and its reading edges."""
    report = service.catalog.report(document)
    spans, prefix = page_spans(report.document, page), span_prefix(report.id, report.record.edition)
    edges = [
        {"source": f"{prefix}{source}", "target": f"{prefix}{target}", "kind": kind}
        for source, targets in zip(spans, report.document.edges[spans.start : spans.stop].tolist(), strict=True)
        for kind, target in zip(EDGES, targets, strict=True)
        if target != NONE
    ]
    return Reply({"edges": edges})


@router.get("/v1/spans/{span}", response_model=schemas.Span)
def get_span(service: Served, span: str, embeddings: bool = False) -> Response:
    place = service.catalog.place(span)
    return Reply(span_json(place) | ({"embedding": place.vector} if embeddings else {}))


@router.get("/v1/spans/{span}/explain", response_model=Weights)
async def explain(service: Served, slow: Slow, span: str) -> Response:
    """Attention rollout: how much each span gave to this one's vector, heaviest first."""

    def weigh() -> Response:
        weights = service.explain(service.catalog.place(span))
        return Reply({"weights": [{"span": span_json(place), "weight": weight} for place, weight in weights]})

    return await slow.run("queries", weigh)
