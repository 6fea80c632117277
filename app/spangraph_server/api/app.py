"""The FastAPI application around a `Service`."""

from concurrent.futures import Future
from importlib import import_module
from typing import Any

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from spangraph_server.api import errors, schemas
from spangraph_server.api.context import Lanes
from spangraph_server.api.guard import Guard
from spangraph_server.api.observer import Observer
from spangraph_server.api.system import VERSION
from spangraph_server.service import Service

# Modules that have a `router`. A request tries them in this order, so the one that must be quickest comes first.
ROUTERS = [
    "spangraph_server.api.search",
    "spangraph_server.api.tracking",
    "spangraph_server.api.documents",
    "spangraph_server.api.spans",
    "spangraph_server.api.collections",
    "spangraph_server.api.trackers",
    "spangraph_server.api.outline",
    "spangraph_server.api.projection",
    "spangraph_server.api.samples",
    "spangraph_server.api.exports",
    "spangraph_server.api.system",
    "spangraph_server.web.page",
]

DESCRIPTION = """Find the same data point across PDFs.

Upload reports, take a span from one, and search for it in the others. Pages count from 1. Ids are opaque.
Errors are `application/problem+json`, with a stable `code` and a `detail` that names the cause and the remedy.
"""
PROBLEM = {
    "description": "Its `detail` names the cause and the remedy",
    "content": {errors.MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}},
}


class Application(FastAPI):
    def openapi(self) -> dict[str, Any]:
        document = super().openapi()
        components = document["components"]
        components["schemas"]["Problem"] = schemas.Problem.model_json_schema()
        components["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
        document["security"] = [{"key": []}] + ([] if self.state.service.settings.api_key else [{}])
        return document


def create_app(service: Service, warm: Future[None]) -> FastAPI:
    """`warm` is the service's `warm_up`, which /readyz waits for."""
    app = Application(
        title="spangraph",
        version=VERSION,
        description=DESCRIPTION,
        docs_url=None,  # Swagger UI would run another site's script where the page keeps the key
        redoc_url=None,
        responses={"4XX": PROBLEM, "5XX": PROBLEM},
        generate_unique_id_function=lambda route: route.name,
        exception_handlers={RequestValidationError: errors.on_invalid_request, HTTPException: errors.on_http_error},
    )
    app.state.service, app.state.warm, app.state.lanes = service, warm, Lanes(service.settings.max_waiting)
    for module in ROUTERS:
        app.include_router(import_module(module).router)
    app.add_middleware(Guard, settings=service.settings)
    app.add_middleware(Observer)
    return app
