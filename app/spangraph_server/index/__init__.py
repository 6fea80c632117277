"""The FAISS index over every stored document. It is a cache: the blobs can rebuild it."""

from spangraph_server.index.library import Candidates, LibraryIndex

__all__ = ["Candidates", "LibraryIndex"]
