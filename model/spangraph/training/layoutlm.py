"""The paper's baseline: LayoutLM's token vectors, averaged over each span."""

from typing import Any

import numpy as np
import torch

from spangraph.columns import Floats
from spangraph.layout.document import Document
from spangraph.network.encoder import load_pretrained

NAME = "microsoft/layoutlm-base-uncased"
_WINDOW = 510  # tokens between [CLS] and [SEP]
_GRID = 1000  # LayoutLM's page is this many units each way


class LayoutLM:
    def __init__(self, device: torch.device) -> None:
        self.device = device
        self.tokenizer, self.model = load_pretrained(NAME, device)

    def _tokens(self, document: Document) -> list[tuple[int, int, list[int]]]:
        """Each token with its span and box. A span's width is shared among its tokens by their characters."""
        boxes = document.box / np.tile(document.page_size[document.page - 1], 2) * _GRID
        encoded: Any = self.tokenizer(list(document.text), add_special_tokens=False, return_offsets_mapping=True)
        tokens = []
        for span, (x0, top, x1, bottom) in enumerate(boxes.clip(0, _GRID).tolist()):
            step = (x1 - x0) / len(document.text[span])
            for token, (start, stop) in zip(encoded["input_ids"][span], encoded["offset_mapping"][span], strict=True):
                tokens.append((span, token, [int(x0 + start * step), int(top), int(x0 + stop * step), int(bottom)]))
        return tokens

    @torch.inference_mode()
    def embed(self, document: Document) -> Floats:
        tokens = self._tokens(document)
        total = torch.zeros(len(document), self.model.config.hidden_size)
        for start in range(0, len(tokens), _WINDOW):
            spans, ids, boxes = zip(*tokens[start : start + _WINDOW], strict=True)
            states = self.model(
                input_ids=torch.tensor([[self.tokenizer.cls_token_id, *ids, self.tokenizer.sep_token_id]]).to(
                    self.device
                ),
                bbox=torch.tensor([[[0] * 4, *boxes, [_GRID] * 4]]).to(self.device),
            ).last_hidden_state
            total.index_add_(0, torch.tensor(spans), states[0, 1:-1].cpu())
        return torch.nn.functional.normalize(total, dim=-1).half().numpy()
