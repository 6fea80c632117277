"""`spangraph search`"""

from typing import Annotated

import typer

from spangraph.errors import InputError
from spangraph_server.cli.connection import Folder, Url, connect
from spangraph_server.cli.list import Collection, resolve
from spangraph_server.cli.output import SPAN_COLUMNS, AsJson, print_json, print_table, say, span_columns
from spangraph_server.cli.uploads import wait_for_pending


def command(
    words: Annotated[
        list[str] | None, typer.Argument(metavar="WORDS", help="What to look for, such as: capex 2023.")
    ] = None,
    span: Annotated[str | None, typer.Option(help="A span's id, to find its counterparts instead.")] = None,
    collection: Collection = None,
    document: Annotated[
        list[str] | None, typer.Option("--document", "-d", metavar="NAME", help="Only this id or name.")
    ] = None,
    kind: Annotated[
        list[str] | None, typer.Option(metavar="KIND", help="Only spans of this kind: cell, text or figure.")
    ] = None,
    k: Annotated[int, typer.Option("-k", min=1, help="How many hits.")] = 10,
    per_document: Annotated[int | None, typer.Option(min=1, help="At most this many from each document.")] = None,
    as_json: AsJson = False,
    url: Url = None,
    data_dir: Folder = None,
) -> None:
    """Search the stored documents by words, or for the counterparts of a span."""
    if bool(words) == bool(span):
        raise InputError("Give words to look for, or --span with a span's id.")
    with connect(url, data_dir) as (client, is_server):
        if not is_server:
            wait_for_pending(client, collection)
        hits = client.search(
            " ".join(words) if words else None,
            span=span,
            documents=[resolve(given, stored) for stored in [client.documents()] for given in document]
            if document
            else None,
            collection=collection,
            kinds=[name.lower() for name in kind] if kind else None,
            k=k,
            per_document=per_document,
        )
        names = {found: client.document(found)["name"] for found in {hit["span"]["document"] for hit in hits}}
    if as_json:
        print_json({"hits": hits})
    elif hits:
        rows = ((f"{hit['score']:.3f}", names[hit["span"]["document"]], *span_columns(hit["span"])) for hit in hits)
        print_table(["score", "document", *SPAN_COLUMNS], rows, ["score", "page"])
    else:
        say("No hits. Add documents with `spangraph add`, or loosen the filters.")
