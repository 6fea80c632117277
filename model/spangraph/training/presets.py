"""The two presets: what each one's network is, where it starts from and how it is trained."""

from dataclasses import replace
from pathlib import Path

import torch

from spangraph.model import Model
from spangraph.network.config import Config
from spangraph.network.encoder import Encoder
from spangraph.network.features import TokenFeatures
from spangraph.network.graph import Graph
from spangraph.network.paper import PaperFeatures
from spangraph.network.start import pretrained_tokens, untrained
from spangraph.network.transformer import GraphTransformer
from spangraph.training.recipe import SHARES, Recipe

DEFAULT = Config()
PAPER = Config(
    preset="paper",
    encoder="google-bert/bert-base-uncased",
    edges="hops",
    order=8,
    attention="multihead",
    layers=8,
    width=360,
    heads=6,
    feedforward=360,
    dimensions=360,
)

FROM_SCRATCH = Recipe()
# Gentle and short, so that the network learns a publisher's layouts without forgetting everyone else's.
FINE_TUNING = Recipe(steps=300, learning_rate=2e-4, token_rate=5e-4, weight_decay=0.0, refresh=50)
AS_THE_PAPER = Recipe(
    steps=1400,
    shares={"series-tables": SHARES["series-tables"]},
    draws=1,
    questions=1000,
    hard_negatives=None,
    loss="margin",
    learning_rate=3e-4,
    augmentation=0.0,
)


def new_model(config: Config, device: torch.device, seed: int, cache: Path | None = None) -> Model:
    """An untrained model. `cache` may hold features that the encoder has already worked out."""
    torch.manual_seed(seed)
    if config.encoder is None:
        vocabulary, pieces = pretrained_tokens(config.text_width)
        network = untrained(config, vocabulary, pieces)
        return Model(network.to(device), TokenFeatures(config, vocabulary))
    encoder = Encoder(config, device)
    if cache is not None:
        encoder.restore(cache)
    network = GraphTransformer(replace(config, text_width=encoder.width))
    return Model(network.to(device), PaperFeatures(config, encoder))


@torch.no_grad()
def centre_features(model: Model, graph: Graph) -> None:
    """Start a new network's projection on how an encoder's features differ. Most of each one is common to them all."""
    project = model.network.project
    if model.network.config.encoder is not None and isinstance(project, torch.nn.Linear):
        features = torch.from_numpy(graph.content[graph.extent[graph.text, 0]]).float().to(model.network.device)
        project.weight.div_(project(features).std(dim=0).mean())
        project.bias.sub_(project(features).mean(dim=0))
