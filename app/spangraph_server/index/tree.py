"""Two levels of k-means, which decide the inverted list that a vector goes to.

Comparing a new vector with every one of 4,000 centroids would cost as much as the model that made it. Through 64
branches it meets about 130. A query is still compared with every centroid.
"""

import math
from dataclasses import dataclass

import faiss
import numpy as np

from spangraph.columns import Floats, Ints


@dataclass(frozen=True)
class Tree:
    branches: Floats  # [branches, dimensions]
    leaves: Floats  # [lists, dimensions], branch by branch
    bounds: Ints  # [branches + 1], each branch's range of leaves

    @classmethod
    def single(cls, dimensions: int) -> Tree:
        """One list for everything."""
        origin = np.zeros((1, dimensions), np.float32)
        return cls(origin, origin, np.array([0, 1]))

    @classmethod
    def train(cls, sample: Floats, lists: int) -> Tree:
        """About `lists` leaves, shared among the branches by how much of the sample each holds."""
        branches = _centroids(sample, math.isqrt(lists))
        used, branch = np.unique(_nearest(sample, branches), return_inverse=True)
        groups = (sample[branch == number] for number in range(len(used)))
        leaves = [_centroids(group, round(lists * len(group) / len(sample))) for group in groups]
        return cls(branches[used], np.concatenate(leaves), np.cumsum([0, *map(len, leaves)]))

    def assign(self, vectors: Floats) -> Ints:
        """The list of each vector."""
        lists = np.zeros(len(vectors), np.int64)
        if len(self.leaves) > 1:
            branch = _nearest(vectors, self.branches)
            for number in np.unique(branch):
                rows = np.flatnonzero(branch == number)
                start, stop = self.bounds[number : number + 2]
                lists[rows] = start + _nearest(vectors[rows], self.leaves[start:stop])
        return lists


def _nearest(vectors: Floats, centroids: Floats) -> Ints:
    nearest: Ints = (vectors @ centroids.T).argmax(axis=1)  # all are of unit length
    return nearest


def _centroids(vectors: Floats, count: int) -> Floats:
    count = min(max(count, 1), len(vectors))
    means = faiss.Kmeans(vectors.shape[1], count, niter=8, spherical=True, min_points_per_centroid=1)
    means.train(vectors.astype(np.float32, copy=False))
    return np.asarray(means.centroids)
