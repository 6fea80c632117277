"""Spans a second for inference and training on the CPU and, if there is one, on CUDA, and whether the two agree.

This needs only the library, so it runs on a machine that has none of the service's dependencies.
"""

import argparse
import time
from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
import torch

from spangraph import Model
from spangraph.network.graph import join
from spangraph.training.course import Course
from spangraph.training.job import exercises_for
from spangraph.training.labels import Corpus, build_corpus
from spangraph.training.loop import Trainer
from spangraph.training.presets import FROM_SCRATCH

_WARM_STEPS, _TIMED_STEPS = 10, 40


def _warm_seconds(call: Callable[[], object]) -> float:
    call()
    started = time.perf_counter()
    call()
    return time.perf_counter() - started


def _training(model: Model, corpus: Corpus) -> tuple[float, float]:
    """Steps a second, and spans a second that the loss is taken over."""
    trained = []
    model.network.register_forward_hook(lambda _, __, vectors: trained.append(len(vectors) * vectors.requires_grad))
    course = Course(corpus, exercises_for(model, corpus, 0), model.features)
    steps = Trainer(model, course, replace(FROM_SCRATCH, steps=_WARM_STEPS + _TIMED_STEPS)).run()
    list(islice(steps, _WARM_STEPS))
    trained.clear()
    started = time.perf_counter()
    list(steps)
    seconds = time.perf_counter() - started
    return _TIMED_STEPS / seconds, sum(trained) / seconds


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.device", description=__doc__)
    parser.add_argument("series", type=Path, help="a folder of consecutive reports")
    corpus = build_corpus([parser.parse_args().series])
    documents = [source.document for source in corpus.sources]
    spans, vectors = sum(map(len, documents)), {}
    torch.set_num_threads(1)  # as in each of the service's model processes
    print(f"{len(documents)} reports, {spans:,} spans, torch {torch.__version__}\n")
    print("| Device | Network, spans/s | With features | Training, spans/s | Steps/s |\n|---|---|---|---|---|")
    for device in ["cpu", "cuda"] if torch.cuda.is_available() else ["cpu"]:
        model = Model.load(device=device)
        graph = join([model.features.of_document(document) for document in documents])
        vectors[device] = [own.astype(np.float32) for own in model.embed_documents(documents)]
        alone = spans / _warm_seconds(lambda model=model, graph=graph: model.embed_graph(graph))
        whole = spans / _warm_seconds(lambda model=model: model.embed_documents(documents))
        steps, trained = _training(model, corpus)
        name = torch.cuda.get_device_name() if device == "cuda" else "One CPU thread"
        print(f"| {name} | {alone:,.0f} | {whole:,.0f} | {trained:,.0f} | {steps:.1f} |")
    if "cuda" in vectors:
        gap = np.abs(np.concatenate(vectors["cpu"]) - np.concatenate(vectors["cuda"])).max()
        figures = documents[0].is_number
        nearest = [(first[figures] @ second.T).argmax(axis=1) for first, second, *_ in vectors.values()]
        print(f"\nThe largest difference in any dimension of any vector is {gap:.4f}.")
        print(
            f"Of {figures.sum():,} figures, {np.equal(*nearest).sum():,} have the same nearest span in the next report."
        )


if __name__ == "__main__":
    main()
