"""Uploading, listing and deleting documents, and embedding one without storing it."""

import asyncio
from typing import Annotated

from anyio import to_thread
from fastapi import APIRouter, File, Form, Query, Request, Response, UploadFile
from fastapi.responses import FileResponse
from pydantic import BaseModel, Field

from spangraph_server.api import schemas
from spangraph_server.api.context import Served, Slow
from spangraph_server.api.replies import Json, Reply, attachment, document_json, npy_reply, spans_reply
from spangraph_server.service import Service
from spangraph_server.store.records import Record, Status

router = APIRouter(tags=["documents"])

Pdf = Annotated[UploadFile, File(description="A PDF")]
Password = Annotated[str | None, Form(description="For an encrypted PDF. It is never stored or logged")]
JOINS = "Collections to put it in, which are created if need be"


class Documents(BaseModel):
    documents: list[schemas.Document]
    next: str | None = Field(description="The cursor for the rest, if there are more")


class Embedded(schemas.Spans):
    model: str = Field(description="Vectors are comparable only where this is equal")
    pages: int
    unread_pages: list[int]


def described(service: Service, records: list[Record]) -> list[Json]:
    collections = service.collections.of([record.number for record in records])
    return [document_json(record, collections[record.number]) for record in records]


@router.post(
    "/v1/documents",
    status_code=202,
    response_model=schemas.Document,
    response_description="Stored, and queued for processing",
    responses={
        200: {"model": schemas.Document, "description": "These bytes were already stored"},
        201: {"model": schemas.Document, "description": "Stored and searchable"},
    },
)
async def upload(
    request: Request,
    service: Served,
    slow: Slow,
    file: Pdf,
    password: Password = None,
    collection: Annotated[list[str], Form(description=JOINS, max_length=100)] = [],  # noqa: B006
    collections: Annotated[list[str], Query(alias="collection", description=JOINS, max_length=100)] = [],  # noqa: B006
    wait: Annotated[bool, Query(description="Answer only when the document is searchable")] = False,
) -> Response:
    """Store a PDF. The reply comes only after the file and its record are on disk."""
    names = [name for name in collection + collections if name]
    record, is_new = await slow.run("uploads", service.add, file.file, file.filename or "", password, names)
    await file.close()
    if wait:
        record = await _until_ready(request, service, record)
    status = 200 if not is_new else 201 if wait else 202
    (body,) = await to_thread.run_sync(described, service, [record])
    return Reply(body, status, {"Location": f"/v1/documents/{record.id}"})


async def _until_ready(request: Request, service: Service, record: Record) -> Record:
    """`Service.wait`, without holding a thread."""
    while not await request.is_disconnected():
        change = service.next_change(record.id)
        if ready := await to_thread.run_sync(service.outcome, record.id):
            return ready
        await asyncio.wait([asyncio.wrap_future(change)], timeout=service.poll_seconds)
    return record


@router.get("/v1/documents", response_model=Documents)
def list_documents(
    service: Served,
    limit: Annotated[int, Query(ge=1, le=1000)] = 100,
    cursor: Annotated[str, Query(pattern=r"^[0-9]{0,9}$", description="`next` from the reply before")] = "",
    collection: str | None = None,
    status: Status | None = None,
) -> Response:
    """Documents in the order of upload."""
    records = service.documents.listed(collection=collection, status=status, after=int(cursor or 0), limit=limit + 1)
    following = str(records[limit - 1].number) if len(records) > limit else None
    return Reply({"documents": described(service, records[:limit]), "next": following})


@router.get("/v1/documents/{document}", response_model=schemas.Document)
def get_document(service: Served, document: str) -> Response:
    return Reply(described(service, [service.documents.get(document)])[0])


@router.delete("/v1/documents/{document}", status_code=204)
def delete_document(
    service: Served,
    document: str,
    force: Annotated[bool, Query(description="Even if trackers have picks or reviews in it")] = False,
) -> None:
    """Remove the PDF, its text and its vectors. If it is being processed, that stops."""
    service.delete(document, force)


@router.get(
    "/v1/documents/{document}/source.pdf",
    response_class=Response,
    responses=schemas.binary("application/pdf", "The PDF as uploaded, or its decrypted copy"),
)
def get_pdf(service: Served, document: str) -> Response:
    record = service.documents.get(document)
    with service.blob(record, record.pdf_key) as pdf:
        return FileResponse(pdf, headers=attachment(record.name), media_type="application/pdf", stat_result=pdf.stat())


@router.post("/v1/embed", response_model=Embedded)
async def embed(service: Served, slow: Slow, file: Pdf, password: Password = None) -> Response:
    """Every span of a PDF with its embedding. Nothing is stored."""
    report, edition = await slow.run("embedding", service.embed, file.file, password)
    facts = {"pages": report.document.page_count, "unread_pages": report.document.unread.tolist()}
    model = service.checkpoint.fingerprint
    return spans_reply(report, edition, range(len(report)), embeddings=True, model=model, **facts)


@router.post(
    "/v1/embed.npy",
    response_class=Response,
    responses=schemas.binary("application/octet-stream", "float32, a row for each span in the order of /v1/embed"),
)
async def embed_as_npy(service: Served, slow: Slow, file: Pdf, password: Password = None) -> Response:
    """The embeddings alone, for `numpy.load`. Nothing is stored."""
    report, _ = await slow.run("embedding", service.embed, file.file, password)
    return npy_reply(report.vectors, {"X-Model": service.checkpoint.fingerprint})
