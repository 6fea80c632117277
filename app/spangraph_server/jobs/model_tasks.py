"""Calls that run in a model process. Only there do they import torch."""

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from spangraph.columns import Floats
from spangraph.errors import InputError
from spangraph.layout.document import Document

if TYPE_CHECKING:
    from spangraph.model import Model
    from spangraph.network.graph import Graph

_model: Model


def load(path: Path | None, device: str | None, fingerprint: str) -> None:
    global _model
    import torch

    from spangraph.model import Model

    torch.set_num_threads(1)
    _model = Model.load(path, device)
    if _model.fingerprint != fingerprint:
        raise InputError("The checkpoint or the installed code has changed since the start. Restart to use it.")
    _model.embed_texts(["revenue"])  # the first call is the slow one


def embed_documents(spans: list[Path], threads: int) -> list[Floats]:
    import torch

    torch.set_num_threads(threads)
    return list(_model.embed_documents([Document.from_bytes(path.read_bytes()) for path in spans]))


def embed_texts(texts: list[str]) -> Floats:
    return _model.embed_texts(texts)


def explain(spans: Path, index: int) -> list[tuple[int, float]]:
    document, graph = _read(spans)
    return [(int(span), float(weight)) for span, weight in _model.explain(document, index, graph)]


@lru_cache(maxsize=2)  # a user asks about several spans of a document, or of two side by side
def _read(spans: Path) -> tuple[Document, Graph]:
    document = Document.from_bytes(spans.read_bytes())
    return document, _model.features.of_document(document)
