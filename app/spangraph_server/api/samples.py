"""Filling a library with generated reports, so that the first minute needs no files."""

import io
from pathlib import PurePath

from fastapi import APIRouter, Response

from spangraph_server.api.context import Served, Slow
from spangraph_server.api.documents import Documents, described
from spangraph_server.api.replies import Reply
from spangraph_server.service import Service
from spangraph_server.store.records import Record

router = APIRouter(tags=["documents"])

MARK = " (sample)"  # ends the names of the documents and their collections, so exports carry it too


def add_samples(service: Service) -> list[Record]:
    from spangraph.samples import COMPANIES, sample_series  # ReportLab is slow to import, and only this needs it

    records = []
    for company in COMPANIES:
        for sample in sample_series(company):
            name = f"{PurePath(sample.name).stem}{MARK}.pdf"
            records.append(service.add(io.BytesIO(sample.pdf), name, collections=[f"{company.name}{MARK}"])[0])
    return records


@router.post("/v1/samples", status_code=202, response_model=Documents)
async def load_samples(service: Served, slow: Slow) -> Response:
    """Add quarterly reports of two made-up companies, each in a collection. Asking again adds nothing more."""
    documents = await slow.run("uploads", lambda: described(service, add_samples(service)))
    return Reply({"documents": documents, "next": None}, 202)
