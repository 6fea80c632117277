"""`spangraph paper`"""

from pathlib import Path
from typing import Annotated

import typer

from spangraph_server.cli.options import Device
from spangraph_server.cli.progress import shown_progress
from spangraph_server.cli.training import Cache, Pairs, Seed, Series, Tagged, cache_folder, read_corpus


def command(
    out: Annotated[Path, typer.Option(help="Folder for the tables and the figure.")],
    series: Series = None,
    tagged: Tagged = None,
    pairs: Pairs = None,
    page_pairs: Annotated[int, typer.Option(min=2, help="Pairs of pages in all.")] = 70,
    epochs: Annotated[int, typer.Option(min=1, help="The paper takes 400.")] = 12,
    folds: Annotated[int, typer.Option(min=2, help="The paper takes 5.")] = 2,
    seed: Seed = 0,
    device: Device = None,
    cache: Cache = None,
) -> None:
    """Redraw the paper's results on your data: Figure 2, Table 1 beside LayoutLM, and the analogy test."""
    from spangraph.model import best_device
    from spangraph.training import page_pairs as pages
    from spangraph.training.presets import PAPER
    from spangraph.training.reproduction import Experiment, write_results

    kept = cache_folder(cache)
    out.mkdir(parents=True, exist_ok=True)
    with shown_progress() as progress:
        chosen = pages.page_pairs(read_corpus(series, tagged, pairs, kept, progress), page_pairs, seed)
        results = Experiment(chosen, PAPER, epochs, folds, seed, best_device(device), kept).run(progress)
    typer.echo(write_results(out, results))
