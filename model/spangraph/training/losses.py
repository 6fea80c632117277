"""Losses over the cosines of some questions with some candidate answers."""

import torch
from torch import Tensor


def info_nce(cosines: Tensor, right: Tensor, wrong: Tensor, temperature: float) -> Tensor:
    """Any right answer will do, as in a search. All are [questions, candidates]; a candidate may be neither."""
    logits = cosines / temperature
    everything = logits.masked_fill(~(right | wrong), -torch.inf).logsumexp(dim=1)
    return (everything - logits.masked_fill(~right, -torch.inf).logsumexp(dim=1)).mean()


def margin_loss(cosines: Tensor, right: Tensor, wrong: Tensor, margin: float) -> Tensor:
    """The paper's equation 4, with the hardest negative. Between unit vectors, a cosine fixes the distance."""
    distances = (2 - 2 * cosines).clamp(min=1e-6).sqrt()
    positive = distances.masked_fill(~right, torch.inf).amin(dim=1)
    negative = distances.masked_fill(~wrong, torch.inf).amin(dim=1)
    return (positive + (margin - negative).relu()).mean()
