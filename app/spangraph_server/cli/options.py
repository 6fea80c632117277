"""Options that several commands share. One that is left out takes its value from the environment."""

from pathlib import Path
from typing import Annotated

import typer

DataDir = Annotated[
    Path | None, typer.Option(help="Folder for everything that is kept.", show_default="spangraph-data")
]
ModelDir = Annotated[Path | None, typer.Option(help="Checkpoint folder.", show_default="the shipped model")]
Device = Annotated[str | None, typer.Option(help="cpu, cuda or cuda:N.", show_default="CUDA when there is one")]
