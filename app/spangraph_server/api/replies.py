"""Replies are built from columns and written by orjson. `schemas` describes them, but never builds one."""

import io
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, date, datetime
from functools import lru_cache
from typing import Any
from urllib.parse import quote

import numpy as np
import orjson
from fastapi.responses import JSONResponse, StreamingResponse

from spangraph.columns import Floats
from spangraph.layout.document import NONE, Document, Kind, Role
from spangraph.matching.search import Hit
from spangraph.report import Place, Report
from spangraph_server.store.catalog import stored
from spangraph_server.store.ids import span_prefix
from spangraph_server.store.records import Record

Json = dict[str, Any]

CHUNK = 500  # spans written at a time: about 2 ms in which no other thread of the server runs
KINDS = [kind.name.lower() for kind in Kind]
ROLES = [role.name.lower() for role in Role]


def dumps(content: Any) -> bytes:
    return orjson.dumps(content, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_UTC_Z)


class Reply(JSONResponse):
    """Return one from a route, and FastAPI neither validates nor walks its content."""

    def render(self, content: Any) -> bytes:
        return dumps(content)


def document_json(record: Record, collections: list[str]) -> Json:
    return {
        "id": record.id,
        "name": record.name,
        "status": record.status,
        "progress": record.progress,
        "pages": record.pages,
        "span_count": record.span_count,
        "size": record.size,
        "created": datetime.fromtimestamp(int(record.created), UTC),
        "period_end": record.period_end,
        "period_months": record.period_months,
        "period_year": record.period_year,
        "unread_pages": record.unread_pages or [],
        "collections": collections,
        "error": {"code": record.error_code, "detail": record.error_detail} if record.error_code else None,
    }


def span_json(place: Place) -> Json:
    """A span of a stored document."""
    return _spans(place.report, stored(place.report).edition, range(place.index, place.index + 1))[0]


def spans_json(places: Iterable[Place]) -> dict[Place, Json]:
    """Many at once, which takes a third of the time."""
    by_report = defaultdict(list)
    for place in set(places):
        by_report[place.report].append(place)
    return {
        place: span
        for report, own in by_report.items()
        for place, span in zip(own, _spans(report, stored(report).edition, [one.index for one in own]), strict=True)
    }


def hits_reply(hits: Sequence[Hit]) -> Reply:
    spans = spans_json(hit.place for hit in hits)
    return Reply({"hits": [{"span": spans[hit.place], "score": round(hit.score, 6)} for hit in hits]})


def spans_reply(
    report: Report, edition: str | None, spans: range, *, embeddings: bool, **facts: Any
) -> StreamingResponse:
    """`facts` and the spans, streamed so that memory stays flat however many there are."""

    def parts() -> Iterator[bytes]:
        yield dumps({**facts, "spans": []}).removesuffix(b"]}")
        for start in range(0, len(spans), CHUNK):
            chunk = spans[start : start + CHUNK]
            rows = _spans(report, edition, chunk)
            if embeddings:
                for row, vector in zip(rows, report.vectors[chunk.start : chunk.stop].astype("f4"), strict=True):
                    row["embedding"] = vector
            yield (b"," if start else b"") + dumps(rows)[1:-1]
        yield b"]}"

    return StreamingResponse(parts(), media_type="application/json")


def npy_reply(vectors: Floats, headers: Mapping[str, str]) -> StreamingResponse:
    head = io.BytesIO()
    np.lib.format.write_array_header_1_0(head, {"descr": "<f4", "fortran_order": False, "shape": vectors.shape})

    def parts() -> Iterator[bytes]:
        yield head.getvalue()
        for start in range(0, len(vectors), 8 * CHUNK):
            yield vectors[start : start + 8 * CHUNK].astype("<f4").tobytes()

    length = {"Content-Length": str(head.tell() + 4 * vectors.size)}
    return StreamingResponse(parts(), headers={**headers, **length}, media_type="application/octet-stream")


def attachment(name: str) -> dict[str, str]:
    """The header that saves a reply under any name."""
    return {"Content-Disposition": f"attachment; filename*=utf-8''{quote(name, safe='')}"}


@lru_cache(maxsize=4096)
def _period(end: int, months: int) -> Json | None:
    if end == months == NONE:
        return None
    return {"end": None if end == NONE else date.fromordinal(end), "months": _known(months)}


def _known(number: int) -> int | None:
    return None if number == NONE else number


def _spans(report: Report, edition: str | None, spans: Sequence[int]) -> list[Json]:
    document: Document = report.document
    prefix, rows = span_prefix(report.id, edition), np.array(spans, int)
    contexts = document.context[rows].tolist()
    phrases = {i: None if i == NONE else document.phrases[i] for i in set().union(*contexts)}
    names = "page", "kind", "role", "value", "scale", "unit", "end", "months", "table", "row", "column"
    columns = zip(*(getattr(document, name)[rows].tolist() for name in names), strict=True)
    boxes = document.box[rows].astype("f8").round(2).tolist()
    return [
        {
            "id": f"{prefix}{index}",
            "document": report.id,
            "page": page,
            "bbox": box,
            "text": text,
            "kind": KINDS[kind],
            "value": value,  # orjson writes NaN as null
            "scale": None if scale == NONE else 10**scale,
            "unit": None if unit == NONE else document.units[unit],
            "period": _period(end, months),
            "context": {"row": phrases[a], "column": phrases[b], "section": phrases[c], "title": phrases[d]},
            "role": ROLES[role],
            "cell": None if table == NONE else {"table": table, "row": _known(row), "column": _known(column)},
        }
        for index, text, box, (a, b, c, d), (
            page,
            kind,
            role,
            value,
            scale,
            unit,
            end,
            months,
            table,
            row,
            column,
        ) in zip(spans, map(document.text.__getitem__, spans), boxes, contexts, columns, strict=True)
    ]
