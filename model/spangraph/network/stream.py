"""Lines of text to one stream of tokens, with amounts and dates masked and names kept.

A line, a wrapped label, a sentence and a window of words are then all ranges of that stream.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from spangraph.columns import Bools, Ints, ranges
from spangraph.network.vocabulary import HASHED, MASKS, YEAR_REACH, Sort, Vocabulary, split_words

_KEPT, _DROPPED = -1, -2
_MASK = {name: index for index, name in enumerate(MASKS)}


@dataclass(frozen=True)
class Today:
    """The document's own date, to which the dates in its text become relative. Zero where it is unknown."""

    year: int = 0
    month: int = 0
    quarter: int = 0


@dataclass(frozen=True)
class Stream:
    tokens: Ints
    token_at: Ints  # [words + 1] where each word's tokens start
    word_at: Ints  # [lines + 1] where each line's words start
    sentence_at: Ints  # [sentences + 1] in words
    telling: Ints  # the words that can say what a figure is: not figures, dates or fillers


def _shifted(values: Ints, block: Ints, by: int) -> Ints:
    """The value `by` words further on, or -1 past the edge of the block."""
    at = np.arange(by, len(values) + by)
    inside = (at >= 0) & (at < len(values)) & (block.take(at, mode="clip") == block)
    return np.where(inside, values.take(at, mode="clip"), -1)


def _masks(sort: Ints, number: Ints, block: Ints, prose: Bools, today: Today | None) -> Ints:
    """For each word, the mask that stands in for it, or that it is kept or dropped."""
    before = [_shifted(sort, block, -by) for by in (1, 2, 3)]
    after = [_shifted(sort, block, by) for by in (1, 2)]
    is_year = sort == Sort.YEAR
    names_instrument = (after[0] == Sort.INSTRUMENT) | (after[1] == Sort.INSTRUMENT)
    is_due = (before[0] == Sort.DUE) | (before[1] == Sort.DUE) | ((before[2] == Sort.DUE) & (before[1] == Sort.MONTH))
    is_name = names_instrument | (is_due & (before[2] != -1))  # a bare "Due in 2025" is a schedule's row, not a name
    is_day = (sort == Sort.SMALL) & ((before[0] == Sort.MONTH) | (after[0] == Sort.MONTH))
    is_quarter = (sort == Sort.QUARTER) | ((sort == Sort.ORDINAL) & (after[0] == Sort.DURATION))
    is_date = (is_year & ~is_name) | (sort == Sort.MONTH) | is_quarter
    now = today or Today()
    year = now.year or (np.bincount(number[is_year]).argmax() if is_year.any() else 0)
    rules: list[tuple[Bools, Ints | int]] = [
        (is_day | (is_date & (today is None)), _DROPPED),
        (is_year & is_date, _MASK["year 0"] + np.clip(number - year, -YEAR_REACH, YEAR_REACH)),
        (sort == Sort.MONTH, np.where(number == now.month, _MASK["own month"], _MASK["month"])),
        (is_quarter, np.where(number == now.quarter, _MASK["own quarter"], _MASK["quarter"])),
        ((sort == Sort.COUNT) & (after[0] == Sort.DURATION), _MASK["to date"]),
        (sort == Sort.AMOUNT, _MASK["amount"]),
        ((sort == Sort.RATE) & prose & ~names_instrument, _MASK["rate"]),
    ]
    return np.select([applies for applies, _ in rules], [mask for _, mask in rules], _KEPT)


def tokenise(vocabulary: Vocabulary, lines: Sequence[str], block: Ints, prose: Bools, today: Today | None) -> Stream:
    """The lines of a block must come together. A query has no `today`, and its dates are left to the ranking."""
    split = [split_words(line) for line in lines]
    counts = np.fromiter(map(len, split), np.int64, len(split))
    printed = list(chain.from_iterable(split))
    distinct = {word: index for index, word in enumerate(dict.fromkeys(printed))}
    entry = np.fromiter(map(distinct.__getitem__, printed), np.int64, len(printed))  # [words]
    words = [vocabulary.word(word) for word in distinct]
    sort, number, stop, lower, key = np.array([word[:5] for word in words], np.int64).reshape(-1, 5)[entry].T
    block = np.repeat(block, counts)

    mask = _masks(sort, number, block, np.repeat(prose, counts), today)
    spellings = [word.tokens for word in words] + [(vocabulary.first_mask + i,) for i in range(len(MASKS))] + [()]
    entry = np.select([mask == _KEPT, mask == _DROPPED], [entry, len(spellings) - 1], len(words) + mask)
    spelling_at = np.cumsum([0, *map(len, spellings)])
    spelled = np.fromiter(chain.from_iterable(spellings), np.int32)
    length = np.diff(spelling_at)[entry]

    telling = (mask == _KEPT) & (sort != Sort.FILLER) & (length > 0)
    key = np.where(telling, key >> 4, -1)
    previous = _shifted(key, block, -1)
    paired = telling & (previous >= 0)  # a hashed row for the pair is all the word order that a bag keeps

    token_at = np.concatenate([[0], np.cumsum(length + paired)])
    tokens = np.empty(token_at[-1], np.int32)
    start = spelling_at[entry]
    tokens[ranges(token_at[:-1], token_at[:-1] + length)] = spelled[ranges(start, start + length)]
    tokens[token_at[1:][paired] - 1] = vocabulary.pieces + (previous * 31 + key)[paired] % HASHED

    begins = (np.diff(block, prepend=-1) != 0) | ((np.roll(stop, 1) == 1) & (lower == 0))
    return Stream(
        tokens=tokens,
        token_at=token_at,
        word_at=np.concatenate([[0], np.cumsum(counts)]),
        sentence_at=np.append(np.flatnonzero(begins), len(printed)),
        telling=np.flatnonzero(telling & (sort != Sort.SMALL)),
    )
