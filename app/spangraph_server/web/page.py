"""Serving the page's files, which hold no data and so need no key, and the API's reference."""

from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse
from starlette.staticfiles import StaticFiles

from spangraph_server.api.context import Served
from spangraph_server.web.reference import reference

router = APIRouter(include_in_schema=False)

FILES = StaticFiles(directory=Path(__file__).parent / "static")
POLICY = [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",  # with no policy allowed, the browser refuses to parse any string as HTML
    "trusted-types 'none'",
]
HEADERS = {
    "Content-Security-Policy": "; ".join(POLICY),
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",  # ask each time, so that an upgrade never mixes old modules with new
}


@router.get("/static/{path:path}")
async def static_file(request: Request, path: str) -> Response:
    response = await FILES.get_response(path, request.scope)
    response.headers.update(HEADERS)
    return response


@router.get("/")
async def page(request: Request) -> Response:
    return await static_file(request, "index.html")


@router.get("/docs")
def docs(request: Request, service: Served) -> Response:
    server = str(service.settings.public_url or request.base_url).rstrip("/")
    return HTMLResponse(reference(request.app.openapi(), server, bool(service.settings.api_key)), headers=HEADERS)


@router.get("/favicon.ico")
async def icon(request: Request) -> Response:
    return await static_file(request, "icon.svg")
