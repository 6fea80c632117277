"""Adding many files with a progress bar, carrying on past those that cannot be used."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from spangraph.errors import InputError
from spangraph_server.cli.output import say
from spangraph_server.cli.progress import counting, shown_progress

if TYPE_CHECKING:
    from spangraph_server.client import Client
    from spangraph_server.client.types import Document

Password = Annotated[str | None, typer.Option(envvar="SPANGRAPH_PDF_PASSWORD", help="For encrypted PDFs.")]

FILE_FAULTS = ("not_pdf", "damaged", "password_required", "no_text", "too_large")  # other refusals stop a command
AHEAD = 8  # files sent before the first is waited for, which keeps the workers busy


@dataclass
class Upload:
    path: Path
    document: Document | None = None
    error: dict[str, str] | None = None


def find_pdfs(paths: Iterable[Path]) -> list[Path]:
    """Files as they are given, and the PDFs anywhere in a folder, apart from hidden ones and highlighted copies."""

    def refuse(error: OSError) -> None:
        raise InputError(f"Cannot read {error.filename}: {error.strerror}.")

    found: list[Path] = []
    for path in paths:
        inside = []
        for folder, folders, names in os.walk(path, onerror=refuse) if path.is_dir() else ():
            folders[:] = [name for name in folders if not name.startswith(".")]
            pdfs = (name for name in names if name.lower().endswith(".pdf") and not name.startswith("."))
            inside += [
                Path(folder, n) for n in pdfs if not (folder.endswith("-sources") and n.endswith("-highlighted.pdf"))
            ]
        if path.is_dir() and not inside:
            raise InputError(f"There are no PDFs in {path}.")
        found += sorted(inside) or [path]
    return list(dict.fromkeys(found))


def upload_all(
    client: Client, paths: Sequence[Path], password: str | None, collections: Sequence[str] = ()
) -> list[Upload]:
    """Returns once each is searchable or has failed. Failures are reported on standard error."""
    from spangraph_server.client import ServiceError

    uploads = [Upload(path) for path in paths]

    def attempt(upload: Upload, done: int | None) -> None:
        try:
            if done is None:
                upload.document = client.add(upload.path, password=password, collections=collections, wait=False)
            elif upload.document:
                upload.document = client.wait(upload.document["id"], lambda share: show(done + share))
        except OSError as error:
            upload.error = {"code": "unreadable", "detail": f"{error.strerror}."}
        except ServiceError as error:
            has_failed = done is not None and error.status == 422  # it was stored, and its job failed
            if not (has_failed or error.code in FILE_FAULTS):
                raise
            upload.document, upload.error = None, {"code": error.code, "detail": error.detail}

    def show(done: float) -> None:
        progress("Reading PDFs", done, len(uploads))

    with shown_progress() as progress:
        show(0)
        for i in range(len(uploads) + AHEAD):
            if i < len(uploads):
                attempt(uploads[i], None)
            if i >= AHEAD:
                attempt(uploads[i - AHEAD], i - AHEAD)
                show(i - AHEAD + 1)
    for upload in uploads:
        if upload.error:
            say(f"Error: {upload.path}: {upload.error['detail']}", "red")
    return uploads


def wait_for_pending(client: Client, collection: str | None) -> None:
    """After a change of model, stored documents are read anew, and an answer without them would be incomplete."""
    from spangraph_server.client import ServiceError

    if pending := [found for found in client.documents(collection) if found["status"] in ("queued", "processing")]:
        with shown_progress() as progress:
            for document in counting(pending, "Waiting for stored documents", progress):
                with suppress(ServiceError):  # one that fails is listed as failed in what follows
                    client.wait(document["id"])
