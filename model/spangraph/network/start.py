"""An untrained default network that already matches by words, so that training only has to correct it."""

from dataclasses import replace

import torch
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from tokenizers import Tokenizer
from torch import Tensor, nn

from spangraph.layout.document import Edge
from spangraph.network.attention import SharedAttention
from spangraph.network.config import Config
from spangraph.network.features import LINKS, REPEATED, SELF, WHOLE, Window
from spangraph.network.transformer import GraphTransformer
from spangraph.network.vocabulary import HASHED, Vocabulary

TOKEN_SOURCE = "sentence-transformers/all-MiniLM-L6-v2"

# Each head starts on some edges of a cell and some windows of a figure in prose, with so much say in the vector.
_HEADS: list[tuple[list[int], list[int], float]] = [
    ([Edge.ROW, Edge.ROW_2], [Window.NEAR_BEFORE], 1.0),
    ([Edge.HEADING], [Window.NEAR_AFTER], 0.6),
    ([Edge.SECTION, Edge.PARENT_SECTION, Edge.TOP_SECTION], [Window.SUBJECT], 0.5),
    ([Edge.HEADING, Edge.HEADING_2, Edge.HEADING_3, Edge.HEADING_4], [Window.FAR_BEFORE, Edge.HEADING], 0.4),
    ([Edge.TITLE, Edge.CAPTION, Edge.PARENT_TITLE], [Edge.TITLE, Edge.PARENT_TITLE, Window.LAST_SENTENCE], 0.3),
    ([Edge.ROW_ABOVE, Edge.ROW_BELOW, Edge.DATED_ABOVE], [Window.WORDS_BEFORE, Window.WORDS_AFTER], 0.3),
    ([WHOLE, Edge.TOTAL, Edge.CHAPTER], [WHOLE, Edge.CHAPTER, Window.FAR_AFTER], 0.3),
    ([Edge.ROW, *REPEATED[:2]], [Edge.ROW, *REPEATED[:2]], 0.4),
]
# These choose among a cell's headings and nothing else. Left free they drift, since the period arrives as a trait.
_HEADING_HEADS = (1, 3)


def pretrained_tokens(width: int) -> tuple[Vocabulary, Tensor]:
    """MiniLM's tokenizer, and its token table reduced to `width` by PCA. Downloads them on first use."""
    vocabulary = Vocabulary(Tokenizer.from_file(hf_hub_download(TOKEN_SOURCE, "tokenizer.json")))
    with safe_open(hf_hub_download(TOKEN_SOURCE, "model.safetensors"), "pt") as weights:
        table = weights.get_tensor("embeddings.word_embeddings.weight")
    table -= table.mean(dim=0)
    return vocabulary, table @ torch.linalg.eigh(table.T @ table).eigenvectors[:, -width:]


def _aim_heads(attention: SharedAttention, gain: float) -> None:
    width = attention.out.out_features
    attention.query.weight.mul_(0.3)
    attention.relation_bias[[SELF, LINKS + SELF]] = 3.0  # where a head's edges are missing, it reads nothing new
    for head in range(attention.heads):
        edges, windows, say = _HEADS[head % len(_HEADS)]
        attention.relation_bias[[*edges, *(LINKS + window for window in windows)], head] = 6.0
        if head in _HEADING_HEADS:
            attention.relation_bias[:LINKS, head] = -30.0
            attention.relation_bias[SELF, head] = -15.0
            attention.relation_bias[edges, head] = 0.0
        # Half shared, so that a word means the same in a label and in a sentence; half its own, so that places differ.
        own = nn.init.orthogonal_(torch.empty(width, width))
        attention.out.weight[:, head * width : (head + 1) * width] = gain * say * (0.8 * torch.eye(width) + 0.6 * own)


@torch.no_grad()
def untrained(config: Config, vocabulary: Vocabulary, pieces: Tensor) -> GraphTransformer:
    """`pieces` holds a vector for each of the vocabulary's word pieces."""
    network = GraphTransformer(replace(config, tokens=vocabulary.size, text_width=pieces.shape[1]))
    assert network.bags is not None
    network.bags.table.normal_(std=pieces.shape[1] ** -0.5)
    network.bags.table[: len(pieces)] = pieces / pieces.norm(dim=1).mean()
    network.bags.log_weight[len(pieces) : len(pieces) + HASHED] = -0.8
    if isinstance(network.project, nn.Linear):
        nn.init.orthogonal_(network.project.weight, gain=(config.width / pieces.shape[1]) ** 0.5)
    attentions = [module for module in network.modules() if isinstance(module, SharedAttention)]
    for attention in attentions:
        _aim_heads(attention, 1.0 if attention is attentions[-1] else 0.15)
    return network
