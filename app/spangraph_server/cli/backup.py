"""`spangraph backup`"""

from pathlib import Path
from typing import Annotated

import typer

from spangraph_server.cli.options import DataDir


def command(folder: Annotated[Path, typer.Argument(help="A new folder.")], data_dir: DataDir = None) -> None:
    """Copy every document and all saved work into a folder. The service can keep running."""
    from spangraph_server.settings import Settings
    from spangraph_server.store.backup import back_up

    typer.echo(f"Documents backed up to {folder}: {back_up(Settings.load(data_dir=data_dir), folder)}")
