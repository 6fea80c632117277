"""The one class to load and call."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.torch
import torch
from tokenizers import Tokenizer

from spangraph.columns import Floats, Ints
from spangraph.errors import InputError
from spangraph.layout.document import Document
from spangraph.matching.search import Hit, Query, search
from spangraph.network.checkpoint import CONFIG, SHIPPED, TOKENIZER, WEIGHTS, describe, read_config
from spangraph.network.encoder import Encoder
from spangraph.network.features import Features, TokenFeatures
from spangraph.network.graph import Graph, cut, join
from spangraph.network.paper import PaperFeatures
from spangraph.network.rollout import rollout
from spangraph.network.transformer import GraphTransformer
from spangraph.network.vocabulary import Vocabulary
from spangraph.report import Place, Report

# Spans a pass. On a CPU the gathered neighbours should stay in cache; a GPU wants all the work it can hold.
_CHUNK = {"cpu": 768, "cuda": 65536}


def best_device(name: str | None = None) -> torch.device:
    name = name or ("cuda" if torch.cuda.is_available() else "cpu")
    gpus = [f"cuda:{index}" for index in range(torch.cuda.device_count())] if name != "cpu" else []
    if name not in (known := ["cpu", *(["cuda", *gpus] if gpus else [])]):
        raise InputError(f"There is no device {name!r} here. Choose from: {', '.join(known)}.")
    return torch.device(name)


class Model:
    """A trained network with the features that it reads."""

    def __init__(self, network: GraphTransformer, features: Features, folder: Path | None = None) -> None:
        self.network = network
        self.features = features
        self.folder = folder
        # Multi-head attention scores all pairs in a pass, so its passes stay short on any device.
        self._chunk = _CHUNK[
            "cpu" if network.config.attention == "multihead" or network.device.type != "cuda" else "cuda"
        ]

    @classmethod
    def load(cls, path: str | Path | None = None, device: str | None = None) -> Model:
        """The checkpoint in a folder, or the shipped one; on CUDA if there is one, unless `device` says otherwise."""
        folder = SHIPPED if path is None else Path(path)
        config = read_config(folder)
        network = GraphTransformer(config)
        try:
            network.load_state_dict(safetensors.torch.load_file(folder / WEIGHTS))
        except (RuntimeError, safetensors.SafetensorError) as error:
            raise InputError(f"{folder / WEIGHTS} is damaged or does not fit {CONFIG}: {error}") from error
        network.to(best_device(device))
        if config.encoder is not None:
            return cls(network, PaperFeatures(config, Encoder(config, network.device)), folder)
        return cls(network, TokenFeatures(config, Vocabulary(Tokenizer.from_file(str(folder / TOKENIZER)))), folder)

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        weights = {name: tensor.half().cpu() for name, tensor in self.network.state_dict().items()}
        (folder / WEIGHTS).write_bytes(safetensors.torch.save(weights))
        if isinstance(self.features, TokenFeatures):
            self.features.vocabulary.tokenizer.save(str(folder / TOKENIZER), pretty=False)
        (folder / CONFIG).write_text(
            json.dumps(asdict(self.network.config), indent=2) + "\n"
        )  # last: it marks the rest whole

    @cached_property
    def fingerprint(self) -> str:
        return describe(self.folder).fingerprint

    @property
    def dimensions(self) -> int:
        return self.network.config.dimensions

    def embed(self, pdf: str | Path | bytes, password: str | None = None) -> Report:
        """Read a PDF and embed every span of it."""
        from spangraph.layout import read_document  # a process that only embeds has no need of pdfium

        data = pdf if isinstance(pdf, bytes) else Path(pdf).read_bytes()
        document = read_document(data, password)
        return Report(hashlib.sha256(data).hexdigest()[:24], document, self.embed_documents([document])[0])

    def search(self, query: str | Place, reports: Iterable[Report], **filters: Any) -> list[Hit]:
        """The spans most like a span or some words. The filters are those of `matching.search.search`."""
        asked = Query.of_text(query, self.embed_texts([query])[0]) if isinstance(query, str) else Query.of_span(query)
        return search(asked, reports, **filters)

    def embed_documents(self, documents: Sequence[Document]) -> list[Floats]:
        """For each document, [spans, dimensions] in float16. Short documents share passes of the network."""
        vectors = self.embed_graph(join([self.features.of_document(document) for document in documents]))
        return np.split(vectors, np.cumsum([len(document) for document in documents])[:-1])

    def embed_texts(self, texts: Sequence[str]) -> Floats:
        return self.embed_graph(self.features.of_queries(texts)).astype(np.float32)

    @torch.inference_mode()
    def embed_graph(self, graph: Graph, spans: Ints | None = None) -> Floats:
        spans = np.arange(len(graph)) if spans is None else spans
        device = self.network.device
        vectors = torch.empty((len(spans), self.dimensions), dtype=torch.float16, device=device)
        done = 0
        while done < len(spans):
            # A GPU is still working on the last pass while this one is cut and copied.
            batch = cut(graph, spans[done : done + self._chunk], self.network.config.layers)
            try:
                with torch.autocast("cuda", torch.float16, enabled=device.type == "cuda"):
                    vectors[done : done + batch.sizes[-1]] = self.network(batch)
                done += batch.sizes[-1]
            except torch.OutOfMemoryError:
                if self._chunk == 1:
                    raise
                self._chunk = max(1, batch.sizes[-1] // 2)
        return vectors.cpu().numpy()

    def explain(self, document: Document, index: int, graph: Graph | None = None) -> list[tuple[int, float]]:
        """The spans that a span's vector was made from, with their attention rollout weights, heaviest first."""
        batch = cut(graph or self.features.of_document(document), np.array([index]), self.network.config.layers)
        attention: list[torch.Tensor] = []
        with torch.inference_mode():
            self.network(batch, attention)
        return rollout(document, batch, [weights.cpu().numpy() for weights in attention])
