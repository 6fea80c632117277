"""Every error leaves as application/problem+json (RFC 9457)."""

import json
import logging
from http import HTTPStatus
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from spangraph_server.faults import as_problem
from spangraph_server.problems import Problem

log = logging.getLogger(__name__)

MEDIA_TYPE = "application/problem+json"
HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "2"}, 503: {"Retry-After": "2"}}
FAULTS_SHOWN = 5


def problem_response(error: BaseException) -> Response:
    problem = as_problem(error)
    if problem.status >= 500 and problem is not error:
        log.error("request failed", extra={"code": problem.code}, exc_info=error)
    title = HTTPStatus(problem.status).phrase
    body = {"title": title, "status": problem.status, "code": problem.code, "detail": problem.detail}
    return Response(json.dumps(body), problem.status, HEADERS.get(problem.status), MEDIA_TYPE)


async def on_invalid_request(request: Request, error: RequestValidationError) -> Response:
    detail = " ".join(_describe(fault) for fault in error.errors()[:FAULTS_SHOWN])
    return problem_response(Problem("invalid_request", detail))


def _describe(fault: dict[str, Any]) -> str:
    place = ".".join(str(part)[:60] for part in fault["loc"][1:]) or "The request's body"
    if fault["type"] == "json_invalid":
        return f"The body is not valid JSON: see character {place}."
    if isinstance(fault.get("input"), bytes):
        return "Send the body as JSON, with the header Content-Type: application/json."
    if fault["type"] == "extra_forbidden":
        return f"{place}: There is no such field. See /docs for those that this route takes."
    if place == "file":
        return "Send the PDF as the multipart field `file`, as in curl -F file=@report.pdf."
    return f"{place}: {fault['msg'].removeprefix('Value error, ').rstrip('.')}."


async def on_http_error(request: Request, error: HTTPException) -> Response:
    """The framework's own refusals: no such route, no such method, or a body that it could not parse."""
    if isinstance(error.__cause__, Problem | OSError):  # raised while the body was being received
        return problem_response(error.__cause__)
    code, detail = {
        404: ("not_found", "There is no such route or file. See /docs for the routes."),
        405: ("method_not_allowed", f"This route does not take {request.method}. See /docs for what it takes."),
    }.get(error.status_code, ("invalid_request", f"{str(error.detail).rstrip('.')}."))
    response = problem_response(Problem(code, detail, error.status_code))
    response.headers.update(error.headers or {})
    return response
