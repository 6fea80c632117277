"""A saved tracker as files."""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Literal, cast

import orjson
from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import StreamingResponse

from spangraph_server.api import schemas
from spangraph_server.api.context import Served, Slow
from spangraph_server.api.points import table_json
from spangraph_server.api.replies import attachment, dumps
from spangraph_server.client.types import Table
from spangraph_server.exports.formats import FORMATS, links_to
from spangraph_server.exports.grid import SCALES, Grid
from spangraph_server.exports.highlights import highlight_file
from spangraph_server.exports.marks import marks_in
from spangraph_server.service import Service
from spangraph_server.settings import MEGABYTE
from spangraph_server.store.trackers import Tracker
from spangraph_server.text import slug
from spangraph_server.tracking.pairs import write_pairs

router = APIRouter(tags=["trackers"], prefix="/v1/trackers/{tracker}")

Scale = Annotated[
    Literal["units", "thousands", "millions", "billions"] | None,
    Query(description="Of amounts. Unless given, the one that most of them are printed in"),
]
FILES = {kind.media_type: {"schema": {} if name == "json" else {"format": "binary"}} for name, kind in FORMATS.items()}


def _table(service: Service, tracker: Tracker, whole: bool = False) -> Table:
    """As a client would receive it. Unless `whole`, only guesses keep their runners-up, which are most of its spans."""
    tracked = service.trackers.read(tracker, service.trackers.store.picks(tracker.id))
    if not whole:
        points = [
            [replace(p, alternatives=()) if p and p.status != "uncertain" else p for p in row] for row in tracked.points
        ]
        tracked = replace(tracked, points=points)
    return cast(Table, orjson.loads(dumps(table_json(service, tracked))))


@router.get("/export.{kind}", response_class=Response, responses={200: {"description": "The file", "content": FILES}})
async def export(
    request: Request,
    service: Served,
    slow: Slow,
    tracker: str,
    kind: Literal["xlsx", "csv", "json"],
    scale: Scale = None,
) -> Response:
    """A row for each pick and a column for each document, in time order and in one stated scale."""

    def write() -> Response:
        found = service.trackers.store.get(tracker)
        grid = Grid.of(_table(service, found, whole=kind == "json"), found.name, SCALES[scale] if scale else None)
        content = FORMATS[kind].write(grid, links_to(str(service.settings.public_url or request.base_url)))
        return Response(content, headers=attachment(f"{slug(found.name)}.{kind}"), media_type=FORMATS[kind].media_type)

    return await slow.run("exports", write)


@router.get(
    "/documents/{document}/highlighted.pdf",
    response_class=Response,
    responses=schemas.binary("application/pdf", "A copy of the PDF"),
)
async def highlighted(service: Served, slow: Slow, tracker: str, document: str) -> Response:
    """Matches are green, uncertain guesses amber and restated figures violet."""

    def write() -> Response:
        found, record = service.trackers.store.get(tracker), service.catalog.record(document)
        marks = marks_in(_table(service, found), record.id)
        with service.blob(record, record.pdf_key) as pdf:
            content = service.pipeline.readers.ask(highlight_file, pdf, marks)
        return Response(
            content, headers=attachment(f"{slug(record.name)}-highlighted.pdf"), media_type="application/pdf"
        )

    return await slow.run("exports", write)


@router.get(
    "/pairs.zip", response_class=Response, responses=schemas.binary("application/zip", "pairs.csv and its PDFs")
)
async def pairs(service: Served, slow: Slow, tracker: str) -> Response:
    """Its reviews as labelled pairs, for `spangraph train --pairs`."""

    def write() -> Response:
        found = service.trackers.store.get(tracker)

        def parts() -> Iterator[bytes]:
            with tempfile.TemporaryFile(dir=service.storage.folder) as archive:
                write_pairs(service, found, archive)
                archive.seek(0)
                yield b""
                while part := archive.read(MEGABYTE):
                    yield part

        content = parts()
        next(content)  # so that a refusal comes before the reply has begun
        return StreamingResponse(
            content, headers=attachment(f"{slug(found.name)}-pairs.zip"), media_type="application/zip"
        )

    return await slow.run("exports", write)
