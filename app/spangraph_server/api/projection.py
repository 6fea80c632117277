"""A map of a page's or a document's spans."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated

from anyio import from_thread, to_thread
from fastapi import APIRouter, FastAPI, Query, Request, Response
from pydantic import BaseModel, Field

from spangraph_server.api import schemas
from spangraph_server.api.context import Served, Slow
from spangraph_server.api.replies import Reply, span_json
from spangraph_server.projector import MAX_POINTS, Projector, Subject

CLIENT_LEFT = 499  # as nginx logs it


@asynccontextmanager
async def lifespan(app: FastAPI) -> AsyncIterator[None]:
    app.state.projector = Projector(app.state.service.settings.request_seconds)
    yield
    await to_thread.run_sync(app.state.projector.close)


router = APIRouter(tags=["spans"], lifespan=lifespan)


class MapPoint(BaseModel):
    span: schemas.Span
    x: float = Field(description="From 0 to 1")
    y: float


class SpanMap(BaseModel):
    points: list[MapPoint]
    total: int = Field(description="How many spans were asked for")
    sampled: bool = Field(description=f"True if there were more than {MAX_POINTS}, and `points` is a random sample")


@router.get("/v1/documents/{document}/projection", response_model=SpanMap)
async def get_projection(
    request: Request,
    service: Served,
    slow: Slow,
    document: str,
    page: Annotated[int | None, Query(description="Unset: the whole document")] = None,
    figures: Annotated[bool, Query(description="Only the spans that are one number")] = False,
    seed: Annotated[int, Query(ge=0, lt=2**32, description="The same seed gives the same sample and map")] = 0,
) -> Response:
    """The spans' vectors laid out in a plane by t-SNE. Near points are alike; long distances mean little."""
    projector: Projector = request.app.state.projector

    def draw() -> Response:
        report, subject = service.catalog.report(document), Subject(page, figures, seed)
        found = projector.project(report, subject, lambda: from_thread.run(request.is_disconnected))
        if found is None:
            return Response(status_code=CLIENT_LEFT)
        placed = zip(found.spans.tolist(), found.points.astype("f8").round(4).tolist(), strict=True)
        points = [{"span": span_json(report[index]), "x": x, "y": y} for index, (x, y) in placed]
        return Reply({"points": points, "total": found.total, "sampled": len(points) < found.total})

    return await slow.run("maps", draw)
