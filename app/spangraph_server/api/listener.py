"""The listening socket. It is opened before anything else, so that a start that cannot listen changes nothing."""

import logging
import socket

from spangraph.errors import InputError
from spangraph_server.settings import Settings, is_loopback

log = logging.getLogger(__name__)


def listen(settings: Settings) -> tuple[socket.socket, str]:
    """The socket and its URL."""
    host, is_ipv6 = settings.host, ":" in settings.host
    if not (is_loopback(host) or settings.api_key):
        raise InputError(f"Listening on {host} lets other machines in. Set SPANGRAPH_API_KEY first.")
    try:
        family = socket.AF_INET6 if is_ipv6 else socket.AF_INET
        listener = socket.create_server((host, settings.port), family=family, backlog=2048)
    except OSError as error:
        remedy = "Choose another --port or --host"
        raise InputError(f"Cannot listen on {host}:{settings.port}: {error.strerror}. {remedy}.") from None
    url = f"http://{f'[{host}]' if is_ipv6 else host}:{listener.getsockname()[1]}"
    log.info("listening", extra={"url": url})
    return listener, url
