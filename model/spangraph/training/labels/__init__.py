"""Labels for training. Importing this package loads no PDF library; `labels.build` does."""

from spangraph.training.labels.corpus import Corpus, Links, Origin, Source

__all__ = ["Corpus", "Links", "Origin", "Source"]
