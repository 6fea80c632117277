"""The outermost layer: it names each request, turns what it raises into a problem, and logs and times it."""

import asyncio
import logging
import re
import secrets
import time

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from spangraph_server import metrics
from spangraph_server.api.errors import problem_response
from spangraph_server.api.guard import HEALTH
from spangraph_server.logs import request_id

log = logging.getLogger(__name__)

GIVEN_ID = re.compile(rb"[\w.-]{1,64}")
METHODS = {"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"}
SAFETY = [(b"x-content-type-options", b"nosniff"), (b"cross-origin-resource-policy", b"same-origin")]


class Observer:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        given = next((value for name, value in scope["headers"] if name == b"x-request-id"), b"")
        name = given.decode() if GIVEN_ID.fullmatch(given) else secrets.token_hex(8)
        named, started, status = request_id.set(name), time.perf_counter(), 0

        async def sending(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message.get("headers", ()), (b"x-request-id", name.encode()), *SAFETY]
            await send(message)

        try:
            await self._app(scope, receive, sending)
        except (Exception, asyncio.CancelledError) as error:
            if status:  # too late for a problem; the server breaks the connection, so the reply cannot pass as whole
                raise
            await problem_response(error)(scope, receive, sending)
        finally:
            _record(scope, status, time.perf_counter() - started)
            request_id.reset(named)


def _record(scope: Scope, status: int, seconds: float) -> None:
    """The route stands in for the path, which can hold whatever a user typed."""
    route = getattr(scope.get("route"), "path", "other")
    method = scope["method"] if scope["method"] in METHODS else "other"
    metrics.REQUEST_SECONDS.labels(method, route, status).observe(seconds)
    if route not in HEALTH and route != "/metrics":
        log.info("request", extra={"method": method, "route": route, "status": status, "ms": round(seconds * 1000, 1)})
