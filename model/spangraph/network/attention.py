"""Masked softmax attention of each span over its neighbours."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from spangraph.network.config import Config
from spangraph.network.features import RELATIONS


class Neighbourhood(NamedTuple):
    links: Tensor  # [spans, neighbours] rows of the states
    relation: Tensor  # [spans, neighbours]
    missing: Tensor  # [spans, neighbours] true where there is no neighbour

    def first(self, count: int) -> Neighbourhood:
        return Neighbourhood(self.links[:count], self.relation[:count], self.missing[:count])


def _softmax(scores: Tensor, around: Neighbourhood) -> Tensor:
    return scores.masked_fill(around.missing[:, None], -torch.inf).softmax(dim=-1)


class SharedAttention(nn.Module):
    """The heads share one narrow key, and each pools its neighbours' whole states.

    A head of the usual kind would squeeze a row label through a slice of the width, and lose which label it was.
    """

    def __init__(self, config: Config) -> None:
        super().__init__()
        self.heads, self.flat = config.heads, config.attention == "flat"
        key_width = config.heads if self.flat else config.key_width
        self.query = nn.Linear(config.width, config.heads * (1 if self.flat else key_width))
        self.key = nn.Linear(config.width, key_width, bias=False)
        self.relation_key = nn.Parameter(torch.randn(RELATIONS, key_width) * 0.3)
        self.relation_bias = nn.Parameter(torch.zeros(RELATIONS, config.heads))
        self.out = nn.Linear(config.heads * config.width, config.width, bias=False)

    def forward(self, states: Tensor, around: Neighbourhood) -> tuple[Tensor, Tensor]:
        count = len(around.links)
        query = self.query(states[:count]).view(count, self.heads, -1)  # [spans, heads, key_width]
        keys = functional.embedding(around.links, self.key(states))  # [spans, neighbours, key_width]
        if self.flat:
            scores, by_relation = (
                functional.leaky_relu(query + keys.mT, 0.2),
                self.relation_bias.T.expand(count, -1, -1),
            )
        else:
            query = query * query.shape[-1] ** -0.5
            scores, by_relation = query @ keys.mT, query @ self.relation_key.T + self.relation_bias.T
        weights = _softmax(scores + by_relation.gather(2, around.relation[:, None].expand_as(scores)), around)
        pooled = weights @ functional.embedding(around.links, states)  # [spans, heads, width]
        return self.out(pooled.flatten(1)), weights  # weights: [spans, heads, neighbours]


class MultiheadAttention(nn.Module):
    """The paper's equations 1 to 3, with a learned bias for each hop distance.

    A page has not many more spans than an order-8 neighbourhood, so all pairs are scored and the neighbours picked.
    """

    near: Tensor

    def __init__(self, config: Config) -> None:
        super().__init__()
        self.heads = config.heads
        self.query = nn.Linear(config.width, config.width)
        self.key_value = nn.Linear(config.width, 2 * config.width)
        self.out = nn.Linear(config.width, config.width)
        hops = torch.arange(-config.order, config.order + 1)
        down, right = torch.cartesian_prod(hops, hops).T  # of each relation
        self.register_buffer("near", down**2 + right**2 <= 1, persistent=False)
        # Four heads start by looking left, up, right and down. From no bias at all, training takes far longer.
        rays = [
            (across == 0) & (along * way > 0) for way in (-1, 1) for along, across in ((right, down), (down, right))
        ]
        self.relation_bias = nn.Parameter(functional.pad(4.0 * torch.stack(rays, dim=1), (0, config.heads - len(rays))))

    def forward(self, states: Tensor, around: Neighbourhood) -> tuple[Tensor, Tensor]:
        count = len(around.links)
        query = self.query(states[:count]).view(count, self.heads, -1)
        keys, values = self.key_value(states).view(len(states), 2, self.heads, -1).unbind(1)
        every = torch.einsum("shw,nhw->shn", query, keys) * query.shape[-1] ** -0.5  # [spans, heads, states]
        links = around.links[:, None].expand(-1, self.heads, -1)
        scores = (
            every.gather(2, links) * self.near[around.relation][:, None]
        )  # equation 3: a far neighbour's key is zero
        weights = _softmax(scores + functional.embedding(around.relation, self.relation_bias).mT, around)
        spread = weights.new_zeros(every.shape).scatter_add(2, links, weights)
        return self.out(torch.einsum("shn,nhw->shw", spread, values).flatten(1)), weights
