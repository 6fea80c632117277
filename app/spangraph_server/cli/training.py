"""What the commands that train and measure models share."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from spangraph.training.labels import Corpus
    from spangraph.training.progress import Progress

Series = Annotated[
    list[Path] | None,
    typer.Option(help="A folder of consecutive reports, or of such folders. Needs no labels. May be repeated."),
]
Tagged = Annotated[list[Path] | None, typer.Option(help="A folder of PDFs with their XBRL tags. May be repeated.")]
Pairs = Annotated[list[Path] | None, typer.Option(help="Labelled pairs in CSV or JSON Lines. May be repeated.")]
Cache = Annotated[Path | None, typer.Option(help="Where read pages are kept.", show_default="~/.cache/spangraph")]
Seed = Annotated[int, typer.Option(min=0, help="Decides the split and the order of training.")]


def cache_folder(given: Path | None) -> Path:
    folder = given or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "spangraph"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # it holds the text of the user's reports
    return folder


def read_corpus(
    series: Sequence[Path] | None,
    tagged: Sequence[Path] | None,
    pairs: Sequence[Path] | None,
    cache: Path,
    progress: Progress,
) -> Corpus:
    from spangraph.training.labels import build_corpus

    return build_corpus(series or (), tagged or (), pairs or (), cache, lambda *done: progress("Reading PDFs", *done))
