"""Text with whatever changes from one issue of a report to the next taken out."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from functools import lru_cache
from itertools import takewhile
from math import sqrt

import numpy as np

from spangraph.layout.document import NONE, Document, Edge, Kind

_MONTHS = {
    "january", "february", "march", "april", "may", "june", "july", "august", "september", "october", "november",
    "december", "jan", "feb", "mar", "apr", "jun", "jul", "aug", "sep", "sept", "oct", "nov", "dec",
}  # fmt: skip
_PERIOD_WORDS = _MONTHS | {
    "three", "six", "nine", "twelve", "first", "second", "third", "fourth", "month", "months", "week", "weeks",
    "quarter", "quarters", "year", "years", "fiscal", "ended", "ending", "as", "of", "at", "for", "the", "q", "fy", "h",
    "unaudited", "audited",
}  # fmt: skip
_FILLERS = _PERIOD_WORDS | {"respectively", "approximately", "were", "during", "compared", "with", "from", "which"}
_LONGEST_SENTENCE = 80  # tokens on either side of a figure, for text that has no full stops
_WORD = re.compile(r"[^\W\d_]+")
_NOTE_MARK = re.compile(r"\((?:\d{1,2}|[a-z]|notes? [^)]*)\)|\[\w\]")
_NAME_PART = re.compile(r"[^\W\d_]+|\d+(?:[.,]\d+)*")
_TOKEN = re.compile(r"[^\W\d_]+|\d+(?:[.,]\d+)*|%|\.(?= |$)")
_YEAR = re.compile(r"(?:19|20)\d\d")
_NEGATION = re.compile(r"\b(?:non|not\b|ex\b|excl|without|other than|un(?=real|vest|fund|secur|recog|bill|earn))")
_GRADE = re.compile(r"\b([^\W\d_]{3,}) (\d|[a-d]|i{1,3})\b(?![.,]\d)")
_UNGRADED = _PERIOD_WORDS | {"note", "item"}  # a number after one of these changes from issue to issue
_ALIKE = {
    **dict.fromkeys(_MONTHS, "@"),
    **dict.fromkeys(("six", "nine"), "ytd"),
    **dict.fromkeys(("first", "second", "third", "fourth"), "nth"),
    **dict.fromkeys(("increase", "decrease", "increased", "decreased", "higher", "lower"), "change"),
    **dict.fromkeys(("thousand", "million", "billion"), ""),
}


@lru_cache(maxsize=2**13)
def timeless_words(text: str) -> tuple[str, ...]:
    """The words of a heading or label without its numbers, note marks and words for a period."""
    return tuple(w for w in _WORD.findall(_NOTE_MARK.sub(" ", text.casefold())) if w not in _PERIOD_WORDS)


@lru_cache(maxsize=2**13)
def stems(text: str) -> frozenset[str]:
    """The same words cut short, so that "liability" meets "liabilities" in most languages."""
    return frozenset(map(_stem, timeless_words(text)))


def overlap(first: Iterable[str], second: Iterable[str]) -> float:
    """Dice's coefficient. Two empty sets are alike."""
    own, theirs = frozenset(first), frozenset(second)
    return 2 * len(own & theirs) / (len(own) + len(theirs)) if own or theirs else 1.0


def _stem(word: str) -> str:
    return word.removesuffix("s")[:6]


@lru_cache(maxsize=2**13)
def name_parts(text: str) -> tuple[str, ...]:
    """The words and numbers of a label, which tell "5.875% notes due 2036" from its neighbours."""
    return tuple(_NAME_PART.findall(_NOTE_MARK.sub(" ", text.casefold())))


@lru_cache(maxsize=2**13)
def qualifiers(text: str) -> frozenset[str]:
    """The small parts of a name that make it another: the "non" of "Non-U.S." and the 2 of "Level 2"."""
    text = _NOTE_MARK.sub(" ", text.casefold())
    grades = {grade for word, grade in _GRADE.findall(text) if word not in _UNGRADED}
    return frozenset(grades | ({"not"} if _NEGATION.search(text) else set()))


def masked_tokens(text: str, own_year: int) -> list[tuple[int, str]]:
    """Each token with its offset. Amounts become "#", dates "@", and years count from the report's own."""
    tokens, previous = [], ""
    for match in _TOKEN.finditer(text):
        word = match[0].casefold()
        token = _ALIKE.get(word, word)
        if word[0].isdecimal():
            if _YEAR.fullmatch(word):
                token = "@y" if own_year == NONE else f"@{int(word) - own_year}"
            else:
                token = "" if previous in _MONTHS and len(word) <= 2 else "#"
        elif word == "." and previous in _MONTHS and len(previous) <= 4:
            continue
        if token:
            tokens.append((match.start(), token))
        previous = word
    return tokens


@lru_cache(maxsize=2**13)
def label_tokens(text: str, own_year: int) -> tuple[str, ...]:
    return tuple(token for _, token in masked_tokens(text, own_year))


Sentence = tuple[tuple[str, ...], int]  # masked tokens, and a figure's place among them


@lru_cache(maxsize=2**12)
def naming_words(tokens: tuple[str, ...], at: int) -> dict[str, float]:
    """The stems that may name a figure as a vector of unit length, weighted by how near it they stand on either side.

    So "advances of #" and "# of advances" come out alike, and the words beyond the next figure count for little.
    """
    weights: dict[str, float] = {}
    for side in (tokens[:at][::-1], tokens[at + 1 :]):
        weight, named = 1.0, False
        for token in side:
            if token == "#" and named:
                weight *= 0.4
            elif len(token) > 3 and token.isalpha() and token not in _FILLERS:
                weights[_stem(token)] = max(weight, weights.get(_stem(token), 0))
                weight, named = weight * 0.85, True
    length = sqrt(sum(weight**2 for weight in weights.values()))
    return {word: weight / length for word, weight in weights.items() if length}


def turn_in_list(tokens: tuple[str, ...], at: int) -> int:
    """How many figures come before this one in a list such as "#, # and #"."""
    return list(takewhile(("#", "%", "and").__contains__, tokens[:at][::-1])).count("#")


class Sentences:
    """The sentence around each figure in a document's prose, read on demand."""

    def __init__(self, document: Document) -> None:
        self._document = document
        lines = np.flatnonzero(document.kind != Kind.FIGURE)
        self._lines = lines[np.argsort(document.block[lines], kind="stable")]
        self._blocks = document.block[self._lines]
        self._read: dict[int, tuple[list[str], int, list[int]]] = {}  # by line: its paragraph, its start, its offsets
        self._found: dict[int, Sentence] = {}

    def __getitem__(self, span: int) -> Sentence:
        if span not in self._found:
            host = int(self._document.edges[span, Edge.HOST])
            line = span if host == NONE else host
            if line not in self._read:
                self._read_paragraph(int(self._document.block[line]))
            tokens, first, offsets = self._read[line]
            at = first + bisect_left(offsets, int(self._document.offset[span]))
            before, after = tokens[max(at - _LONGEST_SENTENCE, 0) : at][::-1], tokens[at : at + _LONGEST_SENTENCE]
            start, stop = [*before, "."].index("."), [*after, "."].index(".")
            self._found[span] = tuple(tokens[at - start : at + stop]), start
        return self._found[span]

    def _read_paragraph(self, block: int) -> None:
        tokens: list[str] = []
        read = {}
        for line in self._lines[slice(*self._blocks.searchsorted([block, block + 1]))].tolist():
            found = masked_tokens(self._document.text[line], self._document.period_year)
            read[line] = tokens, len(tokens), [offset for offset, _ in found]
            tokens += [token for _, token in found]
        self._read |= read  # only once it is whole, since another thread may be looking
