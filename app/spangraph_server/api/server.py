"""Listening: from settings to a running server, and back to a clean stop."""

import gc
import logging
import socket
import sys
from concurrent.futures import Future

import uvicorn

from spangraph.errors import InputError
from spangraph_server.api.app import create_app
from spangraph_server.service import Service
from spangraph_server.settings import Settings, is_loopback

log = logging.getLogger(__name__)

SWITCH_SECONDS = 0.001  # a search waits this long for a busy thread, several times; Python's default is 5 ms


def serve(settings: Settings) -> None:
    if not (is_loopback(settings.host) or settings.api_key):
        raise InputError(f"Listening on {settings.host} lets other machines in. Set SPANGRAPH_API_KEY first.")
    with _listen(settings.host, settings.port) as listener, Service(settings) as service:
        warm = service.warm_up()
        config = uvicorn.Config(
            create_app(service, warm),
            log_config=None,
            access_log=False,
            server_header=False,
            proxy_headers=False,
            ws="none",
            timeout_keep_alive=75,  # longer than load balancers keep an idle connection
            timeout_graceful_shutdown=settings.shutdown_seconds,
        )
        server = uvicorn.Server(config)
        host, port = listener.getsockname()[:2]
        url = f"http://{f'[{host}]' if ':' in host else host}:{port}"

        def announce(warm: Future[None]) -> None:
            if warm.exception():
                server.should_exit = True
            else:
                log.info("ready", extra={"url": url, "model": service.checkpoint.fingerprint})

        log.info("listening", extra={"url": url, "folder": str(service.storage.folder)})
        warm.add_done_callback(announce)
        sys.setswitchinterval(SWITCH_SECONDS)
        gc.freeze()  # a full collection of what has been imported would stall requests for tens of milliseconds
        server.run([listener])
        if warm.done():
            warm.result()


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise InputError(
            f"Cannot listen on {host}:{port}: {error.strerror}. Choose another --port or --host."
        ) from None
