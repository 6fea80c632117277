"""`spangraph remove`"""

from typing import Annotated

import typer

from spangraph.errors import InputError
from spangraph_server.cli.connection import Folder, Url, connect
from spangraph_server.cli.list import resolve
from spangraph_server.cli.output import AsJson, print_json, print_table, say


def command(
    documents: Annotated[
        list[str], typer.Argument(metavar="NAME", help="Ids or names, as `spangraph list` shows them.")
    ],
    force: Annotated[bool, typer.Option("--force", help="Even if trackers have picks or reviews in them.")] = False,
    as_json: AsJson = False,
    url: Url = None,
    data_dir: Folder = None,
) -> None:
    """Delete stored documents. The files that they came from stay."""
    from spangraph_server.client import ServiceError

    removed, failed = {}, []
    with connect(url, data_dir) as (client, _):
        stored = client.documents()
        names = {document["id"]: document["name"] for document in stored}
        for given in documents:
            try:
                if (document := resolve(given, stored)) not in removed:
                    client.remove(document, force=force)
                    removed[document] = names[document]
            except (InputError, ServiceError) as error:
                failed.append({"document": given, "detail": str(error)})
                say(f"Error: {given}: {error}".replace("with force", "with --force"), "red")
    if as_json:
        print_json({"removed": list(removed), "failed": failed})
    elif removed:
        print_table(["id", "removed"], removed.items())
    raise typer.Exit(1 if failed else 0)
