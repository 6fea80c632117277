"""`spangraph list`"""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

import typer

from spangraph.errors import InputError
from spangraph_server.cli.connection import Folder, Url, connect
from spangraph_server.cli.output import AsJson, print_json, print_table, say

if TYPE_CHECKING:
    from spangraph_server.client.types import Document

Collection = Annotated[str | None, typer.Option("--collection", "-c", help="Only this collection.")]


def command(
    collection: Collection = None,
    trackers: Annotated[bool, typer.Option("--trackers", help="List the saved trackers instead.")] = False,
    as_json: AsJson = False,
    url: Url = None,
    data_dir: Folder = None,
) -> None:
    """List the stored documents, or the saved trackers."""
    with connect(url, data_dir) as (client, _):
        saved = [one for one in client.trackers() if collection in (None, one["collection"])] if trackers else []
        documents = [] if trackers else client.documents(collection)
    if as_json:
        print_json({"trackers": saved} if trackers else {"documents": documents})
    elif saved:
        rows = ((one["id"], one["name"], one["collection"] or "(every document)", one["pick_count"]) for one in saved)
        print_table(["id", "name", "collection", "picks"], rows, ["picks"])
    elif documents:
        print_documents(documents)
    else:
        say("No trackers. Save one on the web page." if trackers else "No documents. Add some with `spangraph add`.")


def print_documents(documents: Iterable[Document]) -> None:
    def status(document: Document) -> str:
        unread = len(document["unread_pages"])
        remark = document["error"]["code"] if document["error"] else f"{unread} unread" if unread else None
        return f"{document['status']} ({remark})" if remark else document["status"]

    rows = (
        (
            one["id"],
            one["name"],
            one["period_end"] or one["period_year"],
            one["pages"],
            status(one),
            ", ".join(one["collections"]),
        )
        for one in documents
    )
    print_table(["id", "name", "period", "pages", "status", "collections"], rows, ["pages"])


def resolve(given: str, documents: Iterable[Document]) -> str:
    """The id of the stored document that has this id or, failing that, is the only one of this name."""
    found = [document["id"] for document in documents if given in (document["id"], document["name"])]
    if len(found) > 1 and given not in found:
        raise InputError(f"{len(found)} documents are named {given!r}. Give an id: {', '.join(found[:5])}.")
    if not found:
        raise InputError(f"There is no document {given!r}. `spangraph list` shows their ids and names.")
    return given if given in found else found[0]
