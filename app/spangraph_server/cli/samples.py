"""`spangraph samples`"""

from pathlib import Path
from typing import Annotated

import typer

from spangraph.errors import InputError


def command(
    folder: Annotated[Path, typer.Argument(help="Where to write them, a folder for each company.")],
    issues: Annotated[int, typer.Option(min=1, max=40, help="Quarters in each series.")] = 6,
    seed: Annotated[int, typer.Option(help="Another seed gives other figures.")] = 0,
) -> None:
    """Write quarterly reports of two fictional companies, to try spangraph on."""
    from spangraph.samples import write_samples

    try:
        paths = write_samples(folder, issues, seed)
    except OSError as error:
        raise InputError(f"Cannot write {error.filename or folder}: {error.strerror}. Choose another folder.") from None
    typer.echo("\n".join(map(str, paths)))
