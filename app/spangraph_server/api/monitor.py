"""A worker's only routes: /healthz and /metrics."""

import threading

import prometheus_client
import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from spangraph_server.api.guard import Guard
from spangraph_server.api.listener import listen
from spangraph_server.api.observer import Observer
from spangraph_server.settings import Settings


def metrics_reply() -> Response:
    return Response(prometheus_client.generate_latest(), media_type=prometheus_client.CONTENT_TYPE_LATEST)


def start_monitor(settings: Settings) -> None:
    app = Starlette(
        routes=[Route("/healthz", JSONResponse({"status": "ok"})), Route("/metrics", lambda _: metrics_reply())],
        middleware=[Middleware(Observer), Middleware(Guard, settings)],
    )
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, access_log=False, ws="none"))
    threading.Thread(target=server.run, args=[[listen(settings)[0]]], name="monitor", daemon=True).start()
