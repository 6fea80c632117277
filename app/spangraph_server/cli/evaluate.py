"""`spangraph evaluate`"""

import json
from typing import Annotated

import typer

from spangraph_server.cli.options import Device, ModelDir
from spangraph_server.cli.output import AsJson
from spangraph_server.cli.progress import shown_progress
from spangraph_server.cli.training import Cache, Pairs, Seed, Series, Tagged, cache_folder, read_corpus


def command(
    series: Series = None,
    tagged: Tagged = None,
    pairs: Pairs = None,
    model: ModelDir = None,
    holdout: Annotated[
        float | None,
        typer.Option(min=0.01, max=0.9, help="Measure only what `train` holds out with this share and the same seed."),
    ] = None,
    seed: Seed = 0,
    device: Device = None,
    cache: Cache = None,
    as_json: AsJson = False,
) -> None:
    """Measure a model on reports that it was not trained on."""
    from spangraph.model import Model
    from spangraph.training.evaluation import embed_corpus, evaluate, rollout_scores, table
    from spangraph.training.job import exercises_for, hold_out

    loaded = Model.load(model, device)
    with shown_progress() as progress:
        corpus = read_corpus(series, tagged, pairs, cache_folder(cache), progress)
        if holdout:
            corpus = hold_out(corpus, holdout, seed)[1]
        progress("Searching", 0, 1)
        scores = evaluate(loaded, corpus, exercises_for(loaded, corpus, seed), embed_corpus(loaded, corpus))
        rollout = rollout_scores(loaded, corpus)
        progress("Searching", 1, 1)
    typer.echo(
        json.dumps(scores | rollout, indent=1)
        if as_json
        else f"{table('Suite', scores)}\n\n{table('Heaviest', rollout)}"
    )
