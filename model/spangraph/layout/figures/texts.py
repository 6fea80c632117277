"""A document's text as a reader takes it in: whole headings, labels and paragraphs, each parsed once."""

import re
from collections import defaultdict

import numpy as np

from spangraph.layout.document import NONE, Document, Kind
from spangraph.layout.figures.dates import Named, puts_day_first
from spangraph.layout.figures.phrases import Phrase, find_phrases
from spangraph.layout.figures.words import folded

_FULL_STOP = re.compile(
    r"[.。•](?:(?<!\.)|(?<!\b[a-z]\.)(?<!\b(?:no|rs|vs|co|mr|ms)\.)(?<!\b(?:corp|sept)\.)"
    r"(?<!\b(?:inc|ltd|jan|feb|mar|apr|aug|sep|oct|nov|dec)\.)[\"”)]? (?![,;)]))"
)


def sentence_starts(text: str) -> list[int]:
    return [0, *(stop.end() for stop in _FULL_STOP.finditer(text) if 1 < stop.end() < len(text))]


class Texts:
    def __init__(self, document: Document) -> None:
        self.spans = list(document.text)
        self.everything = folded(" ".join(self.spans))
        self._block: list[int] = document.block.tolist()
        self._lines: dict[int, list[int]] = defaultdict(list)
        later = (document.block != np.arange(len(document))) & (document.kind != Kind.FIGURE) & (document.block != NONE)
        for line in np.flatnonzero(later).tolist():
            self._lines[self._block[line]].append(line)
        self._wholes: dict[int, str] = {NONE: ""}
        self._starts: dict[int, int] = {}
        self._phrases: dict[str, list[Phrase]] = {"": []}
        self._periods: dict[str, list[Named]] = {}
        self._day_first = puts_day_first(self.spans)

    def first_line(self, span: int) -> int:
        return span if span == NONE or self._block[span] == NONE else self._block[span]

    def whole(self, span: int) -> str:
        """The `folded` text of the block that a span is a line of."""
        text = self._wholes.get(span)
        if text is None:
            first = self.first_line(span)
            if first not in self._lines:
                return self._wholes.setdefault(span, folded(self.spans[first]))
            lines = [first, *self._lines[first]]
            text = folded(" ".join([self.spans[line] for line in lines]))
            start = 0
            for line in lines:
                self._wholes[line], self._starts[line] = text, start
                start += len(self.spans[line]) + 1
        return text

    def start(self, span: int) -> int:
        """Where a line starts in `whole(span)`."""
        self.whole(span)
        return self._starts.get(span, 0)

    def last_sentence(self, span: int) -> str:
        text = self.whole(span)
        return text[sentence_starts(text)[-1] :]

    def phrases(self, text: str) -> list[Phrase]:
        phrases = self._phrases.get(text)
        if phrases is None:
            phrases = self._phrases[text] = find_phrases(text, self._day_first)
        return phrases

    def periods(self, text: str) -> list[Named]:
        """The periods that a text names, other than deadlines and names."""
        periods = self._periods.get(text)
        if periods is None:
            periods = self._periods[text] = [
                p for phrase in self.phrases(text) if not phrase.is_aside for p in phrase.periods
            ]
        return periods
