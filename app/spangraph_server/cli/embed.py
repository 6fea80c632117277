"""`spangraph embed`"""

import io
import json
from pathlib import Path
from typing import Annotated

import typer

from spangraph.errors import InputError
from spangraph_server.cli.connection import Url, connect
from spangraph_server.cli.options import ModelDir
from spangraph_server.cli.output import (
    SPAN_COLUMNS,
    AsJson,
    check_writable,
    print_json,
    print_table,
    say,
    span_columns,
    write_file,
)
from spangraph_server.cli.uploads import Password


def command(
    pdf: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="A PDF.")],
    out: Annotated[
        list[Path] | None,
        typer.Option(
            "--out",
            "-o",
            metavar="FILE",
            help="Write FILE.npy (a row for each span) or FILE.json (spans with embeddings).",
        ),
    ] = None,
    password: Password = None,
    as_json: AsJson = False,
    url: Url = None,
    model: ModelDir = None,
) -> None:
    """Cut a PDF into spans and embed each. It needs no server and stores nothing."""
    for path in out or ():
        if path.suffix.lower() not in (".npy", ".json"):
            raise InputError(f"Cannot tell the format of {path}. End its name with .npy or .json.")
        check_writable(path)
    with connect(url, None, model, stored=False) as (client, _):
        embedded = client.embed(pdf, password=password)
    for path in out or ():
        if path.suffix.lower() == ".npy":
            import numpy as np

            np.save(content := io.BytesIO(), np.array([span["embedding"] for span in embedded["spans"]], np.float32))
            write_file(path, content.getvalue())
        else:
            write_file(path, json.dumps(embedded).encode())
        say(f"Wrote {len(embedded['spans']):,} spans to {path}.")
    if embedded["unread_pages"]:
        say(f"These pages could not be read: {', '.join(map(str, embedded['unread_pages']))}.", "yellow")
    if as_json:
        print_json(embedded)
    elif not out:
        print_table(SPAN_COLUMNS, map(span_columns, embedded["spans"]), ["page"])
        say("For the embeddings themselves, add --json or --out FILE.npy.")
