"""`spangraph train`"""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal

import typer

from spangraph.errors import InputError
from spangraph_server.cli.options import Device
from spangraph_server.cli.progress import shown_progress
from spangraph_server.cli.training import Cache, Pairs, Seed, Series, Tagged, cache_folder, read_corpus

_PAPER, _ABLATION = "The paper preset", "Ablations of the default preset, from scratch"


def _with(settings: Any, **given: Any) -> Any:
    return replace(settings, **{name: value for name, value in given.items() if value is not None})


def command(
    out: Annotated[Path, typer.Option(help="A new folder for the checkpoint. The same command resumes a broken run.")],
    series: Series = None,
    tagged: Tagged = None,
    pairs: Pairs = None,
    preset: Annotated[Literal["default", "paper"], typer.Option(help="Which network.")] = "default",
    model: Annotated[
        Path | None, typer.Option(help="Checkpoint to fine-tune.", show_default="the shipped model")
    ] = None,
    from_scratch: Annotated[bool, typer.Option("--from-scratch", help="Start from word vectors alone.")] = False,
    steps: Annotated[int | None, typer.Option(min=1, show_default="300 to fine-tune; more from scratch")] = None,
    holdout: Annotated[float, typer.Option(min=0, max=0.9, help="Share of companies to measure on.")] = 0.15,
    folds: Annotated[int, typer.Option(min=0, help="Also cross-validate, in this many folds.")] = 0,
    seed: Seed = 0,
    device: Device = None,
    cache: Cache = None,
    encoder: Annotated[
        str | None, typer.Option(help="A transformers model.", show_default="BERT-base", rich_help_panel=_PAPER)
    ] = None,
    pooling: Annotated[Literal["mean", "cls"] | None, typer.Option(show_default="mean", rich_help_panel=_PAPER)] = None,
    order: Annotated[
        int | None,
        typer.Option(min=1, max=8, help="Hops; 1 is pure message passing.", show_default="8", rich_help_panel=_PAPER),
    ] = None,
    page_pairs: Annotated[int, typer.Option(min=1, help="Pairs of pages to train on.", rich_help_panel=_PAPER)] = 70,
    edges: Annotated[Literal["reading", "four", "none"] | None, typer.Option(rich_help_panel=_ABLATION)] = None,
    attention: Annotated[Literal["shared", "flat"] | None, typer.Option(rich_help_panel=_ABLATION)] = None,
) -> None:
    """Fine-tune the model on your reports, or train one from scratch. With no data it trains on generated samples."""
    if preset != "paper" and (encoder or pooling or order):
        raise InputError("--encoder, --pooling and --order belong to the paper's network. Add --preset paper.")
    if (edges or attention) and (preset == "paper" or not from_scratch):
        raise InputError("--edges and --attention change the default network, so they need --from-scratch.")
    if model and (from_scratch or preset == "paper"):
        raise InputError("--model keeps that checkpoint's network. Leave out --from-scratch and --preset.")

    from spangraph.network.checkpoint import SHIPPED, read_config
    from spangraph.samples import write_samples
    from spangraph.training import presets
    from spangraph.training.job import Job, train

    if preset == "paper":
        start, recipe = _with(presets.PAPER, encoder=encoder, pooling=pooling, order=order), presets.AS_THE_PAPER
    elif from_scratch:
        start, recipe = _with(presets.DEFAULT, edges=edges, attention=attention), presets.FROM_SCRATCH
    else:
        start = model or SHIPPED
        recipe = presets.AS_THE_PAPER if read_config(start).encoder else presets.FINE_TUNING
    job = Job(
        out, start, _with(recipe, steps=steps, seed=seed), cache_folder(cache), holdout, page_pairs, folds, device
    )
    job.check()
    with shown_progress() as progress, TemporaryDirectory() as samples:
        if not (series or tagged or pairs):
            typer.echo(
                "No --series, --tagged or --pairs was given, so this trains on generated sample reports.", err=True
            )
            write_samples(Path(samples))
            series = [Path(samples)]
        results = train(read_corpus(series, tagged, pairs, job.cache, progress), job, progress)
    typer.echo(f"{results}\n\nWrote {out}. Serve it with: spangraph serve --model {out}")
