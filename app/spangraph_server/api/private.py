"""The service for the length of one command, which speaks to it as to any server."""

import socket
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager

import uvicorn

from spangraph_server.api.app import create_app
from spangraph_server.service import Service
from spangraph_server.settings import Settings


@contextmanager
def serve_privately(settings: Settings, warm: bool) -> Iterator[str]:
    """Gives its URL. Unless `warm`, worker processes start only if they are needed."""
    assert settings.api_key, "other users of this machine can reach the port"
    with Service(settings) as service, socket.create_server(("127.0.0.1", 0)) as listener:
        app = create_app(service, service.warm_up() if warm else Future())
        config = uvicorn.Config(app, log_config=None, ws="none", timeout_graceful_shutdown=1)
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()
