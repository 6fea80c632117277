"""Who may ask, and how much they may send. All of it is decided before the body is read."""

import hmac
import time

from starlette.datastructures import Headers
from starlette.requests import cookie_parser
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from spangraph_server.problems import Problem, upload_too_large
from spangraph_server.settings import MEGABYTE, Settings, is_loopback

HEALTH = ("/healthz", "/readyz")
UPLOADS = ("/v1/documents", "/v1/embed", "/v1/embed.npy")
FORM_BYTES = 65_536  # an upload's other fields and its boundaries
SESSION_SECONDS = 12 * 3600


def is_public(path: str) -> bool:
    """Health, and the page's static files."""
    return path in HEALTH or path in ("/", "/favicon.ico") or path.startswith("/static/")


def cookie_name(key: str) -> str:
    """Browsers share cookies among the ports of a host, so servers with different keys use different names."""
    return f"spangraph-{_sign(key, 'name')[:4]}"


def session_cookie(key: str) -> str:
    """Lets a browser read, for pictures and downloads, which cannot carry a header. It does not reveal the key."""
    end = str(int(time.time()) + SESSION_SECONDS)
    return f"{end}.{_sign(key, end)}"


def _sign(key: str, text: str) -> str:
    return hmac.digest(key.encode(), f"session {text}".encode(), "sha256").hex()


def _same(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode("latin-1", "replace"), expected.encode())


class Guard:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._settings = settings
        self._key = settings.api_key.get_secret_value() if settings.api_key else None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            headers = Headers(scope=scope)
            if self._key:
                if not (is_public(scope["path"]) or _has_key(self._key, scope["method"], headers)):
                    remedy = "Send the server's key in the header Authorization: Bearer KEY"
                    raise Problem("unauthorized", f"{remedy}. In a browser, sign in on the server's first page.")
            elif scope["path"] not in HEALTH:
                self._check_host(headers)
                if not is_public(scope["path"]) and _is_from_another_site(headers):
                    raise Problem("forbidden_origin", "Other web sites may not use this server. Open its own page.")
            receive = self._limited(scope["path"], headers, receive)
        await self._app(scope, receive, send)

    def _check_host(self, headers: Headers) -> None:
        """A site can point its own name at 127.0.0.1, and is then the same origin as this server."""
        host = headers.get("host", "localhost").lower()
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        if not (is_loopback(name) or name in self._settings.allowed_hosts):
            remedy = "Use localhost, set SPANGRAPH_API_KEY, or add the name to SPANGRAPH_ALLOWED_HOSTS"
            raise Problem("forbidden_origin", f"Without a key, this server does not answer to that name. {remedy}.")

    def _limited(self, path: str, headers: Headers, receive: Receive) -> Receive:
        megabytes, slack, refusal = (
            (self._settings.max_upload_mb, FORM_BYTES, upload_too_large)
            if path in UPLOADS
            else (self._settings.max_request_mb, 0, _request_too_large)
        )
        left = megabytes * MEGABYTE + slack
        if int(headers.get("content-length", 0)) > left:
            raise refusal(megabytes)

        async def counting() -> Message:  # a chunked body declares no length
            nonlocal left
            message = await receive()
            left -= len(message.get("body", b""))
            if left < 0:
                raise refusal(megabytes)
            return message

        return counting


def _has_key(key: str, method: str, headers: Headers) -> bool:
    if "authorization" in headers:
        scheme, _, given = headers["authorization"].partition(" ")
        return scheme.lower() == "bearer" and _same(given.strip(), key)
    if method not in ("GET", "HEAD") or _is_from_another_site(headers):
        return False
    end, _, signature = cookie_parser(headers.get("cookie", "")).get(cookie_name(key), "").partition(".")
    return _same(signature, _sign(key, end)) and int(end) > time.time()


def _is_from_another_site(headers: Headers) -> bool:
    """Browsers say so, and pages cannot make them lie. Following a link is fine: the other site sees nothing."""
    origin, site = headers.get("origin"), headers.get("sec-fetch-site")
    if site == "same-origin":  # true even behind a proxy that rewrites Host
        return False
    if origin is not None and origin.partition("://")[2].lower() != headers.get("host", "").lower():
        return True
    return site in ("cross-site", "same-site") and headers.get("sec-fetch-dest") != "document"


def _request_too_large(megabytes: float) -> Problem:
    remedy = "Send less, or raise SPANGRAPH_MAX_REQUEST_MB"
    return Problem("too_large", f"The request is larger than {megabytes:g} MB. {remedy}.", 413)
