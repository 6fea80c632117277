"""The training loop, for every preset."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import safetensors.torch
import torch
from torch import Tensor
from torch.nn import functional

from spangraph.columns import Array, Ints
from spangraph.files import replacing
from spangraph.model import Model
from spangraph.network.features import TokenFeatures
from spangraph.network.graph import cut
from spangraph.training.augment import Damage, augment
from spangraph.training.course import Course, Draw
from spangraph.training.losses import info_nce, margin_loss
from spangraph.training.recipe import Recipe

_RANDOM_NEGATIVES = 24  # a draw; they keep the spans that no question resembles from drifting towards one
_EXAM_STEPS = 6
_ANALOGY = (-1.0, 1.0, 1.0)  # b - a + c


def _optimiser(model: Model, recipe: Recipe) -> torch.optim.AdamW:
    groups = []
    for name, weights in model.network.named_parameters():
        rate, decay = recipe.learning_rate, recipe.weight_decay * (weights.ndim > 1)
        if name == "bags.table":  # no decay, or words that the corpus lacks would fade away
            rate, decay = recipe.token_rate, 0.0
        elif name.endswith(("log_weight", "relation_bias")):  # logits, which have much further to go than weights
            rate, decay = 5 * rate, 0.0
        groups.append({"params": [weights], "lr": rate, "peak": rate, "weight_decay": decay})
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)


class Trainer:
    """Each step's chance comes from the seed and the step's number, so a resumed run draws the same questions."""

    def __init__(self, model: Model, course: Course, recipe: Recipe) -> None:
        self.model, self.course, self.recipe = model, course, recipe
        self.device = model.network.device
        self.optimiser = _optimiser(model, recipe)
        self.losses: list[float] = []  # of every step so far
        self.held_losses: list[tuple[float, float]] = []  # steps, with the loss on held-out data then
        self._recent: dict[range, tuple[int, Tensor]] = {}  # a pool's vectors, and the step at which they were made

    def run(self) -> Iterator[float]:
        """Takes the steps that remain, and yields each one's loss."""
        steps = self.recipe.steps
        for step in range(len(self.losses), steps):
            schedule = min(1.0, (step + 1) / (0.03 * steps)) * (1 + math.cos(math.pi * step / steps)) / 2
            for group in self.optimiser.param_groups:
                group["lr"] = group["peak"] * schedule
            loss = self._loss(np.random.default_rng([self.recipe.seed, step]))
            self.optimiser.zero_grad()
            torch.autograd.backward(loss)
            torch.nn.utils.clip_grad_norm_(self.model.network.parameters(), 1.0, foreach=True)
            self.optimiser.step()
            self.losses.append(loss.item())
            yield self.losses[-1]

    @torch.no_grad()
    def examine(self, held: Course) -> None:
        """Note the loss on held-out data, on the same questions every time and with no damage done to them."""
        examiner = Trainer(self.model, held, replace(self.recipe, augmentation=0.0))
        losses = [examiner._loss(np.random.default_rng(step)).item() for step in range(_EXAM_STEPS)]
        self.held_losses.append((len(self.losses), float(np.mean(losses))))

    def _loss(self, random: np.random.Generator) -> Tensor:
        recipe, features = self.recipe, self.model.features
        damage = None
        if recipe.augmentation and isinstance(features, TokenFeatures):
            damage = Damage.draw(features.vocabulary, random)
        foreign = damage is not None and damage.cipher is not None
        draws = [self.course.draw(recipe, random, one_company=foreign) for _ in range(recipe.draws)]
        asked = self._embed([draw.questions.ravel() for draw in draws], damage, random)
        questions = [_combine(vectors, draw) for vectors, draw in zip(asked, draws, strict=True)]
        chosen = [self._candidates(draw, vectors, random) for draw, vectors in zip(draws, questions, strict=True)]
        offered = self._embed([c + draw.pool.start for c, draw in zip(chosen, draws, strict=True)], damage, random)
        losses = []
        for draw, vectors, picked, candidates in zip(draws, questions, chosen, offered, strict=True):
            cosines = vectors @ candidates.T  # [questions, candidates]
            right, wrong = self._tensor(draw.right[:, picked]), self._tensor(draw.wrong[:, picked])
            if recipe.loss == "margin":
                losses.append(margin_loss(cosines, right, wrong, recipe.margin))
            else:
                losses.append(info_nce(cosines, right, wrong, recipe.temperature))
            if draw.suite == "analogy":  # being nearest is not enough: rows and columns should add up exactly
                losses.append(recipe.additivity * ((1 - cosines) * right).sum(dim=1).mean())
        return torch.stack(losses).sum() / len(draws)

    def _tensor(self, array: Array) -> Tensor:
        return torch.from_numpy(array).to(self.device, non_blocking=True)

    def _embed(self, groups: Sequence[Ints], damage: Damage | None, random: np.random.Generator) -> Sequence[Tensor]:
        targets, position = np.unique(np.concatenate(groups), return_inverse=True)
        batch = cut(self.course.graph, targets, self.model.network.config.layers)
        if damage is not None:
            batch = augment(batch, damage, self.recipe.augmentation, random)
        with torch.autocast("cuda", torch.bfloat16, enabled=self.device.type == "cuda"):
            vectors = self.model.network(batch)
        return torch.split(vectors.float().index_select(0, self._tensor(position)), [len(group) for group in groups])

    @torch.no_grad()
    def _candidates(self, draw: Draw, questions: Tensor, random: np.random.Generator) -> Ints:
        """The answers and the likeliest mistakes in the whole pool, found with vectors that may be a little old."""
        size, step = len(draw.pool), len(self.losses)
        if self.recipe.hard_negatives is None:
            return np.arange(size)
        if draw.pool not in self._recent or self._recent[draw.pool][0] + self.recipe.refresh <= step:
            vectors = self.model.embed_graph(self.course.graph, np.arange(draw.pool.start, draw.pool.stop))
            self._recent[draw.pool] = step, self._tensor(vectors)
        cosines = (questions @ self._recent[draw.pool][1].float().T).masked_fill(self._tensor(~draw.wrong), -2.0)
        hardest = cosines.topk(min(self.recipe.hard_negatives, size)).indices.cpu().numpy().ravel()
        answers = np.flatnonzero(draw.right.any(axis=0))
        return np.unique(np.concatenate([answers, hardest, random.integers(size, size=_RANDOM_NEGATIVES)]))

    def save(self, path: Path) -> None:
        """All that `restore` needs to go on from this step."""
        state = {f"network/{name}": weights for name, weights in self.model.network.state_dict().items()}
        for index, moments in self.optimiser.state_dict()["state"].items():
            state |= {f"{index}/{name}": moment for name, moment in moments.items()}
        state |= {"run/losses": torch.tensor(self.losses), "run/held_losses": torch.tensor(self.held_losses)}
        with replacing(path) as draft:
            safetensors.torch.save_file(state, draft)

    def restore(self, path: Path) -> None:
        parts: dict[str, dict[str, Tensor]] = {}
        for key, tensor in safetensors.torch.load_file(path).items():
            owner, name = key.split("/")
            parts.setdefault(owner, {})[name] = tensor
        run = parts.pop("run")
        self.losses, self.held_losses = run["losses"].tolist(), [(a, b) for a, b in run["held_losses"].tolist()]
        self.model.network.load_state_dict(parts.pop("network"))
        moments = {int(index): part for index, part in parts.items()}
        self.optimiser.load_state_dict(self.optimiser.state_dict() | {"state": moments})


def _combine(vectors: Tensor, draw: Draw) -> Tensor:
    if draw.questions.shape[1] == 1:
        return vectors
    return functional.normalize(vectors.new_tensor(_ANALOGY) @ vectors.view(len(draw.questions), 3, -1), dim=-1)
