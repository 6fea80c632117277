"""`spangraph restore`"""

from pathlib import Path
from typing import Annotated

import typer

from spangraph_server.cli.options import DataDir


def command(folder: Annotated[Path, typer.Argument(help="A backup.")], data_dir: DataDir = None) -> None:
    """Copy a backup into an empty data folder, or into an empty database and its blob store."""
    from spangraph_server.settings import Settings
    from spangraph_server.store.backup import restore

    typer.echo(f"Documents restored from {folder}: {restore(folder, Settings.load(data_dir=data_dir))}")
