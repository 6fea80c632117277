"""The `spangraph` command. Each command imports what it needs when it runs, so that --help answers at once."""

import os
import sys
from importlib import import_module

import typer

from spangraph.errors import InputError
from spangraph_server.text import one_line

# Each is a module of this package with a function `command`.
COMMANDS = [
    "track",
    "serve",
    "add",
    "search",
    "embed",
    "list",
    "remove",
    "samples",
    "train",
    "evaluate",
    "paper",
    "worker",
    "migrate",
    "backup",
    "restore",
]

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


@app.callback()
def _spangraph() -> None:
    """Find the same data point across PDFs."""


for _name in COMMANDS:
    app.command(_name)(import_module(f"{__name__}.{_name}").command)


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin, on cores that workers need
    try:
        app(prog_name="spangraph")
    except (InputError, OSError) as error:
        typer.echo("\n".join(map(one_line, f"Error: {error}".split("\n"))), err=True)
        sys.exit(1)
