"""Printing. Results go to standard output and the rest to standard error, and none of it can command a terminal."""

import json
import os
import sys
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from spangraph.errors import InputError
from spangraph.files import replacing
from spangraph_server.text import one_line

if TYPE_CHECKING:
    from spangraph_server.client.types import Span

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")]

SPAN_COLUMNS = "page", "text", "unit", "period", "under"
PIPED_WIDTH = 10_000  # so that a row stays one line for grep


def say(message: str, colour: str | None = None) -> None:
    typer.secho(one_line(message), err=True, fg=colour)


def print_json(content: Any) -> None:
    typer.echo(json.dumps(content))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], right: Collection[str] = ()) -> None:
    """Ids are never folded, so that they can be copied."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, pad_edge=False, header_style="bold")
    for name in header:
        table.add_column(
            name, justify="right" if name in right else "left", no_wrap=name in (*right, "id"), overflow="fold"
        )
    for row in rows:
        table.add_row(*(Text("" if value is None else one_line(str(value))) for value in row))
    Console(width=None if sys.stdout.isatty() else PIPED_WIDTH).print(table)


def check_writable(path: Path) -> None:
    """Before the work, so that none is wasted."""
    if path.is_dir() or not (path.parent.is_dir() and os.access(path.parent, os.W_OK)):
        raise InputError(f"Cannot write {path}. Name a file in a folder that exists and that you may write to.")


def write_file(path: Path, content: bytes) -> None:
    """An earlier file of that name stays whole if this fails."""
    try:
        path.parent.mkdir(exist_ok=True)
        with replacing(path) as draft:
            draft.write_bytes(content)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Close it if it is open, or name another.") from None


def span_columns(span: Span) -> tuple[object, ...]:
    """Under `SPAN_COLUMNS`."""
    from spangraph_server.exports.grid import period_name, scale_name

    context = span["context"]
    scale = None if span["value"] is None or span["scale"] == 1 else scale_name(span["scale"])
    unit = ", ".join(filter(None, (span["unit"], scale)))
    place = ": ".join(filter(None, (context["section"], context["row"]))) or context["title"]
    return span["page"], span["text"], unit, period_name(span) if span["period"] else "", place
