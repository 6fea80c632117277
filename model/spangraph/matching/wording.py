"""Text with whatever changes from one issue of a report to the next taken out."""

import re
from functools import lru_cache

import numpy as np

from spangraph.layout.document import NONE, Document, Kind

_MONTHS = (
    r"jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?"
    r"|nov(?:ember)?|dec(?:ember)?"
)
_PERIOD_WORDS = re.compile(
    rf"{_MONTHS}|three|six|nine|twelve|first|second|third|fourth|months?|weeks?|quarters?|years?|fiscal|ended|ending"
    r"|as|of|at|for|the|q|fy|h|unaudited|audited"
)
_WORD = re.compile(r"[^\W\d_]+")
_NOTE_MARK = re.compile(r"\((?:\d{1,2}|[a-z]|notes? [^)]*)\)|\[\w\]")
_NAME_PART = re.compile(r"[^\W\d_]+|\d+(?:[.,]\d+)*")
_TOKEN = re.compile(
    rf"(?P<date>\b(?:{_MONTHS})\b\.?(?: \d\d?\b)?)|(?P<number>\d+(?:[.,]\d+)*)|[^\W\d_]+|%|\.(?= |$)", re.I
)
_YEAR = re.compile(r"(?:19|20)\d\d")
_ALIKE = {
    **dict.fromkeys(("six", "nine"), "ytd"),
    **dict.fromkeys(("first", "second", "third", "fourth"), "nth"),
    **dict.fromkeys(("increase", "decrease", "increased", "decreased", "higher", "lower"), "change"),
    **dict.fromkeys(("thousand", "million", "billion"), ""),
}


@lru_cache(maxsize=2**15)
def timeless_words(text: str) -> tuple[str, ...]:
    """The words of a heading or label without its numbers, note marks and words for a period."""
    return tuple(w for w in _WORD.findall(_NOTE_MARK.sub(" ", text.casefold())) if not _PERIOD_WORDS.fullmatch(w))


@lru_cache(maxsize=2**15)
def stems(text: str) -> frozenset[str]:
    """The same words cut short, so that "liability" meets "liabilities" in most languages."""
    return frozenset(word.removesuffix("s")[:6] for word in timeless_words(text))


@lru_cache(maxsize=2**15)
def name_parts(text: str) -> tuple[str, ...]:
    """The words and numbers of a label, which tell "5.875% notes due 2036" from its neighbours."""
    return tuple(_NAME_PART.findall(_NOTE_MARK.sub(" ", text.casefold())))


def masked_tokens(text: str, own_year: int) -> list[tuple[int, str]]:
    """Each token with its offset. Amounts become "#", dates "@", and years count from the report's own."""
    tokens = []
    for match in _TOKEN.finditer(text):
        token = match[0].casefold()
        if match["date"]:
            token = "@"
        elif match["number"]:
            token = "#" if not _YEAR.fullmatch(token) else "@y" if own_year == NONE else f"@{int(token) - own_year}"
        if token := _ALIKE.get(token, token):
            tokens.append((match.start(), token))
    return tokens


@lru_cache(maxsize=2**15)
def label_tokens(text: str, own_year: int) -> tuple[str, ...]:
    return tuple(token for _, token in masked_tokens(text, own_year))


class Paragraphs:
    """A document's blocks of lines as masked tokens, read on demand."""

    def __init__(self, document: Document) -> None:
        self._document = document
        lines = np.flatnonzero(document.kind != Kind.FIGURE)
        self._lines = lines[np.argsort(document.block[lines], kind="stable")]
        self._blocks = document.block[self._lines]
        self._read: dict[int, tuple[list[str], dict[int, tuple[int, list[int]]]]] = {}

    def locate(self, line: int, offset: int) -> tuple[list[str], int]:
        """The tokens of a line's paragraph, and the place among them of the first one at or after an offset."""
        block = self._document.block[line]
        if block not in self._read:
            tokens: list[str] = []
            starts = {}
            for own in self._lines[
                self._blocks.searchsorted(block) : self._blocks.searchsorted(block, "right")
            ].tolist():
                found = masked_tokens(self._document.text[own], self._document.period_year)
                starts[own] = len(tokens), [start for start, _ in found]
                tokens += [token for _, token in found]
            self._read[block] = tokens, starts
        tokens, starts = self._read[block]
        first, offsets = starts[line]
        return tokens, first + sum(start < offset for start in offsets)

    def sentence(self, line: int, offset: int) -> tuple[tuple[str, ...], int]:
        """The same, for the sentence alone."""
        tokens, at = self.locate(line, offset)
        start = next((i for i in range(at, 0, -1) if tokens[i - 1] == "."), 0)
        stop = next((i for i in range(at, len(tokens)) if tokens[i] == "."), len(tokens))
        return tuple(tokens[start:stop]), at - start
