"""The paper's experiments on our data: Figure 2, Table 1 and the analogy test."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch

from spangraph.network.config import Config
from spangraph.network.encoder import Encoder
from spangraph.network.paper import mask
from spangraph.report import Report
from spangraph.training.charts import draw_lines
from spangraph.training.course import Course
from spangraph.training.evaluation import Scores, embed_corpus, folds, outcomes, summarise, table
from spangraph.training.exercises import span_exercises
from spangraph.training.labels import Corpus
from spangraph.training.layoutlm import LayoutLM
from spangraph.training.loop import Trainer
from spangraph.training.presets import AS_THE_PAPER, centre_features, new_model
from spangraph.training.progress import Progress

ORDERS, TOPS, COLUMNS = (1, 5, 8), (1, 3, 5, 10), (2, 3, 4)
Ranks = Iterator[tuple[str, int | None]]  # a test's name, and the rank of the right answer to one of its questions


def ranks(pairs: Corpus, reports: list[Report]) -> Ranks:
    """Equations 6 and 7: by distance alone, among the spans of one page."""
    exercises = [x for x in span_exercises(pairs, 0) if x.suite in ("series-tables", "analogy")]
    for outcome in outcomes(pairs, reports, exercises, most=10_000, vectors_only=True):
        rank, asked = outcome.rank, outcome.query.given[0]
        if outcome.exercise.suite == "analogy":
            yield "analogy", rank
            continue
        document = asked.report.document
        cells = (document.table == document.table[asked.index]) & document.is_number
        yield "pairs", rank
        yield f"{len(np.unique(document.column[cells]))} columns", rank


@dataclass(frozen=True)
class Experiment:
    pairs: Corpus
    config: Config
    epochs: int
    folds: int
    seed: int
    device: torch.device
    cache: Path

    def cross_validate(self, order: int, progress: Progress) -> Ranks:
        for number, (kept, held) in enumerate(folds(self.pairs, self.folds, self.seed), 1):
            model = new_model(replace(self.config, order=order), self.device, self.seed, self.cache)
            recipe = replace(AS_THE_PAPER, steps=self.epochs * len(kept.links), seed=self.seed)
            course = Course(kept, span_exercises(kept, self.seed), model.features)
            centre_features(model, course.graph)
            for step, _ in enumerate(Trainer(model, course, recipe).run(), 1):
                progress(f"Order {order}, fold {number}", step, recipe.steps)
            yield from ranks(held, embed_corpus(model, held))

    def baseline(self, progress: Progress) -> Ranks:
        model, reports = LayoutLM(self.device), []
        for number, source in enumerate(self.pairs.sources, 1):
            reports.append(Report(str(number), source.document, model.embed(source.document)))
            progress("LayoutLM", number, len(self.pairs.sources))
        return ranks(self.pairs, reports)

    def run(self, progress: Progress) -> dict[str, Scores]:
        encoder = Encoder(self.config, self.device)
        encoder.restore(self.cache)
        for number, source in enumerate(self.pairs.sources, 1):
            encoder.encode([mask(text) for text in source.document.text])
            progress("Span features", number, len(self.pairs.sources))
        encoder.save(self.cache)
        results = {f"Order {order}": summarise(self.cross_validate(order, progress), TOPS) for order in ORDERS}
        return results | {"LayoutLM": summarise(self.baseline(progress), TOPS)}


def write_results(out: Path, results: dict[str, Scores]) -> str:
    """`results` has each model's. Returns the tables, as Markdown."""
    out.mkdir(parents=True, exist_ok=True)
    (out / "results.json").write_text(json.dumps(results, indent=1))
    lines = {name: [(float(k), tests["pairs"][f"top{k}"]) for k in TOPS] for name, tests in results.items()}
    draw_lines(out / "figure-2.svg", "The counterpart is among the nearest k spans", "k", lines)
    tests = [t for t in (*(f"{n} columns" for n in COLUMNS), "analogy") if all(t in r for r in results.values())]
    by_rank = table("Model", {name: tests["pairs"] for name, tests in results.items()})
    first = next(iter(results.values()))
    by_test = table(
        "Top 1", {t: {"cases": first[t]["cases"]} | {n: r[t]["top1"] for n, r in results.items()} for t in tests}
    )
    (out / "results.md").write_text(text := f"{by_rank}\n\n{by_test}\n")
    return text
