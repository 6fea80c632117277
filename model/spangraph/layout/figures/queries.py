"""Parting a query in words into what it asks for and when."""

import re

from spangraph.layout.figures.dates import Named
from spangraph.layout.figures.phrases import agreed, find_phrases
from spangraph.layout.figures.words import folded

_LINE_ITEM = re.compile(r"payable (?:in )?$")  # in a sentence, the date after this would be a deadline
_LEAD_IN = re.compile(r"(?:\b(?:for|in|at|as of|during|of|the|fiscal) +){1,3}$")


def split_query(text: str) -> tuple[str, Named]:
    """The words less their period, and that period. A date that names a thing stays, as in "notes due 2036"."""
    lower, pieces, done = folded(text), [], 0
    periods: list[Named] = []
    for phrase in find_phrases(lower):
        if not phrase.is_aside or _LINE_ITEM.search(lower, done, phrase.start):
            lead_in = _LEAD_IN.search(lower, done, phrase.start)
            pieces.append(text[done : lead_in.start() if lead_in else phrase.start])
            periods += phrase.periods
            done = phrase.stop
    return " ".join([*pieces, text[done:]]).strip() or text, agreed(periods)
