"""What a checkpoint says of itself: its model card and loss curves."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np

from spangraph.model import Model
from spangraph.training.charts import draw_lines
from spangraph.training.evaluation import Scores, table
from spangraph.training.labels import Corpus
from spangraph.training.recipe import Recipe

_POINTS = 100  # of the loss curve; each is the mean of the steps since the last


def comparison(before: Scores, after: Scores) -> str:
    rows = {
        suite: {"cases": scores["cases"]} | ({"top1 before": before[suite]["top1"]} if before else {}) | scores
        for suite, scores in after.items()
    }
    return table("Suite", rows) if rows else "Nothing was held out, so the model was not measured."


def _draw_losses(folder: Path, losses: Sequence[float], held_losses: Sequence[tuple[float, float]]) -> None:
    parts = np.array_split(np.array(losses), min(_POINTS, len(losses)))
    ends = np.cumsum([len(part) for part in parts]).tolist()
    curves = {"training": [(end, float(part.mean())) for end, part in zip(ends, parts, strict=True)]}
    curves |= {"held out": list(held_losses)} if held_losses else {}
    draw_lines(folder / "loss.svg", "Loss", "step", curves)
    rows = [f"{name},{step:.0f},{loss:.4f}\n" for name, points in curves.items() for step, loss in points]
    (folder / "loss.csv").write_text("".join(["curve,step,loss\n", *rows]))


def write_card(
    folder: Path,
    model: Model,
    recipe: Recipe,
    start: str,
    kept: Corpus,
    held: Corpus,
    results: str,
    curves: tuple[Sequence[float], Sequence[tuple[float, float]]],
) -> None:
    _draw_losses(folder, *curves)
    settings = asdict(model.network.config) | {k: v for k, v in asdict(recipe).items() if k != "shares"}
    weights = sum(tensor.numel() for tensor in model.network.parameters())
    pages = sum(source.document.page_count for source in kept.sources)
    (folder / "README.md").write_text(
        f"""# A spangraph checkpoint

It embeds the spans of PDF reports so that the same data point in two reports lies close together. Serve it with
`spangraph serve --model FOLDER`. A search always answers; tracking says whether an answer can be trusted.

## Training

The `{model.network.config.preset}` preset, {weights:,} weights, started from {start} and trained on
{model.network.device.type.upper()}. It saw {len(kept.sources):,} documents ({pages:,} pages) of
{len(kept.companies)} companies, with {sum(len(links.left) for links in kept.links):,} labelled pairs of spans.

![Loss](loss.svg)

## Held out

Reports of: {", ".join(held.companies) or "nobody"}.
Each figure is the share of searches whose labelled answer ranks that high.

{results}

## Settings

{", ".join(f"`{name}={value}`" for name, value in settings.items())}
""",
        encoding="utf-8",
    )
