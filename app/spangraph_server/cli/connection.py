"""Where a command works: on a server, or on a data folder through a service of its own."""

import logging
import os
import secrets
import signal
import socket
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from spangraph.errors import InputError

if TYPE_CHECKING:
    from spangraph_server.client import Client

Url = Annotated[str | None, typer.Option(help="The server to use.", show_default="SPANGRAPH_URL")]
Folder = Annotated[Path | None, typer.Option("--data-dir", help="Work on this data folder, with no server running.")]


@contextmanager
def connect(
    url: str | None, folder: Path | None, model: Path | None = None, *, stored: bool = True, create: bool = False
) -> Iterator[tuple[Client, bool]]:
    """A client, and whether its server outlives the command.

    With neither a URL nor a folder, a command that needs nothing `stored` gets a temporary folder. Any other uses the
    local server or, if none listens, the usual data folder. `create` allows a `folder` that is new.
    """
    from spangraph_server.client import Client, ServiceError

    if url and folder:
        raise InputError("Give --url or --data-dir, not both.")
    url = None if folder else url or os.environ.get("SPANGRAPH_URL")
    try:
        with ExitStack() as stack:
            if stored and not (url or folder):
                url, folder = _usual_place()
            if url:
                if model:
                    raise InputError(f"The server at {url} has a model of its own. Leave out --model.")
                yield stack.enter_context(Client(url)), True
                return
            if folder and not (create or _is_data_folder(folder)):
                raise InputError(f"There is no data folder {folder}. Add documents to it first, or name another.")
            yield stack.enter_context(_own_service(folder, model, warm=create or not stored)), False
    except ServiceError as error:
        raise InputError(error.detail) from None


def _is_data_folder(folder: Path) -> bool:
    from spangraph_server.store.database import SQLITE_FILE

    return (folder / SQLITE_FILE).is_file()


def _usual_place() -> tuple[str | None, Path | None]:
    port, folder = (
        os.environ.get("SPANGRAPH_PORT") or "8000",
        Path(os.environ.get("SPANGRAPH_DATA_DIR") or "spangraph-data"),
    )
    url = f"http://127.0.0.1:{port}"
    try:
        socket.create_connection(("127.0.0.1", int(port)), timeout=5).close()
    except OSError, ValueError, OverflowError:
        if _is_data_folder(folder):
            return None, folder
        remedy = "Start one with `spangraph serve`, name one with --url, or work without one with --data-dir"
        raise InputError(f"No server answers at {url}. {remedy}.") from None
    return url, None


@contextmanager
def _own_service(folder: Path | None, model: Path | None, warm: bool) -> Iterator[Client]:
    from pydantic import SecretStr

    from spangraph_server.api.private import serve_privately
    from spangraph_server.client import Client
    from spangraph_server.settings import Settings
    from spangraph_server.store.storage import FolderInUse

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the temporary copies of PDFs are removed
    logging.getLogger("spangraph_server").setLevel(logging.ERROR)  # a command reports its own failures
    key = secrets.token_hex(16)
    # A folder is self-contained, whatever database, bucket or broker the environment names for a server.
    own = {"api_key": SecretStr(key), **dict.fromkeys(("database_url", "blob_url", "broker_url"))}
    with ExitStack() as stack:
        folder = folder or Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="spangraph-")))
        settings = Settings.load(data_dir=folder, model=model, query_process=False).model_copy(update=own)
        try:
            url = stack.enter_context(serve_privately(settings, warm))
        except FolderInUse:
            remedy = "If that is a server, give its address with --url"
            raise InputError(f"Another spangraph is using the data folder {folder}. {remedy}.") from None
        yield stack.enter_context(Client(url, key))
