"""Labels for training. Importing this package loads no PDF library: only reading a PDF does."""

from spangraph.training.labels.build import build_corpus
from spangraph.training.labels.corpus import Corpus, Links, Origin, Source

__all__ = ["Corpus", "Links", "Origin", "Source", "build_corpus"]
