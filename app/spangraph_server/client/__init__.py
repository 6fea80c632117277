"""A typed client for the HTTP service. It needs only httpx.

with Client("http://127.0.0.1:8000") as client:
    client.add("q1.pdf", collections=["acme"])
    table = client.track(texts=["total net sales"], collection="acme")
"""

import os
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Self, cast
from urllib.parse import quote

import httpx

from spangraph_server.client.types import (
    Alignment,
    Document,
    Embedded,
    Extent,
    Hit,
    Pick,
    Span,
    Table,
    Tracker,
    Verdict,
)

__all__ = ["Client", "ServiceError"]

DEFAULT_URL = "http://127.0.0.1:8000"
POLL_SECONDS = 0.1
BUSY_TRIES = 30  # of a request that the server is too busy for, a few seconds apart


class ServiceError(Exception):
    """A refusal by the server, with its stable `code`; or `unreachable`, with no `status`."""

    def __init__(self, code: str, detail: str, status: int | None = None) -> None:
        super().__init__(code, detail, status)
        self.code = code
        self.detail = detail
        self.status = status

    def __str__(self) -> str:
        return self.detail


class Client:
    """The URL and the key default to SPANGRAPH_URL and SPANGRAPH_API_KEY."""

    def __init__(self, url: str | None = None, api_key: str | None = None, *, timeout: float = 900) -> None:
        url = (url or os.environ.get("SPANGRAPH_URL") or DEFAULT_URL).strip().rstrip("/")
        self.url = url if "://" in url else f"http://{url}"
        key = (api_key or os.environ.get("SPANGRAPH_API_KEY", "")).strip()
        try:
            is_local = httpx.URL(self.url).host in ("127.0.0.1", "localhost", "::1")
        except httpx.InvalidURL as error:
            raise ServiceError("unreachable", f"{self.url} is not a URL ({error}). Use http://HOST:PORT.") from None
        self._http = httpx.Client(
            base_url=self.url,
            headers={b"Authorization": f"Bearer {key}".encode()} if key else {},
            timeout=httpx.Timeout(timeout, connect=10),
            transport=httpx.HTTPTransport() if is_local else None,  # never through a proxy
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    def add(
        self, pdf: Path | str, *, password: str | None = None, collections: Sequence[str] = (), wait: bool = True
    ) -> Document:
        """Store a PDF and, with `wait`, return once it is searchable."""
        form = {"password": password or "", "collection": list(collections)}
        return cast(Document, self._upload("/v1/documents", pdf, form, wait=wait))

    def wait(self, document: str, progress: Callable[[float], object] = lambda share: None) -> Document:
        """Until a document is searchable. Raises the error that it failed with."""
        while (found := self.document(document))["status"] in ("queued", "processing"):
            progress(found["progress"])
            time.sleep(POLL_SECONDS)
        if error := found["error"] if found["status"] == "failed" else None:
            raise ServiceError(error["code"], error["detail"], 422)
        return found

    def embed(self, pdf: Path | str, *, password: str | None = None) -> Embedded:
        """Every span with its embedding. Nothing is stored."""
        return cast(Embedded, self._upload("/v1/embed", pdf, {"password": password or ""}))

    def document(self, document: str) -> Document:
        return cast(Document, self._get(_path("documents", document)))

    def documents(self, collection: str | None = None) -> list[Document]:
        """In the order of upload."""
        found: list[Document] = []
        cursor: str | None = ""
        while cursor is not None:
            page = self._get("/v1/documents", collection=collection, limit=1000, cursor=cursor)
            found += page["documents"]
            cursor = page["next"]
        return found

    def remove(self, document: str, *, force: bool = False) -> None:
        """It takes `force` if a tracker has picks or reviews in the document."""
        self.request("DELETE", _path("documents", document), params={"force": force})

    def spans(self, document: str, page: int | None = None, *, embeddings: bool = False) -> list[Span]:
        return cast(
            list[Span], self._get(_path("documents", document, "spans"), page=page, embeddings=embeddings)["spans"]
        )

    def pdf(self, document: str) -> bytes:
        return self.request("GET", _path("documents", document, "source.pdf")).content

    def picture(self, document: str, page: int) -> bytes:
        """A PNG."""
        return self.request("GET", _path("documents", document, "pages", f"{page}.png")).content

    def page_sizes(self, document: str) -> list[tuple[float, float]]:
        return [(page["width"], page["height"]) for page in self._get(_path("documents", document, "pages"))["pages"]]

    def search(
        self,
        text: str | None = None,
        *,
        span: str | None = None,
        vector: Sequence[float] | None = None,
        documents: Sequence[str] | None = None,
        collection: str | None = None,
        pages: Sequence[int] | None = None,
        kinds: Sequence[str] | None = None,
        k: int = 10,
        per_document: int | None = None,
    ) -> list[Hit]:
        """Give one of `text`, `span` and `vector`."""
        query = {"text": text, "span": span, "vector": None if vector is None else list(map(float, vector))}
        filters = {"documents": documents, "collection": collection, "pages": pages, "kinds": kinds}
        return cast(list[Hit], self._post("/v1/search", **query, **filters, k=k, per_document=per_document)["hits"])

    def track(
        self,
        spans: Sequence[str] = (),
        *,
        texts: Sequence[str] = (),
        places: Sequence[Mapping[str, Any]] = (),
        source: str | None = None,
        documents: Sequence[str] | None = None,
        collection: str | None = None,
        in_time_order: bool = False,
    ) -> Table:
        """A series for each pick. Picks are span ids, words to look for (in `source`, if given) or places on pages."""
        picks = {"spans": spans, "texts": texts, "places": places, "source": source}
        return cast(
            Table,
            self._post("/v1/track", **picks, documents=documents, collection=collection, in_time_order=in_time_order),
        )

    def align(self, a: str, b: str) -> Alignment:
        return cast(Alignment, self._post("/v1/align", a=a, b=b))

    def trackers(self) -> list[Tracker]:
        return cast(list[Tracker], self._get("/v1/trackers")["trackers"])

    def create_tracker(self, name: str, collection: str | None = None, spans: Sequence[str] = ()) -> Tracker:
        return cast(Tracker, self._post("/v1/trackers", name=name, collection=collection, spans=spans))

    def delete_tracker(self, tracker: str) -> None:
        self.request("DELETE", _path("trackers", tracker))

    def series(self, tracker: str) -> Table:
        return cast(Table, self._get(_path("trackers", tracker)))

    def add_picks(self, tracker: str, spans: Sequence[str], extent: Extent = "cell") -> list[Pick]:
        return cast(list[Pick], self._post(_path("trackers", tracker, "picks"), spans=spans, extent=extent)["picks"])

    def review(self, tracker: str, pick: str, document: str, verdict: Verdict | None, span: str | None = None) -> None:
        """Confirm, correct or reject a point, or with None undo that. `series` then shows what follows from it."""
        path = _path("trackers", tracker, "picks", pick, "points", document)
        if verdict is None:
            self.request("DELETE", path)
        else:
            self.request("PUT", path, json={"review": verdict, "span": span})

    def export(self, tracker: str, kind: Literal["xlsx", "csv", "json"] = "xlsx") -> bytes:
        return self.request("GET", _path("trackers", tracker, f"export.{kind}")).content

    def request(self, method: str, path: str, **options: Any) -> httpx.Response:
        """Any route, with httpx's options. Waits while the server is too busy, and raises `ServiceError`."""
        for tries_left in reversed(range(BUSY_TRIES)):
            try:
                reply = self._http.request(method, path, **options)
            except httpx.RequestError as error:
                cause = "a header holds a control character" if isinstance(error, httpx.LocalProtocolError) else error
                remedy = "Check the address, or start a server with `spangraph serve`"
                raise ServiceError("unreachable", f"No answer from {self.url} ({cause}). {remedy}.") from None
            if reply.status_code != 429 or not tries_left:
                break
            pause = reply.headers.get("retry-after", "")
            time.sleep(min(int(pause), 10) if pause.isdecimal() else 2)
        kind = reply.headers.get("content-type", "")
        if kind.startswith("application/problem+json") and {"code", "detail"} <= (problem := reply.json()).keys():
            raise ServiceError(problem["code"], problem["detail"], reply.status_code)
        if not reply.is_success or kind.startswith("text/html"):
            answer = f"{reply.status_code} {reply.reason_phrase}, which did not come from spangraph"
            raise ServiceError("unreachable", f"{self.url} answered {answer}. Check the address.", reply.status_code)
        return reply

    def _get(self, path: str, **params: Any) -> Any:
        return self.request(
            "GET", path, params={key: value for key, value in params.items() if value is not None}
        ).json()

    def _post(self, path: str, **body: Any) -> Any:
        return self.request("POST", path, json=body).json()

    def _upload(self, path: str, pdf: Path | str, form: Mapping[str, Any], **params: Any) -> Any:
        name = Path(pdf).name.encode(errors="replace").decode()  # a file's name need not be UTF-8
        with Path(pdf).open("rb") as file:
            return self.request("POST", path, params=params, data=form, files={"file": (name, file)}).json()


def _path(*parts: str) -> str:
    return "/v1/" + "/".join(quote(part, safe="") for part in parts)
