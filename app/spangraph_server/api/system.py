"""Health, metrics, facts about this server, and browser sessions."""

from concurrent.futures import Future
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from typing import get_args

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field
from sqlalchemy.exc import SQLAlchemyError

from spangraph_server import metrics
from spangraph_server.api.context import Served
from spangraph_server.api.guard import SESSION_SECONDS, cookie_name, session_cookie
from spangraph_server.api.monitor import metrics_reply
from spangraph_server.problems import Problem
from spangraph_server.store.records import Status

router = APIRouter(tags=["system"])

try:
    VERSION = version("spangraph")
except PackageNotFoundError:  # run from a checkout
    VERSION = "source"


class Health(BaseModel):
    status: str


class Info(BaseModel):
    version: str
    model: str = Field(description="Vectors are comparable only where this is equal")
    dimensions: int
    limits: dict[str, float]


@router.get("/healthz", openapi_extra={"security": []})
async def health() -> Health:
    """200 while the process lives."""
    return Health(status="ok")


@router.get("/readyz", openapi_extra={"security": []})
def readiness(request: Request, service: Served) -> Health:
    """200 once uploads and searches work, and 503 before that or while the database is away."""
    warm: Future[None] = request.app.state.warm
    if not warm.done() or warm.exception():
        raise Problem("unavailable", "The model and the index are still loading. Try again shortly.")
    service.catalog.require_current()
    return Health(status="ready")


@router.get("/v1/info")
async def info(service: Served) -> Info:
    """The model in use, and the limits that a client can meet."""
    limits = {name: value for name, value in service.settings if name.startswith("max_")}
    checkpoint = service.checkpoint
    return Info(version=VERSION, model=checkpoint.fingerprint, dimensions=checkpoint.dimensions, limits=limits)


@router.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
def get_metrics(service: Served) -> Response:
    """In Prometheus's text format."""
    metrics.INDEXED_SPANS.set(len(service.searcher.index))
    with suppress(SQLAlchemyError):  # the other metrics matter most while the database is away
        counts = service.documents.counts()
        for status in get_args(Status):
            metrics.DOCUMENTS.labels(status).set(counts.get(status, 0))
    return metrics_reply()


@router.post("/v1/session", status_code=204)
async def open_session(request: Request, service: Served, response: Response) -> None:
    """Trade the key for a cookie that allows GET for 12 hours, so that a browser can load pictures and downloads."""
    if secret := service.settings.api_key:
        key = secret.get_secret_value()
        secure = request.url.scheme == "https" or request.headers.get("origin", "").startswith("https:")
        response.set_cookie(
            cookie_name(key), session_cookie(key), SESSION_SECONDS, secure=secure, httponly=True, samesite="strict"
        )


@router.delete("/v1/session", status_code=204)
async def close_session(service: Served, response: Response) -> None:
    if secret := service.settings.api_key:
        response.delete_cookie(cookie_name(secret.get_secret_value()))
