"""Listening: from settings to a running server, and back to a clean stop."""

import logging
import sys
import tempfile
from concurrent.futures import Future

import uvicorn

from spangraph_server import memory
from spangraph_server.api.app import create_app
from spangraph_server.api.listener import listen
from spangraph_server.service import Service
from spangraph_server.settings import Settings

log = logging.getLogger(__name__)

SWITCH_SECONDS = 0.001  # a search waits this long for a busy thread, several times; Python's default is 5 ms


def serve(settings: Settings) -> None:
    memory.share_one_heap()
    listener, url = listen(settings)
    with listener, Service(settings) as service:
        tempfile.tempdir = str(service.storage.scratch_folder)  # for uploads in transit: /tmp may be small, or memory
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

        def announce(warm: Future[None]) -> None:
            if warm.exception():
                server.should_exit = True
            else:
                log.info("ready", extra={"url": url, "model": service.checkpoint.fingerprint})

        warm.add_done_callback(announce)
        sys.setswitchinterval(SWITCH_SECONDS)
        memory.freeze()
        server.run([listener])
        if warm.done():
            warm.result()
