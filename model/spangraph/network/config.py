"""What a checkpoint's network is made of. A preset is one choice of these."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Config:
    format: int = 1  # of the checkpoint, raised when its features or weights come to mean something else
    preset: str = "default"

    encoder: str | None = None  # a transformers model that gives each span's features; None for static token vectors
    pooling: Literal["mean", "cls"] = "mean"  # over the encoder's tokens
    text_width: int = 128  # of the token vectors, or of the encoder's output
    tokens: int = 0  # rows of the token table, hashed ones included

    # "reading": the paper's four edges and the typed ones. "four": those four alone. "hops": all within `order` hops.
    edges: Literal["reading", "four", "hops", "none"] = "reading"
    order: int = 1

    # "shared": the heads share one key and pool whole states, which suits a few typed edges. "flat" is the same with
    # GAT's additive scores. "multihead" is the usual transformer attention, which suits large neighbourhoods.
    attention: Literal["shared", "flat", "multihead"] = "shared"
    layers: int = 1
    width: int = 128
    heads: int = 8
    key_width: int = 16
    feedforward: int = 256
    dimensions: int = 128
