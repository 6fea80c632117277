"""Random damage to a batch, so that the network holds up on pages that are laid out, worded or read differently.

Wrapped labels and other number and date styles need none: the features are the same for all of them.
"""

from dataclasses import dataclass, replace

import numpy as np

from spangraph.columns import Ints
from spangraph.layout.document import NONE, Edge
from spangraph.network import traits
from spangraph.network.features import LINKS, SELF
from spangraph.network.graph import Batch
from spangraph.network.vocabulary import HASHED, MASKS, Vocabulary

_FOREIGN = 0.12  # share of steps in a made-up language
_UNDATED = 0.12  # share of steps in which no period was understood


@dataclass(frozen=True)
class Damage:
    """What befalls every document of one step alike."""

    cipher: Ints | None  # swaps each token for a hashed row: words keep their identity and lose their meaning
    undated: bool

    @classmethod
    def draw(cls, vocabulary: Vocabulary, random: np.random.Generator) -> "Damage":
        cipher = None
        if random.random() < _FOREIGN:
            cipher = vocabulary.pieces + random.integers(HASHED, size=vocabulary.size)
            cipher[-len(MASKS) :] = np.arange(vocabulary.first_mask, vocabulary.size)
        return cls(cipher, random.random() < (0.5 if cipher is not None else _UNDATED))


def augment(batch: Batch, damage: Damage, strength: float, random: np.random.Generator) -> Batch:
    # Reworded labels: some tokens are gone.
    kept = random.random(len(batch.content), np.float32) >= 0.06 * strength
    lengths = np.diff(np.concatenate([[0], np.cumsum(kept)])[np.concatenate([[0], np.cumsum(batch.lengths)])])
    content = batch.content[kept] if damage.cipher is None else damage.cipher[batch.content[kept]]

    # Missing headings, sections and titles. A row label is seldom lost.
    chance = np.full(LINKS, 0.08 * strength, np.float32)
    chance[[Edge.ROW, Edge.HEADING, SELF]] = 0.005 * strength, 0.02 * strength, 0
    lost = random.random(batch.links.shape, np.float32) < chance[batch.relation % LINKS]

    # Reordered columns, figures of another size, and periods that were not understood.
    span_traits = batch.traits.copy()
    for names, share in (
        (traits.COLUMN_TRAITS, 0.15 * strength),
        (traits.SIZE_TRAITS, 0.1 * strength),
        (traits.PERIOD_TRAITS, 1.0 if damage.undated else 0.05 * strength),
    ):
        traits.forget(span_traits, names, random.random(len(span_traits)) < share)
    return replace(batch, content=content, lengths=lengths, links=np.where(lost, NONE, batch.links), traits=span_traits)
