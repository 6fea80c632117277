"""Random damage to a batch, so that the network holds up on pages that are laid out, worded or read differently.

Wrapped labels and other number and date styles need none: the features are the same for all of them.
"""

from dataclasses import dataclass, replace

import numpy as np

from spangraph.columns import Ints
from spangraph.layout.document import NONE, Edge
from spangraph.network import traits
from spangraph.network.features import LINKS, REPEATED, SELF
from spangraph.network.graph import Batch
from spangraph.network.vocabulary import HASHED, MASKS, Vocabulary

_FOREIGN = 0.15  # share of steps from a made-up publisher
_UNDATED = 0.08  # share of the other steps in which no period was understood
_YEARS = [index for index, name in enumerate(MASKS) if name.startswith("year")]


@dataclass(frozen=True)
class Damage:
    """What befalls every document of one step alike.

    A made-up publisher has its own language, in which words keep their identity and lose their meaning. It also has its
    own order of columns and periods, so that a ninth column or a seventh quarter back is told apart as well as a first.
    """

    cipher: Ints | None = None  # each token's stand-in
    reordering: Ints | None = None  # each trait level's
    forgotten: tuple[str, ...] = ()

    @classmethod
    def draw(cls, vocabulary: Vocabulary, random: np.random.Generator) -> Damage:
        if random.random() >= _FOREIGN:
            return cls(forgotten=traits.PERIOD_TRAITS if random.random() < _UNDATED else ())
        cipher = vocabulary.pieces + random.integers(HASHED, size=vocabulary.size)
        masks = np.arange(vocabulary.first_mask, vocabulary.size)
        if random.random() < 0.5:
            masks[_YEARS] = masks[_YEARS[0]]
        cipher[vocabulary.first_mask :] = masks
        reordering = np.arange(sum(traits.SIZES.values()))
        for name in ("quarters_back", *traits.COLUMN_TRAITS):
            random.shuffle(reordering[traits.FIRST[name] + 1 : traits.FIRST[name] + traits.SIZES[name]])
        return cls(cipher, reordering, traits.PERIOD_TRAITS if random.random() < 0.4 else ("years_back",))


def augment(batch: Batch, damage: Damage, strength: float, random: np.random.Generator) -> Batch:
    # Reworded labels: some tokens are gone.
    kept = random.random(len(batch.content), np.float32) >= 0.06 * strength
    lengths = np.diff(np.concatenate([[0], np.cumsum(kept)])[np.concatenate([[0], np.cumsum(batch.lengths)])])
    content = batch.content[kept] if damage.cipher is None else damage.cipher[batch.content[kept]]

    # Missing headings, sections and titles. A row label is seldom lost.
    chance = np.full(LINKS, 0.08 * strength, np.float32)
    chance[[Edge.ROW, Edge.HEADING, SELF]] = 0.005 * strength, 0.02 * strength, 0
    chance[REPEATED] = 0.15 * strength
    lost = random.random(batch.links.shape, np.float32) < chance[batch.relation % LINKS]

    # Reordered columns, figures of another size, and periods that were not understood.
    span_traits = batch.traits.copy() if damage.reordering is None else damage.reordering[batch.traits]
    traits.forget(span_traits, damage.forgotten, slice(None))
    for names, share in (
        (traits.COLUMN_TRAITS, 0.15 * strength),
        (traits.SIZE_TRAITS, 0.1 * strength),
        (traits.SUM_TRAITS, 0.1 * strength),
        (traits.PERIOD_TRAITS, 0.05 * strength),
    ):
        traits.forget(span_traits, names, random.random(len(span_traits)) < share)
    return replace(batch, content=content, lengths=lengths, links=np.where(lost, NONE, batch.links), traits=span_traits)
