"""Labels for training, from series of reports, tagged filings and labelled pairs."""

from spangraph.training.labels.build import build_corpus
from spangraph.training.labels.corpus import Corpus, Links, Origin, Source

__all__ = ["Corpus", "Links", "Origin", "Source", "build_corpus"]
