"""t-SNE itself, for a worker process. The server never imports scikit-learn, which brings an OpenMP runtime."""

import os

import numpy as np

from spangraph.columns import Floats

PERPLEXITY = 30
STEPS = 500
FEWEST = 4  # distinct vectors; fewer have no neighbourhoods to keep


def warm_up() -> None:
    os.environ["OMP_NUM_THREADS"] = "1"  # leaves the other cores to searches, and sums in one order every time
    import sklearn.manifold  # noqa: F401


def tsne(vectors: Floats, seed: int) -> Floats:
    """[vectors, 2], centred in the unit square with both axes on one scale. Equal vectors get one place."""
    from sklearn.manifold import TSNE

    distinct, which = np.unique(vectors.astype(np.float32), axis=0, return_inverse=True)
    count = len(distinct)
    if count < 2:
        return np.full((len(vectors), 2), 0.5, np.float32)
    if count < FEWEST:
        angles = 2 * np.pi * np.arange(count) / count
        points = np.column_stack([np.cos(angles), np.sin(angles)])
    else:
        perplexity = min(PERPLEXITY, max((count - 1) / 6, 2))
        points = TSNE(perplexity=perplexity, max_iter=STEPS, random_state=seed).fit_transform(distinct)
    low, high = points.min(axis=0), points.max(axis=0)
    placed: Floats = (0.5 + (points - (low + high) / 2) / (high - low).max()).clip(0, 1).astype(np.float32)
    return placed[which.ravel()]
