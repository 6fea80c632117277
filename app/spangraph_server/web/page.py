"""Serving the page's files. They hold no data, so they need no key."""

from pathlib import Path

from fastapi import APIRouter, Request, Response
from starlette.staticfiles import StaticFiles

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


@router.get("/favicon.ico")
async def icon(request: Request) -> Response:
    return await static_file(request, "icon.svg")
