"""Span features from a pretrained language model."""

import logging
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch

from spangraph.columns import Floats, Strings, pack, unpack
from spangraph.errors import InputError
from spangraph.files import replacing
from spangraph.network.config import Config

_BATCH, _MOST_TOKENS = 64, 96
_REMEMBERED = 50_000  # texts: 77 MB of BERT-base's features. Masking makes most of a report's spans repeats


def load_pretrained(name: str, device: torch.device) -> tuple[Any, Any]:
    """A tokenizer and a model, by their name on huggingface.co or from a folder."""
    try:
        from transformers import AutoModel, AutoTokenizer
    except ImportError as error:
        raise InputError(f"{name} needs transformers. Install spangraph with its `paper` extra.") from error
    logging.getLogger("transformers").setLevel(logging.ERROR)  # or it warns of the unused pre-training heads
    try:
        return AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name).to(device).eval()
    except (OSError, ValueError) as error:
        raise InputError(
            f"Could not load {name}. Give a model's name on huggingface.co or a folder. {error}"
        ) from error


class Encoder:
    """The language model is frozen, so each distinct text goes through it once, and only then is it loaded."""

    def __init__(self, config: Config, device: torch.device) -> None:
        self.name, self.pooling, self.device = str(config.encoder), config.pooling, device
        self._known: dict[str, Floats] = {}

    @cached_property
    def _pretrained(self) -> tuple[Any, Any]:
        return load_pretrained(self.name, self.device)

    @property
    def width(self) -> int:
        return int(self.encode(["year"]).shape[1])

    @torch.inference_mode()
    def encode(self, texts: Sequence[str]) -> Floats:
        """[texts, width] in float16."""
        if len(self._known) > _REMEMBERED:
            self._known.clear()
        new = sorted({text for text in texts if text not in self._known}, key=lambda text: (len(text), text))
        for start in range(0, len(new), _BATCH):
            tokenizer, model = self._pretrained
            part = new[start : start + _BATCH]
            tokens = tokenizer(part, padding=True, truncation=True, max_length=_MOST_TOKENS, return_tensors="pt")
            states = model(**tokens.to(self.device)).last_hidden_state  # [texts, tokens, width]
            real = tokens["attention_mask"][..., None]
            pooled = states[:, 0] if self.pooling == "cls" else (states * real).sum(dim=1) / real.sum(dim=1)
            self._known.update(zip(part, pooled.half().cpu().numpy(), strict=True))
        return np.stack([self._known[text] for text in texts]) if texts else np.empty((0, self.width), np.float16)

    def _file(self, cache: Path) -> Path:
        return cache / f"{self.name.replace('/', '--')}.{self.pooling}.features"

    def save(self, cache: Path) -> None:
        texts = Strings.of(self._known)
        columns = {"texts": texts.data, "bounds": texts.bounds, "features": self.encode(list(self._known))}
        with replacing(self._file(cache)) as draft:
            draft.write_bytes(pack(columns, {}))

    def restore(self, cache: Path) -> None:
        if self._file(cache).exists():
            columns, _ = unpack(self._file(cache).read_bytes())
            self._known.update(zip(Strings(columns["texts"], columns["bounds"]), columns["features"], strict=True))
