"""The graph transformer: a batch of spans to vectors of unit length."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from spangraph.columns import Array
from spangraph.network import traits
from spangraph.network.attention import MultiheadAttention, Neighbourhood, SharedAttention
from spangraph.network.config import Config
from spangraph.network.graph import Batch


class TokenBags(nn.Module):
    """A text as the weighted sum of its tokens' static vectors."""

    def __init__(self, config: Config) -> None:
        super().__init__()
        self.table = nn.Parameter(torch.zeros(config.tokens, config.text_width))
        self.log_weight = nn.Parameter(torch.zeros(config.tokens))

    def forward(self, tokens: Tensor, lengths: Tensor) -> Tensor:
        weights = self.log_weight.index_select(0, tokens).exp()
        bags = functional.embedding_bag(
            tokens, self.table, lengths.cumsum(0) - lengths, mode="sum", per_sample_weights=weights
        )
        scaled: Tensor = functional.normalize(bags, dim=-1, eps=1e-3) * bags.shape[-1] ** 0.5
        return scaled


class FeedForward(nn.Module):
    """A residual MLP that starts as the identity, so that words pass through from the first step."""

    def __init__(self, config: Config) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(config.width)
        self.up = nn.Linear(config.width, config.feedforward)
        self.down = nn.Linear(config.feedforward, config.width)
        nn.init.zeros_(self.down.weight)
        nn.init.zeros_(self.down.bias)

    def forward(self, states: Tensor) -> Tensor:
        change: Tensor = self.down(functional.relu(self.up(self.norm(states))))
        return states + change


class Layer(nn.Module):
    def __init__(self, config: Config) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(config.width)
        self.attention = MultiheadAttention(config) if config.attention == "multihead" else SharedAttention(config)
        self.feedforward = FeedForward(config)

    def forward(self, states: Tensor, around: Neighbourhood) -> tuple[Tensor, Tensor]:
        message, weights = self.attention(self.norm(states), around)
        return self.feedforward(states[: len(message)] + message), weights


class GraphTransformer(nn.Module):
    def __init__(self, config: Config) -> None:
        super().__init__()
        self.config = config
        self.bags = None if config.encoder else TokenBags(config)
        self.project = (
            nn.Identity() if config.text_width == config.width else nn.Linear(config.text_width, config.width)
        )
        self.text = FeedForward(config)
        self.traits = nn.Parameter(torch.randn(sum(traits.SIZES.values()), config.width) * 0.1)
        self.layers = nn.ModuleList(Layer(config) for _ in range(config.layers))
        self.out = nn.Linear(config.width, config.dimensions, bias=False)
        nn.init.orthogonal_(self.out.weight)

    @property
    def device(self) -> torch.device:
        return self.traits.device

    def _tensor(self, array: Array) -> Tensor:
        tensor = torch.from_numpy(array).to(self.device, non_blocking=True)
        return tensor.float() if tensor.is_floating_point() else tensor.long()

    def forward(self, batch: Batch, attention: list[Tensor] | None = None) -> Tensor:
        """The targets' vectors. Each layer's attention weights are added to `attention`, if it is given."""
        content, links = self._tensor(batch.content), self._tensor(batch.links)
        texts = content if self.bags is None else self.bags(content, self._tensor(batch.lengths))
        texts = self.text(self.project(texts))  # [texts, width]
        spans = texts.index_select(0, self._tensor(batch.text))  # [spans, width]
        if batch.traits.shape[1]:
            spans = spans + functional.embedding_bag(self._tensor(batch.traits), self.traits, mode="sum")
        around = Neighbourhood(links.clamp(min=0), self._tensor(batch.relation), links < 0)
        states = torch.cat([spans, texts]) if batch.links.max() >= len(spans) else spans
        for layer, size in zip(self.layers, batch.sizes, strict=True):
            spans, weights = layer(states, around.first(size))
            if layer is not self.layers[-1]:
                states = torch.cat([spans, states[size:]])
            if attention is not None:
                attention.append(weights)
        return functional.normalize(self.out(spans).float(), dim=-1)  # [targets, dimensions]
