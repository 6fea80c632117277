"""`spangraph add`"""

from pathlib import Path
from typing import Annotated

import typer

from spangraph_server.cli.connection import Folder, Url, connect
from spangraph_server.cli.list import print_documents
from spangraph_server.cli.output import AsJson, print_json
from spangraph_server.cli.uploads import Password, find_pdfs, upload_all


def command(
    paths: Annotated[list[Path], typer.Argument(metavar="PDF", help="PDFs, or folders of them.")],
    collection: Annotated[
        list[str] | None, typer.Option("--collection", "-c", metavar="NAME", help="Put them in this one.")
    ] = None,
    password: Password = None,
    as_json: AsJson = False,
    url: Url = None,
    data_dir: Folder = None,
) -> None:
    """Store PDFs and wait until they are searchable. A bad file is reported and does not stop the rest."""
    pdfs = find_pdfs(paths)
    with connect(url, data_dir, create=True) as (client, _):
        uploads = upload_all(client, pdfs, password, collection or ())
    documents = [upload.document for upload in uploads if upload.document]
    failed = [{"file": str(upload.path), **upload.error} for upload in uploads if upload.error]
    if as_json:
        print_json({"documents": documents, "failed": failed})
    elif documents:
        print_documents(documents)
    raise typer.Exit(1 if failed else 0)
